/* An image while it is made: see image.c, relocations.c and description.c. An address counts from the image's start. */
#ifndef CLARION_COMPILER_LAYOUT_H
#define CLARION_COMPILER_LAYOUT_H

#include "abi/cpu_image.h"
#include "compiler/support/arena.h"

#include <elf.h>
#include <stdbool.h>

enum { LARGEST_PAGE_BYTES = 64 << 10, STUB_BYTES = 8 };

/* The ELF header, the image's, and the program headers. */
enum { SEGMENT_COUNT = 4, SEGMENTS_START = 96, HEADERS_BYTES = SEGMENTS_START + SEGMENT_COUNT * sizeof(Elf64_Phdr) };

/* How code reaches a symbol indirectly. Each is an address, or 0 if the symbol needs none. */
struct link {
    uint64_t slot; /* holds the symbol's address */
    uint64_t stub; /* jumps through the slot */
};

struct layout {
    const char *object, *names;
    bool is_arm;
    const Elf64_Shdr *sections;
    const Elf64_Sym *symbols;
    unsigned section_count, symbol_count;

    uint64_t *section_addresses; /* 0 for one that is left out */
    struct link *links;          /* for each symbol */
    ARRAY(struct cpu_fixup) fixups;
    struct cpu_image header;
    uint64_t size;

    char *bytes; /* null until all has its address */
};

/* image.c */
uint64_t reserve(struct layout *layout, uint64_t size, uint64_t alignment);
uint64_t symbol_address(const struct layout *layout, const Elf64_Sym *symbol);
/* Null if there is none of that name. */
const Elf64_Sym *find_variable(const struct layout *layout, const char *name);
void *bytes_at(const struct layout *layout, uint64_t address);
/* The word holds an address in the image, which the driver is to make absolute. */
void add_pointer(struct layout *layout, const void *word);

/* relocations.c */
void reserve_links(struct layout *layout);
void relocate(struct layout *layout);

/* line_table.c: these do nothing unless the kernel has places. */
void reserve_lines(struct layout *layout);
void write_lines(const struct layout *layout);

/* description.c: what makes the image an ELF file, for debuggers and profilers. */
struct description *reserve_description(struct layout *layout);
void describe(struct layout *layout, const struct description *description);

#endif
