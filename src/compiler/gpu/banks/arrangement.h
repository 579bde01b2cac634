/* Where each byte of a local array lies. An offset is cut into digits, each of some neighbouring bits, and each digit
 * has a stride of its own. That can reorder an array's dimensions, and pad its rows. */
#ifndef CLARION_COMPILER_GPU_BANKS_ARRANGEMENT_H
#define CLARION_COMPILER_GPU_BANKS_ARRANGEMENT_H

#include "compiler/support/ir.h"

enum { MOST_DIGITS = 6 };

struct digit {
    unsigned first_bit;    /* It ends where the next begins. The last has all the rest, and a sign. */
    uint32_t stride;       /* in bytes */
    uint32_t tight_stride; /* without padding */
};

struct arrangement {
    struct digit digits[MOST_DIGITS];
    unsigned count;
    uint64_t bytes, tight_bytes;
};

struct arrangement plain_arrangement(uint64_t bytes);
/* Elements of `unit` bytes that lay `distance` apart become neighbours, `count` at a time. All are powers of two. */
struct arrangement gathering_arrangement(uint64_t bytes, unsigned unit, unsigned distance, unsigned count);
/* A gap follows every `period` bytes, a power of two. There is room to do this twice. */
struct arrangement add_gaps(struct arrangement arrangement, unsigned period, unsigned gap);

uint32_t arranged_place(const struct arrangement *arrangement, uint32_t offset);

/* The low part of a constant, which must be added to an offset with these possible bits before that is placed. The rest
 * carries into no other digit, so its place can be added afterwards. */
uint32_t carrying_part(const struct arrangement *arrangement, uint32_t bits, uint32_t constant);

/* Of an offset with these possible bits: how many digits it has, and a number whose lowest bit divides its place. */
unsigned count_digits(const struct arrangement *arrangement, uint32_t bits);
uint32_t factors_of_place(const struct arrangement *arrangement, uint32_t bits);

LLVMValueRef build_place(LLVMBuilderRef builder, const struct arrangement *arrangement, LLVMValueRef offset,
                         uint32_t bits);

#endif
