/* The C library's header, and what the source uses that glibc's has besides. */
#ifndef CLARION_OS_WINDOWS_LIBC_STDLIB_H
#define CLARION_OS_WINDOWS_LIBC_STDLIB_H

#include_next <stdlib.h>

#ifndef __cplusplus
void *reallocarray(void *block, size_t count, size_t size);
#endif

#endif
