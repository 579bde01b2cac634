/* The shape of every value in a function, and the order in which a packet visits its blocks.
 *
 * The order is Moll and Hack's partial linearisation. A packet walks the blocks by increasing index. A uniform branch
 * is a real jump, unless it would pass a block where lanes are waiting. A divergent branch leaves lanes waiting at both
 * targets. The same walk tells where lanes rejoin, and so which phis vary. */
#ifndef CLARION_COMPILER_DIVERGENCE_H
#define CLARION_COMPILER_DIVERGENCE_H

#include "compiler/analysis/cfg.h"
#include "compiler/analysis/shape.h"

/* Calls that see the whole packet, and give all its lanes one answer: see vectorize/stragglers.h. */
#define STRAGGLER_PRIMITIVE "__clarion_stragglers."
/* Another of that kind: see vectorize/common_counters.h. */
#define LEADING_COUNTER "__clarion_leading_counter."

struct divergence_options {
    const struct shape *parameters;
    unsigned width; /* 0 tells only uniform from varying, among any number of work-items */
    bool may_bail;  /* the packet can give up, and be run by other code, until its first side effect */
};

enum branch_kind {
    BRANCH_UNIFORM,
    BRANCH_SPECULATED, /* taken as uniform; the packet bails if its lanes disagree */
    BRANCH_DIVERGENT,
};

struct flow {
    enum branch_kind branch;
    bool is_reached;
    bool is_rejoined; /* lanes can arrive by different edges, or at different times */
    bool heads_divergent_loop;
    bool follows_side_effect;
    struct block *mask_owner; /* the highest ancestor that has the same active lanes; perhaps the block itself */
    struct block *waiting;    /* the first later block where lanes may be waiting, or null */
};

struct divergence {
    struct divergence_options options;
    struct cfg *cfg;
    struct flow *flow; /* by block index */
    struct map shapes;
    uint64_t shortest_period; /* of any guess; wider packets would always meet an edge */
    bool has_clamp;           /* or another guess that holds an index within its row */
};

/* Needs: what build_cfg needs, loop-closed SSA, and no switch unless options.width is 0. */
struct divergence *analyse_divergence(LLVMValueRef function, struct divergence_options options);

struct shape shape_of(const struct divergence *divergence, LLVMValueRef value);
struct flow *flow_of(const struct divergence *divergence, const struct block *block);

/* Where the packet goes when the lanes in a block take an edge. */
struct block *next_block(const struct divergence *divergence, const struct block *from, struct block *to);

/* Private arrays whose lanes are interleaved are marked so, and so are their accesses and the calls that take them, by
 * passes/private_arrays.h. Such an array has one address in all lanes: each access turns it into the lane's own. */
void mark_interleaved(LLVMValueRef instruction);
bool is_interleaved(LLVMValueRef instruction);

/* The distance between the lanes' copies of any other private variable. */
uint64_t lane_stride(LLVMValueRef alloca);

#endif
