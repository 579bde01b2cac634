/* Memory for machine code, which is never writable and executable at once. */
#ifndef CLARION_DEVICE_CPU_PAGES_H
#define CLARION_DEVICE_CPU_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* Writable zeros, or null with errno set. The alignment is a power of two. */
char *pages_allocate(size_t size, size_t alignment);

/* Makes the first pages executable and read-only. Profilers are told that they come from the start of the file, unless
 * its path is null; they never depend on that file. After a failure, which sets errno, the pages can only be freed. */
bool pages_make_code(char *start, size_t size, const char *path);

void pages_free(char *start, size_t size);

#endif
