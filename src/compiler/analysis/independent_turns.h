/* Finds loops whose turns could run side by side, with no change to any result. */
#ifndef CLARION_COMPILER_INDEPENDENT_TURNS_H
#define CLARION_COMPILER_INDEPENDENT_TURNS_H

#include "compiler/analysis/cfg.h"
#include "compiler/passes/work_item.h"

enum carried_kind {
    CARRIED_COUNTER,  /* It grows by a constant. */
    CARRIED_SEQUENCE, /* It follows from itself alone, so it can be worked out ahead of the turns. */
    CARRIED_SUM,      /* No turn looks at it, so the terms can be added after them. */
};

/* A value that passes from turn to turn. */
struct carried {
    LLVMValueRef phi, next;
    enum carried_kind kind;
    int64_t step;          /* of a counter; in bytes for a pointer */
    value_list operations; /* that lead from `phi` to `next`, in order; a sum's choices are left out */
};

struct turns {
    block_list blocks; /* each after those that lead to it */
    struct map is_inside;
    LLVMBasicBlockRef preheader, header, latch;
    ARRAY(struct carried) carried;
    struct map sum_of;    /* from each value of a sum, its choices included, to its phi */
    unsigned size;        /* in instructions */
    unsigned known_count; /* 0 if it is no constant */

    /* The loop ends by comparing this counter, or its next value, with something that does not change. */
    unsigned tested;
    LLVMValueRef test;
};

bool changes_in(const struct turns *turns, LLVMValueRef value);
/* Which operand of one of a sum's operations is the sum so far. */
unsigned running_operand(const struct turns *turns, LLVMValueRef operation);

/* A first sieve, which does not mind how the loop's vectors are laid out. */
bool is_plain_inner_loop(const struct cfg *cfg, const struct loop *loop);
/* Whether that many turns in a row are independent. Needs: loop-closed SSA. */
bool find_independent_turns(const struct item *item, const struct cfg *cfg, const struct loop *loop, unsigned count,
                            struct turns *turns);

#endif
