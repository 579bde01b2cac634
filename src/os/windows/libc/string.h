/* The C library's header, and what the source uses that glibc's has besides. */
#ifndef CLARION_OS_WINDOWS_LIBC_STRING_H
#define CLARION_OS_WINDOWS_LIBC_STRING_H

#include_next <string.h>

#ifndef __cplusplus
/* It takes either kind of slash. */
char *basename(const char *path);
void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
void *memrchr(const void *bytes, int byte, size_t size);
char *stpcpy(char *to, const char *from);
char *strcasestr(const char *text, const char *part);
char *strchrnul(const char *text, int character);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *separators);
#endif

#endif
