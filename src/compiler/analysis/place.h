/* An address as a sum, so that two can be seen to lie a constant distance apart. */
#ifndef CLARION_COMPILER_PLACE_H
#define CLARION_COMPILER_PLACE_H

#include "compiler/passes/work_item.h"

struct place_term {
    LLVMValueRef value;
    uint64_t scale;
    bool is_unsigned; /* tells how a narrow value is extended */
};

/* origin + each term's value times its scale + constant, in bytes. */
struct place {
    LLVMValueRef origin;
    ARRAY(struct place_term) terms;
    uint64_t constant;
    /* Under 2^31 bytes. The low 32 bits then tell one address from another, so an index may wrap, and only those bits
     * of the sum are right. */
    bool is_in_short_object;
};

struct place place_of(const struct item *item, LLVMValueRef pointer);
bool differ_by_constant(const struct place *a, const struct place *b);
uint64_t distance_between(const struct place *from, const struct place *to);

#endif
