/* Where the accesses to one array lie in it, for passes that give the array another layout. */
#ifndef CLARION_COMPILER_ARRAY_OFFSETS_H
#define CLARION_COMPILER_ARRAY_OFFSETS_H

#include "compiler/analysis/access.h"

enum { MOST_OFFSET_TERMS = 8 };

struct array_term {
    LLVMValueRef index; /* extended with its sign, or cut, to 32 bits */
    uint32_t scale;
    bool may_wrap; /* on its way into the sum, so that it may be large although the sum is not */
};

/* In bytes, and modulo 2^32. */
struct array_offset {
    struct array_term terms[MOST_OFFSET_TERMS];
    unsigned count;
    uint32_t constant;
};

struct array_access {
    LLVMValueRef instruction;
    struct array_offset offset;
};

typedef ARRAY(struct array_access) array_access_list;

/* In the function's order. None if the array has any other use, or an offset with too many terms. */
array_access_list find_array_accesses(LLVMValueRef function, LLVMValueRef start);

/* The bits that a sum may have, given those that its terms may have. */
uint32_t bits_of_sum(uint32_t a, uint32_t b);
uint32_t bits_of_terms(const struct array_offset *offset, LLVMModuleRef module);

/* An i32. */
LLVMValueRef build_array_offset(LLVMBuilderRef builder, const struct array_offset *offset);

#endif
