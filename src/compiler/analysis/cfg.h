/* A function's blocks and loops, in the order that linearisation needs. */
#ifndef CLARION_COMPILER_CFG_H
#define CLARION_COMPILER_CFG_H

#include "compiler/support/edit.h"
#include "compiler/support/map.h"

typedef ARRAY(struct block *) node_list;

struct loop {
    struct block *header;
    struct block *end; /* a virtual block after the loop's last */
    struct loop *parent;
    unsigned depth;
};

struct block {
    LLVMBasicBlockRef ref; /* null for a virtual block: the end of a loop, or the function's exit */
    unsigned index;
    node_list successors; /* in the terminator's order; the exit, for a block that returns */
    node_list predecessors;
    struct loop *loop; /* the innermost */

    /* The dominator tree, except that what follows a loop hangs from the loop's preheader. So a header's subtree is
     * exactly its loop. A subtree is the blocks from its root's index up to subtree_end, exclusive. */
    struct block *parent;
    node_list children;
    unsigned subtree_end;

    struct block *dominator;
    unsigned postorder;
};

struct cfg {
    LLVMValueRef function;
    node_list order; /* topological but for back edges; starts with the entry and ends with the exit */
    struct map blocks;
};

/* Needs: reducible control flow, in loop-simplify form. Unreachable blocks are left out. */
struct cfg *build_cfg(LLVMValueRef function);

struct block *block_holding(const struct cfg *cfg, LLVMValueRef instruction);
bool loop_contains(const struct loop *loop, const struct block *block);
/* For a block and one of its successors. */
bool is_back_edge(const struct block *from, const struct block *to);
bool dominates(const struct block *earlier, const struct block *later);
bool is_header(const struct block *block);
/* Whether the block is a loop by itself. */
bool is_whole_loop(const struct block *block);
bool leaves_loop(const struct block *block);
/* Such as the builtins have for unusual arguments. A packet all but never parts there. */
bool has_rare_side(const struct block *block);
bool is_rare_side(const struct block *block);
struct block *latch_of(const struct loop *loop);
LLVMValueRef back_branch_of(const struct loop *loop);
/* Null if the program has its own wish for unrolling the loop. */
LLVMValueRef free_back_branch(const struct loop *loop);

/* A guess at how often a block runs, relative to the entry. */
double block_weight(const struct block *block);

#endif
