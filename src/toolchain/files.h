/* Files that need no folder. */
#ifndef CLARION_TOOLCHAIN_FILES_H
#define CLARION_TOOLCHAIN_FILES_H

#include <stdbool.h>
#include <stddef.h>

bool write_all(int descriptor, const void *data, size_t size);

/* Returns a descriptor of at least `lowest` that closes on exec, or -1 with errno set. It is never 0, 1 or 2, even if
 * the host has closed those, since the host might still print to them. */
int create_memory_file(const char *name, const void *data, size_t size, int lowest);

#endif
