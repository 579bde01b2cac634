/* The host's half of a kernel's printf, for any device. */
#ifndef CLARION_DEVICE_PRINTF_H
#define CLARION_DEVICE_PRINTF_H

#include "abi/printf.h"

#include <stdio.h>

/* An empty buffer for one launch, to be released with free. Null when out of memory. */
struct printf_buffer *printf_buffer_create(void);

/* Formats the calls, with no other thread's text between them, and flushes the stream. A conversion that is invalid, or
 * has no argument of its kind, appears as it was written. */
void printf_buffer_print(const struct printf_buffer *buffer, FILE *stream);

#endif
