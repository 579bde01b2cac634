/* The layout of builtins.pack: a header, its symbols sorted by name, then names and bitcode modules. The file is built
 * with the compiler that reads it, so the layout may change freely. */
#ifndef CLARION_COMPILER_LIBRARY_FORMAT_H
#define CLARION_COMPILER_LIBRARY_FORMAT_H

#include <stdint.h>

/* Offsets count from the start of the file. */
struct pack_symbol {
    uint32_t name;
    uint32_t module, module_size; /* a small module, which a few symbols share */
};

struct pack {
    uint32_t size;
    uint32_t symbol_count;
    struct pack_symbol symbols[];
};

static inline const char *pack_at(const struct pack *pack, uint32_t offset)
{
    return (const char *)pack + offset;
}

#endif
