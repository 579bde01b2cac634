/* The host's half of a kernel's printf, for any device. */
#ifndef CLARION_DEVICE_PRINTF_H
#define CLARION_DEVICE_PRINTF_H

#include "abi/printf.h"

#include <stdbool.h>
#include <stdio.h>

/* A launch's buffer on the host. The capacity is kept apart too, since a kernel with a stray pointer may change it. */
struct printf_output {
    struct printf_buffer *buffer;
    size_t capacity;
};

/* Makes an empty buffer, which takes memory only as it fills. It is smaller than asked if the process is short of
 * addresses, but has at least PRINTF_BUFFER_SIZE. False when out of memory. */
bool printf_output_open(struct printf_output *output, size_t bytes);

/* Prints the buffer to standard output, says on standard error how much did not fit, and frees it. */
void printf_output_close(const struct printf_output *output, const char *kernel_name);

/* Formats the calls, with no other thread's text between them, and flushes the stream. A conversion that is invalid, or
 * has no argument of its kind, appears as it was written. */
void printf_buffer_print(const struct printf_buffer *buffer, FILE *stream);

#endif
