/* LLVM joins neighbouring accesses, and drops repeated ones, only if it sees that their addresses differ by a constant.
 * Here each address is multiplied out into a polynomial. Those of a block that differ only in the constant term are
 * then computed from the first of them. */
#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/support/internals.h"

#include <string.h>

enum { MAX_FACTORS = 3, MAX_TERMS = 12, MAX_DEPTH = 10, RECENT_BASES = 128 };

/* How a value counts towards 64 bits. A narrow one can be taken apart only where it does not wrap. */
enum reading { AS_IT_IS, AS_SIGNED, AS_UNSIGNED };

struct term {
    uintptr_t factors[MAX_FACTORS]; /* each a value plus its reading, in descending order; then zeros */
    uint64_t coefficient;
};

struct polynomial {
    struct term terms[MAX_TERMS];
    unsigned count;
    uint64_t constant;
    bool is_too_long;
};

struct base {
    LLVMValueRef pointer, origin;
    struct polynomial offset;
};

static void add_term(struct polynomial *sum, struct term term)
{
    unsigned i = 0;
    while (i < sum->count && memcmp(sum->terms[i].factors, term.factors, sizeof term.factors) != 0)
        i++;
    if (!term.factors[0])
        sum->constant += term.coefficient;
    else if (i < sum->count && !(sum->terms[i].coefficient += term.coefficient))
        sum->terms[i] = sum->terms[--sum->count];
    else if (i == MAX_TERMS)
        sum->is_too_long = true;
    else if (i == sum->count && term.coefficient)
        sum->terms[sum->count++] = term;
}

static struct term term_at(const struct polynomial *polynomial, unsigned index)
{
    return index < polynomial->count ? polynomial->terms[index] : (struct term){.coefficient = polynomial->constant};
}

static void add_product(struct polynomial *sum, const struct polynomial *left, const struct polynomial *right)
{
    sum->is_too_long |= left->is_too_long || right->is_too_long;
    for (unsigned i = 0; i <= left->count; i++) {
        for (unsigned j = 0; j <= right->count; j++) {
            struct term a = term_at(left, i), b = term_at(right, j),
                        product = {.coefficient = a.coefficient * b.coefficient};
            unsigned from_a = 0, from_b = 0;
            for (unsigned k = 0; k < MAX_FACTORS; k++)
                product.factors[k] = a.factors[from_a] > b.factors[from_b] ? a.factors[from_a++] : b.factors[from_b++];
            sum->is_too_long |=
                (from_a < MAX_FACTORS && a.factors[from_a]) || (from_b < MAX_FACTORS && b.factors[from_b]);
            add_term(sum, product);
        }
    }
}

static void add_scaled(struct polynomial *sum, const struct polynomial *addend, uint64_t scale)
{
    add_product(sum, addend, &(struct polynomial){.constant = scale});
}

static bool is_exact(LLVMValueRef operation, enum reading reading)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    if (opcode == LLVMOr)
        return LLVMGetIsDisjoint(operation);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul &&
        (opcode != LLVMShl || !LLVMIsAConstantInt(LLVMGetOperand(operation, 1))))
        return false;
    return reading == AS_IT_IS || (reading == AS_SIGNED ? LLVMGetNSW(operation) : LLVMGetNUW(operation));
}

