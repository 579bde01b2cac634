#include "compiler/vectorize/cluster.h"

#include "compiler/analysis/access.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/pages.h"
#include "compiler/vectorize/profile.h"
#include "compiler/vectorize/runs.h"
#include "compiler/vectorize/widener.h"
#include "util/numbers.h"

#include <stdlib.h>

/* The steps bound the search, and the magnitude keeps the products of a guess from overflowing. */
enum { MAX_STEPS = 48, MAX_MAGNITUDE = 1 << 30 };

/* Takes the packet to start at id MAX_PACKET_WIDTH, and each unknown uniform term to be 0. */
struct guess {
    const struct divergence *divergence;
    unsigned steps;
};

static bool guess_lanes(struct guess *guess, LLVMValueRef value, int64_t *lanes);

/* Other divisors give each packet another pattern. */
static bool apply(LLVMOpcode opcode, int64_t *a, int64_t b)
{
    bool divides_evenly = b > 0 && is_power_of_two((size_t)b), is_shift = b >= 0 && b < 30;
    switch (opcode) {
    case LLVMAdd: *a += b; return true;
    case LLVMSub: *a -= b; return true;
    case LLVMMul: *a *= b; return true;
    case LLVMAnd: *a &= b; return true;
    case LLVMOr: *a |= b; return true;
    case LLVMXor: *a ^= b; return true;
    case LLVMShl: *a *= is_shift ? 1 << b : 0; return is_shift;
    case LLVMAShr:
    case LLVMLShr: *a >>= is_shift ? b : 0; return is_shift;
    case LLVMSDiv:
    case LLVMUDiv: *a /= divides_evenly ? b : 1; return divides_evenly;
    case LLVMSRem:
    case LLVMURem: *a %= divides_evenly ? b : 1; return divides_evenly;
    default: return false;
    }
}

static bool guess_operation(struct guess *guess, LLVMValueRef operation, int64_t *lanes)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    if (opcode == LLVMOr && LLVMGetIsDisjoint(operation))
        opcode = LLVMAdd;
    int64_t others[MAX_PACKET_WIDTH];
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef operand = LLVMGetOperand(operation, i);
        bool is_unknown = !LLVMIsAConstantInt(operand) && has_stride(shape_of(guess->divergence, operand), 0);
        if ((is_unknown && opcode != LLVMAdd && opcode != LLVMSub) || !guess_lanes(guess, operand, i ? others : lanes))
            return false;
    }
    for (unsigned lane = 0; lane < guess->divergence->options.width; lane++)
        if (!apply(opcode, &lanes[lane], others[lane]) || llabs(lanes[lane]) > MAX_MAGNITUDE)
            return false;
    return true;
}

/* The one operand that a cast, or a clamp away from its edge, passes on. */
static LLVMValueRef passed_operand(const struct divergence *divergence, LLVMValueRef value)
{
    if (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value) || LLVMIsAFreezeInst(value))
        return LLVMGetOperand(value, 0);
    for (unsigned i = 0; i < 2 && is_min_or_max(value); i++)
        if (is_uniform(shape_of(divergence, LLVMGetOperand(value, !i))))
            return LLVMGetOperand(value, i);
    return NULL;
}

