/* Whole files. A failure ends the process. */
#ifndef CLARION_COMPILER_FILES_H
#define CLARION_COMPILER_FILES_H

#include "os/machine_code.h"

#include <stddef.h>

struct bytes {
    const char *data;
    size_t size;
};

struct bytes read_file(const char *path);
void write_file(const char *path, const void *data, size_t size);

/* Defines a function that gives a file's bytes as they were when this program was built. A NUL follows them. */
#define EMBED_FILE(function, path)                                                                                     \
    __asm__(".pushsection " CONSTANT_SECTION "\n.balign 8\n" #function "_start: .incbin \"" path "\"\n" #function      \
            "_end: .byte 0\n.popsection");                                                                             \
    __attribute__((visibility("hidden"))) extern const char function##_start[], function##_end[];                      \
    static struct bytes function(void)                                                                                 \
    {                                                                                                                  \
        return (struct bytes){function##_start, (size_t)(function##_end - function##_start)};                          \
    }

#endif