static struct polynomial expand(LLVMValueRef value, enum reading reading, unsigned depth)
{
    struct polynomial whole = {{{{(uintptr_t)value + reading}, 1}}, .count = 1}, result = {0};
    if (LLVMIsAConstantInt(value)) {
        result.constant =
            reading == AS_UNSIGNED ? LLVMConstIntGetZExtValue(value) : (uint64_t)LLVMConstIntGetSExtValue(value);
        return result;
    }
    if (!LLVMIsAInstruction(value) || depth == MAX_DEPTH)
        return whole;
    if (LLVMIsAZExtInst(value))
        return expand(LLVMGetOperand(value, 0), LLVMGetNNeg(value) ? AS_SIGNED : AS_UNSIGNED, depth + 1);
    if (LLVMIsASExtInst(value) && reading != AS_UNSIGNED)
        return expand(LLVMGetOperand(value, 0), AS_SIGNED, depth + 1);
    if (!is_exact(value, reading))
        return whole;

    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    struct polynomial left = expand(LLVMGetOperand(value, 0), reading, depth + 1);
    struct polynomial right = expand(LLVMGetOperand(value, 1), reading, depth + 1);
    if (opcode == LLVMMul) {
        add_product(&result, &left, &right);
    } else if (opcode == LLVMShl) {
        add_scaled(&result, &left, 1ull << right.constant % 64);
    } else {
        result = left;
        add_scaled(&result, &right, opcode == LLVMSub ? UINT64_MAX : 1);
    }
    return result.is_too_long ? whole : result;
}

static struct base expand_pointer(LLVMValueRef pointer)
{
    struct base base = {pointer, pointer, {.count = 0}};
    for (; LLVMIsAGetElementPtrInst(base.origin); base.origin = LLVMGetOperand(base.origin, 0)) {
        struct offset offset = offset_of(base.origin);
        base.offset.constant += offset.constant;
        FOR_EACH (term, offset.terms) {
            struct polynomial index =
                expand(term->index, LLVMTypeOf(term->index) == LLVMInt64Type() ? AS_IT_IS : AS_SIGNED, 0);
            add_scaled(&base.offset, &index, term->scale);
        }
    }
    return base;
}

static bool differ_by_constant(const struct base *a, const struct base *b)
{
    if (a->origin != b->origin || a->offset.count != b->offset.count)
        return false;
    struct polynomial difference = a->offset;
    add_scaled(&difference, &b->offset, UINT64_MAX);
    return !difference.count && !difference.is_too_long;
}

static void share_bases_in(LLVMBasicBlockRef block, LLVMBuilderRef builder, struct base recent[RECENT_BASES])
{
    unsigned count = 0;
    FOR_EACH_INSTRUCTION (access, block) {
        LLVMValueRef pointer = address_of(access);
        if (!pointer || LLVMIsAAllocaInst(origin_of(pointer)) || LLVMIsAArgument(origin_of(pointer)))
            continue;
        struct base own = expand_pointer(pointer), *known = NULL;
        for (unsigned i = 0; !known && i < count && i < RECENT_BASES; i++)
            known = differ_by_constant(&recent[i], &own) ? &recent[i] : NULL;
        if (!known) {
            recent[count++ % RECENT_BASES] = own;
        } else if (own.offset.count) {
            LLVMPositionBuilderBefore(builder, access);
            LLVMValueRef distance = const_i64(own.offset.constant - known->offset.constant);
            LLVMSetOperand(access, address_operand(access), build_byte_offset(builder, known->pointer, distance));
        }
    }
}

void share_address_bases(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    struct base *recent = NEW(struct base, RECENT_BASES);
    FOR_EACH_BLOCK (block, function)
        share_bases_in(block, builder, recent);
    LLVMDisposeBuilder(builder);
}

void show_ors_as_sums(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (either, function) {
        if (LLVMGetInstructionOpcode(either) != LLVMOr || LLVMTypeOf(either) != LLVMInt32Type() ||
            LLVMGetIsDisjoint(either) || !LLVMIsAConstantInt(LLVMGetOperand(either, 1)))
            continue;
        LLVMValueRef number = LLVMGetOperand(either, 0);
        uint64_t others =
            possible_bits(number, module_of(either)) & ~LLVMConstIntGetZExtValue(LLVMGetOperand(either, 1));
        LLVMBuilderRef builder = builder_before(either);
        LLVMSetOperand(either, 0, LLVMBuildAnd(builder, number, const_i32(others), ""));
        LLVMSetIsDisjoint(either, true);
        LLVMDisposeBuilder(builder);
    }
}
