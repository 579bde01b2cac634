/* A CPU kernel as the compiler writes it. It runs at any address, and has three parts:
 *
 *   code      to be copied to the image's start, and then only read and run. The header lies in it
 *   data      to be copied to data_start, where it stays writable. Only kernels for a debugger need any
 *   fix-ups   the 64-bit words of those two that depend on where things are
 *
 * The file also describes itself to debuggers and profilers, as ELF. Loading it takes no knowledge of that. */
#ifndef CLARION_ABI_CPU_IMAGE_H
#define CLARION_ABI_CPU_IMAGE_H

#include <stdint.h>

/* Where the header is. Tools look for their own format's before it. */
#define CPU_IMAGE_HEADER 64

#define CPU_IMAGE_MAGIC 0x31474d49 /* "IMG1" */

/* Positions count from the image's start. */
struct cpu_image {
    uint32_t magic;
    uint32_t alignment; /* of the start */
    uint32_t code_size;
    uint32_t data_start, data_size; /* on pages of their own, whatever the size of a page */
    uint32_t fixup_count;
    uint32_t kernel; /* a struct cpu_kernel */
    uint32_t lines;  /* a struct cpu_lines, or 0 */
};

/* A line of source. The first of a kernel's stands for code that has none. */
struct cpu_place {
    const char *file, *code;
    uint64_t line;
};

struct cpu_lines {
    uint32_t places, place_count; /* an array of those */
    uint32_t row_count;
    struct cpu_line_row { /* in the order of the code; each holds until the next */
        uint32_t start, place;
    } rows[];
};

#define FIXUP_IMAGE_START UINT32_MAX

/* An address to add to a word. Neither this nor the word need be aligned. */
struct cpu_fixup {
    uint32_t word;
    uint32_t target; /* FIXUP_IMAGE_START, or an index among the imports of cpu_imports.h */
};

#endif
