/* What the widener's files share. */
#ifndef CLARION_COMPILER_WIDENER_H
#define CLARION_COMPILER_WIDENER_H

#include "compiler/vectorize/widen.h"

/* The widened forms of one value. A uniform value has only `scalar`, of its own type. A varying one has only `vector`.
 * Any other linear one has the first lane's value in `scalar` and its stride in `step`, integers as i64; if it is not
 * certain, `holds` says at run time whether they are right, and `vector` is right in any case. */
struct forms {
    LLVMValueRef scalar, step, holds, vector;
    LLVMValueRef packed; /* in place of `vector`: see packed.c */
};

struct widener {
    struct widen_options options;
    struct divergence *divergence;
    LLVMModuleRef module;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    struct map forms;
    struct map phi_variables;
    struct map unpacked;    /* from what unpack_lanes made to its source */
    LLVMValueRef mask;      /* of the active lanes; null when they all are */
    LLVMValueRef last_lane; /* that can be active, as an i64; null for the last of all */
    bool may_bail;          /* at this instruction */
    LLVMBasicBlockRef bail; /* null until needed */
};

/* values.c: a widened scalar is a vector; a widened vector, array or struct is an aggregate of its widened parts. */
unsigned part_count(LLVMTypeRef type);
LLVMTypeRef part_type(LLVMTypeRef type, unsigned i);
LLVMValueRef scalar_part(struct widener *w, LLVMValueRef value, unsigned i);
LLVMValueRef with_scalar_part(struct widener *w, LLVMValueRef whole, LLVMValueRef part, unsigned i);
LLVMTypeRef wide_type(const struct widener *w, LLVMTypeRef type);
LLVMValueRef splat(struct widener *w, LLVMValueRef scalar);
LLVMValueRef lane_numbers(const struct widener *w, LLVMTypeRef type);
LLVMValueRef blend(struct widener *w, LLVMValueRef mask, LLVMValueRef on, LLVMValueRef off);
/* The base is a pointer, or one for each lane. */
LLVMValueRef offset_each_lane(struct widener *w, LLVMValueRef base, LLVMValueRef bytes);

struct shape shape(const struct widener *w, LLVMValueRef value);
void define(struct widener *w, LLVMValueRef value, struct forms forms);
struct forms forms_of(const struct widener *w, LLVMValueRef value);
LLVMValueRef scalar_of(const struct widener *w, LLVMValueRef uniform);
LLVMValueRef vector_of(struct widener *w, LLVMValueRef value);
/* The scalar, step and holds of any linear value, uniform ones included. */
struct forms linear_forms(struct widener *w, LLVMValueRef value);

/* linear.c: an integer's first and last lanes, extended to 64 bits. `holds` also says that it does not wrap between. */
struct ends {
    LLVMValueRef first, last, step, holds;
};

struct ends ends_of(struct widener *w, LLVMValueRef value, bool is_signed);
/* What the type would hold of the value, as an i64. */
LLVMValueRef wrap_as(struct widener *w, LLVMValueRef value, LLVMTypeRef type, bool is_signed);

/* position.c: for a condition that tests_position accepts. The value counts only if all active lanes surely have it. */
struct verdict {
    LLVMValueRef value, is_unanimous;
};

struct verdict test_position(struct widener *w, LLVMValueRef condition);
/* For any condition. */
LLVMValueRef all_lanes_give(struct widener *w, LLVMValueRef condition, bool answer);

/* packed.c: `type` is that of one work-item's value. */
bool is_packed(const struct widener *w, LLVMValueRef instruction);
LLVMTypeRef packed_type(const struct widener *w, LLVMTypeRef type);
LLVMValueRef packed_of(struct widener *w, LLVMValueRef value);
LLVMValueRef unpacked(struct widener *w, LLVMValueRef packed, LLVMTypeRef type);
/* Repeats each lane's element. */
LLVMValueRef for_each_component(struct widener *w, LLVMValueRef lanes, LLVMTypeRef type);
LLVMValueRef widen_packed(struct widener *w, LLVMValueRef instruction);

/* masks.c */
LLVMValueRef active_lanes(const struct widener *w);
LLVMValueRef active_and(struct widener *w, LLVMValueRef condition);
LLVMValueRef mask_bits(struct widener *w, LLVMValueRef mask);
LLVMValueRef any_lane(struct widener *w, LLVMValueRef mask);
LLVMValueRef in_all_active_lanes(struct widener *w, LLVMValueRef condition);
LLVMValueRef first_active_lane(struct widener *w);
LLVMBasicBlockRef new_block(const struct widener *w, const char *name);
void bail_unless(struct widener *w, LLVMValueRef condition);

/* Two ways to one result, which may be null. The first is emitted after begin_fork, and the second after
 * take_other_way. */
struct fork {
    LLVMBasicBlockRef blocks[2], after;
    LLVMValueRef results[2];
};

struct fork begin_fork(struct widener *w, LLVMValueRef takes_first, bool is_likely);
void take_other_way(struct widener *w, struct fork *fork, LLVMValueRef result);
LLVMValueRef end_fork(struct widener *w, struct fork *fork, LLVMValueRef result);

/* phis.c: a variable may be null, and then has no value. */
LLVMValueRef load_variable(struct widener *w, LLVMValueRef variable);
void clear_variable(struct widener *w, LLVMValueRef variable, LLVMValueRef (*value_of_type)(LLVMTypeRef));
void blend_into(struct widener *w, LLVMValueRef variable, LLVMValueRef mask, LLVMValueRef value);
void make_phi_variables(struct widener *w, LLVMValueRef phi);
struct forms load_phi(struct widener *w, LLVMValueRef phi);
void clear_phis(struct widener *w, const struct block *block);
/* For the lanes in `mask`, which take that edge. Of a block's two edges, the one back to a header must come first. */
void assign_phis(struct widener *w, const struct block *from, const struct block *to, LLVMValueRef mask);