static bool adds_constant(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return (opcode == LLVMAdd || opcode == LLVMOr) && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

static bool guess_lanes(struct guess *guess, LLVMValueRef value, int64_t *lanes)
{
    struct shape shape = shape_of(guess->divergence, value);
    if (++guess->steps > MAX_STEPS || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
        LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64 || shape.stride_is_dynamic)
        return false;
    LLVMValueRef passed = has_stride(shape, 0) ? NULL : passed_operand(guess->divergence, value);
    if (passed)
        return guess_lanes(guess, passed, lanes);
    if (shape.kind != SHAPE_LINEAR || (shape.stride && adds_constant(value)))
        return LLVMIsABinaryOperator(value) && guess_operation(guess, value, lanes);
    int64_t constant = LLVMIsAConstantInt(value) ? LLVMConstIntGetSExtValue(value) : 0;
    if (constant < -MAX_MAGNITUDE || constant > MAX_MAGNITUDE || shape.stride < -MAX_PACKET_WIDTH ||
        shape.stride > MAX_PACKET_WIDTH)
        return false;
    for (unsigned lane = 0; lane < guess->divergence->options.width; lane++)
        lanes[lane] = constant + shape.stride * (MAX_PACKET_WIDTH + lane);
    return true;
}

static bool guess_offsets(struct guess *guess, LLVMValueRef pointer, int64_t *offsets)
{
    if (is_uniform(shape_of(guess->divergence, pointer)))
        return true;
    if (!LLVMIsAGetElementPtrInst(pointer) || !guess_offsets(guess, LLVMGetOperand(pointer, 0), offsets))
        return false;
    struct offset offset = offset_of(pointer);
    FOR_EACH (term, offset.terms) {
        int64_t lanes[MAX_PACKET_WIDTH] = {0};
        if (is_uniform(shape_of(guess->divergence, term->index)))
            continue;
        if (!term->scale || term->scale > MAX_SPARSENESS * RUN_BYTES || !guess_lanes(guess, term->index, lanes))
            return false;
        for (unsigned lane = 0; lane < guess->divergence->options.width; lane++)
            offsets[lane] += (lanes[lane] - lanes[0]) * (int64_t)term->scale;
    }
    return true;
}

static bool overlaps_earlier_lane(const struct cluster *cluster, unsigned lane, int64_t bytes)
{
    for (unsigned other = 0; other < lane; other++)
        if (llabs(cluster->offsets[other] - cluster->offsets[lane]) < bytes)
            return true;
    return false;
}

bool find_cluster(const struct divergence *divergence, LLVMValueRef access, struct cluster *cluster)
{
    *cluster = (struct cluster){0};
    int64_t bytes = (int64_t)accessed_bytes(access);
    int64_t element = (int64_t)size_of(module_of(access), element_type(accessed_type(access)));
    if (bytes >= RUN_BYTES || is_atomic(access) || shape_of(divergence, address_of(access)).kind != SHAPE_VARYING ||
        !guess_offsets(&(struct guess){divergence, 0}, address_of(access), cluster->offsets))
        return false;
    for (unsigned lane = 0; lane < divergence->options.width; lane++) {
        int64_t offset = cluster->offsets[lane];
        if (offset % element || (LLVMIsAStoreInst(access) && overlaps_earlier_lane(cluster, lane, bytes)))
            return false;
        cluster->lowest = offset < cluster->lowest ? offset : cluster->lowest;
        cluster->highest = offset > cluster->highest ? offset : cluster->highest;
    }
    return cluster->highest - cluster->lowest < MAX_SPARSENESS * bytes * divergence->options.width;
}

bool has_gaps(const struct cluster *cluster, LLVMValueRef access, unsigned width)
{
    return (uint64_t)(cluster->highest - cluster->lowest) != (width - 1) * accessed_bytes(access);
}

/* Narrow indices that only agree by wrapping round lead to addresses far apart. */
static LLVMValueRef can_add(struct widener *w, const struct addresses *addresses, LLVMValueRef index, int64_t bytes)
{
    bool is_signed = !addresses->index_is_unsigned;
    LLVMValueRef sum = LLVMBuildAdd(w->builder, LLVMBuildIntCast2(w->builder, index, LLVMInt64Type(), is_signed, ""),
                                    const_i64((uint64_t)(bytes / (int64_t)addresses->scale)), "");
    return LLVMBuildICmp(w->builder, LLVMIntEQ, sum, wrap_as(w, sum, LLVMTypeOf(index), is_signed), "");
}

static LLVMValueRef start_of(struct widener *w, const struct cluster *cluster, const struct addresses *addresses)
{
    return build_byte_offset(w->builder, address_at_index(w, addresses, scalar_part(w, addresses->index, 0)),
                             const_i64((uint64_t)cluster->lowest));
}

LLVMValueRef cluster_holds(struct widener *w, LLVMValueRef access, const struct cluster *cluster,
                           const struct addresses *addresses)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef first = scalar_part(w, addresses->index, 0), *steps = NEW(LLVMValueRef, w->options.width);
    for (unsigned lane = 0; lane < w->options.width; lane++)
        steps[lane] =
            LLVMConstInt(LLVMTypeOf(first), (uint64_t)(cluster->offsets[lane] / (int64_t)addresses->scale), true);
    LLVMValueRef expected = LLVMBuildAdd(builder, splat(w, first), LLVMConstVector(steps, w->options.width), "");
    LLVMValueRef agrees = LLVMBuildICmp(builder, LLVMIntEQ, addresses->index, expected, "");
    LLVMValueRef holds = in_all_active_lanes(w, agrees);
    holds = LLVMBuildAnd(builder, holds, can_add(w, addresses, first, cluster->lowest), "");
    holds = LLVMBuildAnd(builder, holds, can_add(w, addresses, first, cluster->highest), "");
    if (!w->mask)
        return holds;
    /* An idle lane's address may be anywhere. */
    LLVMValueRef is_safe = LLVMBuildIsNull(builder, LLVMBuildNot(builder, mask_bits(w, w->mask), ""), "");
    if (LLVMIsALoadInst(access) && is_in_buffer(address_of(access))) {
        uint64_t bytes = (uint64_t)(cluster->highest - cluster->lowest) + accessed_bytes(access);
        is_safe = build_is_in_one_page(builder, start_of(w, cluster, addresses), bytes);
        add_note("loads drop their mask within a page");
    }
    return LLVMBuildAnd(builder, is_safe, holds, "");
}

LLVMValueRef access_cluster(struct widener *w, LLVMValueRef access, const struct cluster *cluster,
                            const struct addresses *addresses, LLVMValueRef value)
{
    LLVMTypeRef type = accessed_type(access), element = element_type(type);
    int64_t element_bytes = (int64_t)size_of(w->module, element);
    unsigned parts = part_count(type) + !part_count(type),
             alignment = smaller(LLVMGetAlignment(access), (uint64_t)element_bytes);
    unsigned length = (unsigned)((cluster->highest - cluster->lowest) / element_bytes) + parts;
    struct spacing dense = {0, (int)parts, parts * w->options.width};
    int *places = NEW(int, dense.length);
    for (unsigned i = 0; i < dense.length; i++)
        places[i] = (int)((cluster->offsets[i / parts] - cluster->lowest) / element_bytes + i % parts);
    LLVMValueRef start = start_of(w, cluster, addresses);
    if (!value) { /* gaps may be read, since they lie between addresses in one object */
        LLVMValueRef all = load_span(w, element, length, start, alignment);
        return unpack_lanes(w, shuffle(w, all, NULL, places, dense.length), type, dense);
    }
    int *sources = NEW(int, length);
    LLVMValueRef *is_stored = NEW(LLVMValueRef, length);
    for (unsigned i = 0; i < length; i++)
        is_stored[i] = LLVMConstNull(LLVMInt1Type());
    for (unsigned i = 0; i < dense.length; i++) {
        sources[places[i]] = (int)i;
        is_stored[places[i]] = LLVMConstAllOnes(LLVMInt1Type());
    }
    store_vector(w, shuffle(w, pack_lanes(w, value, type, dense), NULL, sources, length), start, alignment,
                 length > dense.length ? LLVMConstVector(is_stored, length) : NULL);
    return NULL;
}
