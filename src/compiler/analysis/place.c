#include "compiler/analysis/place.h"

#include "compiler/analysis/access.h"

/* Enough for a counter that an unrolled loop has stepped many times, yet a bound on sums that share their parts. */
enum { MAX_STEPS = 64 };

struct builder {
    struct place place;
    unsigned steps;
};

static struct place_term *find_term(const struct place *place, struct place_term like)
{
    FOR_EACH (term, place->terms)
        if (term->value == like.value && term->is_unsigned == like.is_unsigned)
            return term;
    return NULL;
}

static uint64_t extended(LLVMValueRef constant, bool is_unsigned)
{
    return is_unsigned ? LLVMConstIntGetZExtValue(constant) : (uint64_t)LLVMConstIntGetSExtValue(constant);
}

/* Whether the extension of the result is the result on the extended operands. */
static bool is_exact(const struct place *place, struct place_term term)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(term.value);
    if (opcode == LLVMOr)
        return LLVMGetIsDisjoint(term.value);
    bool scales = (opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstantInt(LLVMGetOperand(term.value, 1));
    if (opcode != LLVMAdd && opcode != LLVMSub && !scales)
        return false;
    LLVMTypeRef type = LLVMTypeOf(term.value);
    return type == LLVMInt64Type() || (type == LLVMInt32Type() && place->is_in_short_object) ||
           (term.is_unsigned ? LLVMGetNUW : LLVMGetNSW)(term.value);
}

static void add_term(struct builder *builder, struct place_term term);

static void add_operands(struct builder *builder, struct place_term term)
{
    struct place_term left = term, right = term;
    left.value = LLVMGetOperand(term.value, 0);
    right.value = LLVMGetOperand(term.value, 1);
    switch (LLVMGetInstructionOpcode(term.value)) {
    case LLVMMul: left.scale *= extended(right.value, term.is_unsigned); break;
    case LLVMShl: left.scale <<= LLVMConstIntGetZExtValue(right.value) % 64; break;
    case LLVMSub: right.scale = -right.scale; __attribute__((fallthrough));
    default: add_term(builder, right);
    }
    add_term(builder, left);
}

static void add_term(struct builder *builder, struct place_term term)
{
    bool extends = LLVMIsASExtInst(term.value) || LLVMIsAZExtInst(term.value);
    if (LLVMIsAConstantInt(term.value)) {
        builder->place.constant += term.scale * extended(term.value, term.is_unsigned);
    } else if (extends && LLVMTypeOf(term.value) == LLVMInt64Type()) {
        bool is_unsigned = LLVMIsAZExtInst(term.value) && !LLVMGetNNeg(term.value);
        add_term(builder, (struct place_term){LLVMGetOperand(term.value, 0), term.scale, is_unsigned});
    } else if (is_exact(&builder->place, term) && builder->steps++ < MAX_STEPS) {
        add_operands(builder, term);
    } else if (find_term(&builder->place, term)) {
        find_term(&builder->place, term)->scale += term.scale;
    } else {
        PUSH(builder->place.terms, term);
    }
}

/* Pointers that a kernel loads from memory may lead anywhere. */
static bool is_short_object(const struct item *item, LLVMValueRef origin)
{
    return space_of(origin) == SPACE_LOCAL ||
           (item->variant->short_buffers && argument_number(item, origin) < item->kernel->metadata.argument_count);
}

struct place place_of(const struct item *item, LLVMValueRef pointer)
{
    struct builder builder = {.place.origin = origin_of(pointer)};
    builder.place.is_in_short_object = is_short_object(item, builder.place.origin);
    for (; pointer != builder.place.origin; pointer = LLVMGetOperand(pointer, 0)) {
        if (!LLVMIsAGetElementPtrInst(pointer))
            continue;
        struct offset offset = offset_of(pointer);
        builder.place.constant += offset.constant;
        FOR_EACH (term, offset.terms)
            add_term(&builder, (struct place_term){term->index, term->scale, false});
    }
    return builder.place;
}

bool differ_by_constant(const struct place *a, const struct place *b)
{
    if (a->origin != b->origin || a->terms.count != b->terms.count)
        return false;
    FOR_EACH (term, a->terms) {
        const struct place_term *same = find_term(b, *term);
        if (!same || same->scale != term->scale)
            return false;
    }
    return true;
}

uint64_t distance_between(const struct place *from, const struct place *to)
{
    uint64_t distance = to->constant - from->constant;
    return from->is_in_short_object ? (uint64_t)(int32_t)distance : distance;
}
