/* How a value differs between the lanes of a packet, and the rules that carry this through arithmetic. */
#ifndef CLARION_COMPILER_SHAPE_H
#define CLARION_COMPILER_SHAPE_H

#include "compiler/support/ir.h"

enum shape_kind { SHAPE_UNKNOWN_YET, SHAPE_LINEAR, SHAPE_VARYING };

/* Whether a linear shape always holds. If not, the code tests it for each packet. */
enum certainty {
    CERTAIN,
    IN_LOW_WORD,     /* a 32-bit index that was extended: its low 32 bits are certain, even if it overflowed */
    UNLESS_WRAPPING, /* any other that was extended, and might have overflowed inside the packet */
    AWAY_FROM_EDGES, /* one that was clamped, divided or reduced by a modulus */
};

/* A linear value is base + lane * stride in each active lane. Only integers and pointers have a stride other than 0. */
struct shape {
    enum shape_kind kind;
    enum certainty certainty;
    int64_t stride;
    bool stride_is_dynamic;
    bool never_wraps; /* the sum, taken in 64 bits, is the sign-extended value */
};

#define UNIFORM_SHAPE ((struct shape){.kind = SHAPE_LINEAR, .never_wraps = true})
#define VARYING_SHAPE ((struct shape){.kind = SHAPE_VARYING})

struct shape strided_shape(int64_t stride);
bool has_stride(struct shape shape, int64_t stride);
bool is_uniform(struct shape shape);
bool same_shape(struct shape a, struct shape b);
/* The shape of a value that is one or the other, in all lanes alike. */
struct shape join_shapes(struct shape a, struct shape b);

enum linear_rule {
    RULE_NONE,
    RULE_ADD,
    RULE_SUBTRACT,
    RULE_SCALE, /* a multiplication or left shift */
    RULE_INVERT,
    RULE_CONVERT, /* a truncation, or a cast that keeps the bits */
    RULE_EXTEND,
    RULE_OFFSET,
    RULE_SELECT,
    RULE_SHIFT_RIGHT, /* by bits that the stride does not have */
    RULE_CLAMP,       /* the rest hold only away from edges */
    RULE_SLOPE,       /* an absolute value or a saturating sum, which moves no faster than its operand */
    RULE_TEST,        /* a test of the position, as a number */
    RULE_QUOTIENT,
    RULE_REMAINDER,
    RULE_LOW_BITS,
    RULE_HIGH_BITS,
    RULE_SELECT_ONE_SIDE,
    RULE_ALL_LANES_ALIKE,
};

struct derivation {
    enum linear_rule rule;
    struct shape shape;
    unsigned moving; /* the operand that carries the stride */
    bool is_signed;
    uint64_t period; /* lanes between edges, or 0 if that is no constant */
};

bool is_min_or_max(LLVMValueRef instruction);

struct divergence;

/* The shape of an instruction that has no side effects, and an operand that is not uniform. */
struct derivation derive_shape(const struct divergence *divergence, LLVMValueRef instruction);

/* Whether a condition compares only linear values, as `id < n` does, so that few packets straddle it. */
bool tests_position(const struct divergence *divergence, LLVMValueRef condition);

/* Whether a condition compares two values of one stride, as `k < x + n` does in a loop that starts at x. All lanes then
 * agree, unless a value wraps or meets an edge. The second says that neither can happen. */
bool compares_in_step(const struct divergence *divergence, LLVMValueRef condition);
bool is_always_unanimous(const struct divergence *divergence, LLVMValueRef condition);

#endif