/* control.c: emits the whole body. The parameters are defined, and w->mask is the entry's. */
void widen_body(struct widener *w, bool result_is_uniform);

/* Each of the rest emits one instruction, and returns its vector form if it has a result. */
struct forms widen_linear(struct widener *w, LLVMValueRef instruction);
LLVMValueRef widen_operation(struct widener *w, LLVMValueRef instruction);
/* An operation, or an intrinsic, that treats all elements alike, on operands that are vectors already. */
LLVMValueRef widen_component(struct widener *w, LLVMValueRef instruction, LLVMValueRef *operands, LLVMTypeRef type);
LLVMValueRef call_on_vectors(struct widener *w, LLVMValueRef call, LLVMValueRef *arguments, LLVMTypeRef type);
/* The divisor is a scalar if all lanes share it. */
LLVMValueRef widen_division(struct widener *w, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor);
LLVMValueRef widen_access(struct widener *w, LLVMValueRef access);
LLVMValueRef widen_call(struct widener *w, LLVMValueRef call);
LLVMValueRef widen_straggler_primitive(struct widener *w, LLVMValueRef call);
LLVMValueRef widen_atomic(struct widener *w, LLVMValueRef atomic);
/* A copy of the instruction on the scalar forms of its uniform operands. `overrides` maps others to what to use. */
LLVMValueRef copy_instruction(struct widener *w, LLVMValueRef instruction, const struct map *overrides);
/* Whether a call becomes an intrinsic on vectors. */
bool has_vector_form(LLVMValueRef call);
/* Runs the instruction once for each active lane: the general case, for what has no vector form. Some lane must be
 * active. */
LLVMValueRef repeat_for_lanes(struct widener *w, LLVMValueRef instruction);
/* The same, for a path that is seldom taken. */
LLVMValueRef repeat_in_little_code(struct widener *w, LLVMValueRef instruction);

/* memory.c: the mask may be null. */
LLVMValueRef load_vector(struct widener *w, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment,
                         LLVMValueRef mask);
LLVMValueRef load_span(struct widener *w, LLVMTypeRef element, unsigned length, LLVMValueRef start, unsigned alignment);
void store_vector(struct widener *w, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment, LLVMValueRef mask);

/* owned_stores.c: whether a masked store may write every lane, if idle ones keep their values. */
bool repeats_store_of_all_lanes(const struct widener *w, LLVMValueRef store);

/* gather.c: lane i's address is base + index[i] * scale, or, without an index, base + i * step. */
struct addresses {
    LLVMTypeRef pointer_type;
    LLVMValueRef base; /* null when the indices are whole addresses */
    LLVMValueRef index;
    bool index_is_unsigned;
    uint64_t scale;
    LLVMValueRef step;
};

/* Each lane's distance in bytes from origin_of(pointer), in a vector of that type. Idle lanes may have any. */
LLVMValueRef offsets_from_base(struct widener *w, LLVMValueRef pointer, LLVMTypeRef type);
/* The start of the pointer's object if that is under 2^31 bytes, else null. The low 32 bits of an offset from it then
 * tell the whole. */
LLVMValueRef short_object_of(struct widener *w, LLVMValueRef pointer);
LLVMValueRef offset_in_word(struct widener *w, LLVMValueRef address, LLVMValueRef object);
/* The first keeps all that is uniform in the base. The second may not, so as to narrow the indices. */
struct addresses split_address(struct widener *w, LLVMValueRef pointer);
struct addresses addresses_of(struct widener *w, LLVMValueRef pointer);
LLVMValueRef address_at_index(struct widener *w, const struct addresses *addresses, LLVMValueRef index);
/* Loads when `value` is null, else stores it. Some lane must be active. */
LLVMValueRef access_scattered(struct widener *w, LLVMValueRef access, struct addresses addresses, LLVMValueRef value);

/* coherence.c: tests at run time, in loops, for packets that need no gather after all. */
struct agreement {
    LLVMValueRef value, holds; /* the first active lane's, and whether all the active ones have it */
};

bool lanes_may_agree(const struct widener *w, LLVMValueRef access);
struct agreement find_agreement(struct widener *w, LLVMValueRef lanes);
/* These do as access_scattered. The first is for addresses without an index. */
LLVMValueRef access_strided(struct widener *w, LLVMValueRef access, struct addresses addresses, LLVMValueRef value);
LLVMValueRef load_scattered(struct widener *w, LLVMValueRef load, struct addresses addresses);

/* interleaved.c */
LLVMValueRef access_interleaved(struct widener *w, LLVMValueRef access, LLVMValueRef value);

/* transpose.c: between a widened value and a flat vector of its elements, where lane i's start at first + i * pitch. */
struct spacing {
    int first, pitch;
    unsigned length;
};

LLVMValueRef shuffle(struct widener *w, LLVMValueRef a, LLVMValueRef b, const int *picks, unsigned count);
LLVMValueRef unpack_lanes(struct widener *w, LLVMValueRef flat, LLVMTypeRef type, struct spacing spacing);
LLVMValueRef pack_lanes(struct widener *w, LLVMValueRef wide, LLVMTypeRef type, struct spacing spacing);
LLVMValueRef pack_mask(struct widener *w, LLVMTypeRef type, struct spacing spacing);

#endif
