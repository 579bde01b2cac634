#include "compiler/analysis/independent_turns.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/overlap.h"
#include "compiler/analysis/place.h"
#include "compiler/analysis/turns.h"

/* Each store is compared with each access, and each sequence is copied for each lane. */
enum { MAX_SIZE = 1000, MAX_SEQUENCE_OPERATIONS = 8, MAX_STEP = 1 << 20 };

bool changes_in(const struct turns *turns, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && map_get(&turns->is_inside, LLVMGetInstructionParent(value));
}

static bool takes_pointer(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, i))) == LLVMPointerTypeKind)
            return true;
    return false;
}

static bool is_plain(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction)) {
        bool is_arithmetic = !has_side_effects(instruction) && !takes_pointer(instruction) &&
                             !calls(instruction, "__clarion_ballot") && !calls(instruction, "__clarion_shuffle_");
        return is_arithmetic || is_hint(instruction);
    }
    if (address_of(instruction))
        return !is_atomic(instruction) && !LLVMGetVolatile(instruction) && !is_interleaved(instruction);
    return !LLVMIsAFenceInst(instruction) && !LLVMIsAAllocaInst(instruction);
}

bool is_plain_inner_loop(const struct cfg *cfg, const struct loop *loop)
{
    LLVMValueRef back = back_branch_of(loop);
    unsigned size = 0;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        if (block->loop != loop || leaves_loop(block) != (block->ref == LLVMGetInstructionParent(back)))
            return false;
        FOR_EACH_INSTRUCTION (instruction, block->ref)
            if (!is_plain(instruction) || ++size > MAX_SIZE)
                return false;
    }
    return LLVMIsAICmpInst(LLVMGetCondition(back));
}

static int64_t step_of(LLVMValueRef phi, LLVMValueRef next)
{
    if (!LLVMIsAInstruction(next) || LLVMGetOperand(next, 0) != phi)
        return 0;
    if (LLVMIsAGetElementPtrInst(next)) {
        struct offset offset = offset_of(next);
        return offset.terms.count ? 0 : (int64_t)offset.constant;
    }
    bool is_wide = LLVMTypeOf(phi) == LLVMInt32Type() || LLVMTypeOf(phi) == LLVMInt64Type();
    if (!is_wide || LLVMGetInstructionOpcode(next) != LLVMAdd || !LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
        return 0;
    return LLVMConstIntGetSExtValue(LLVMGetOperand(next, 1));
}

static bool follows_from_itself(const struct turns *turns, struct carried *carried, LLVMValueRef value,
                                struct map *seen)
{
    if (value == carried->phi || !changes_in(turns, value) || !set_add(seen, value))
        return true;
    if (LLVMIsAPHINode(value) || address_of(value) || seen->count > MAX_SEQUENCE_OPERATIONS)
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!follows_from_itself(turns, carried, LLVMGetOperand(value, i), seen))
            return false;
    PUSH(carried->operations, value);
    return true;
}

unsigned running_operand(const struct turns *turns, LLVMValueRef operation)
{
    unsigned i = 0;
    while (!map_get(&turns->sum_of, LLVMGetOperand(operation, i)))
        i++;
    return i;
}

static unsigned operands_in_sum(const struct turns *turns, LLVMValueRef instruction, LLVMValueRef phi)
{
    unsigned count = 0;
    for (unsigned i = 0; i < operand_count(instruction); i++)
        count += map_get(&turns->sum_of, LLVMGetOperand(instruction, i)) == phi;
    return count;
}

/* The operation that gathers this one's terms, or 0 if it adds none. */
static LLVMOpcode kind_of_addition(const struct turns *turns, LLVMValueRef operation)
{
    unsigned running = running_operand(turns, operation);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    switch (opcode) {
    case LLVMFAdd:
    case LLVMAdd:
    case LLVMXor:
    case LLVMOr: return opcode;
    case LLVMFSub: return running == 0 ? LLVMFAdd : 0;
    case LLVMSub: return running == 0 ? LLVMAdd : 0;
    default: return running == 2 && calls(operation, "llvm.fma.") ? LLVMFAdd : 0;
    }
}

static bool joins_sum(struct turns *turns, struct carried *sum, LLVMValueRef instruction, unsigned operands)
{
    if (map_get(&turns->sum_of, instruction) || LLVMTypeOf(instruction) != LLVMTypeOf(sum->phi))
        return false;
    map_put(&turns->sum_of, instruction, sum->phi);
    if (LLVMIsAPHINode(instruction))
        return operands == operand_count(instruction);
    if (LLVMIsASelectInst(instruction))
        return operands == 2;
    PUSH(sum->operations, instruction);
    LLVMOpcode kind = kind_of_addition(turns, instruction);
    return operands == 1 && kind && kind == kind_of_addition(turns, sum->operations.items[0]);
}

static bool is_sum(struct turns *turns, struct carried *sum)
{
    LLVMTypeRef type = LLVMTypeOf(sum->phi);
    if (element_type(type) != type || type == LLVMInt1Type())
        return false;
    map_put(&turns->sum_of, sum->phi, sum->phi);
    FOR_EACH (block, turns->blocks) {
        FOR_EACH_INSTRUCTION (instruction, *block) {
            unsigned operands = operands_in_sum(turns, instruction, sum->phi);
            if (operands && !(LLVMIsAPHINode(instruction) && *block == turns->header) &&
                !joins_sum(turns, sum, instruction, operands))
                return false;
        }
    }
    return map_get(&turns->sum_of, sum->next) == sum->phi;
}

static bool add_carried(struct turns *turns, LLVMValueRef phi)
{
    struct carried carried = {phi, incoming_from(phi, turns->latch), .kind = CARRIED_COUNTER};
    carried.step = step_of(phi, carried.next);
    if (!carried.step || carried.step < -MAX_STEP || carried.step > MAX_STEP)
        carried.kind = CARRIED_SEQUENCE;
    if (!follows_from_itself(turns, &carried, carried.next, &(struct map){0})) {
        carried = (struct carried){phi, carried.next, .kind = CARRIED_SUM};
        if (!is_sum(turns, &carried))
            return false;
    }
    PUSH(turns->carried, carried);
    return true;
}

static bool find_test(struct turns *turns)
{
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef value = LLVMGetOperand(turns->test, side);
        if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
            changes_in(turns, LLVMGetOperand(turns->test, !side)))
            continue;
        for (turns->tested = 0; turns->tested < turns->carried.count; turns->tested++) {
            const struct carried *carried = &turns->carried.items[turns->tested];
            if (carried->kind == CARRIED_COUNTER && (value == carried->phi || value == carried->next))
                return true;
        }
    }
    return false;
}

static bool only_passes_on_what_it_carries(const struct turns *turns)
{
    struct map results = {0};
    FOR_EACH (carried, turns->carried)
        set_add(&results, carried->next);
    FOR_EACH (block, turns->blocks)
        FOR_EACH_INSTRUCTION (instruction, *block)
            FOR_EACH_USE (use, instruction)
                if (!changes_in(turns, LLVMGetUser(use)) && !map_get(&results, instruction))
                    return false;
    return true;
}

/* Adds what the value's change in each turn does to an address. False if that is no constant. */
static bool add_stride(const struct turns *turns, LLVMValueRef value, uint64_t scale, uint64_t *stride)
{
    FOR_EACH (carried, turns->carried) {
        if (carried->phi == value && carried->kind == CARRIED_COUNTER) {
            *stride += scale * (uint64_t)carried->step;
            return true;
        }
    }
    return !changes_in(turns, value);
}

static bool may_meet_in_other_turn(const struct item *item, const struct turns *turns, LLVMValueRef store,
                                   LLVMValueRef access, unsigned count)
{
    if (!may_overlap(object_of(item, store), object_of(item, access)))
        return false;
    struct place written = place_of(item, address_of(store)), other = place_of(item, address_of(access));
    uint64_t stride = 0;
    bool is_known = differ_by_constant(&written, &other) && add_stride(turns, written.origin, 1, &stride);
    FOR_EACH (term, written.terms)
        is_known &= add_stride(turns, term->value, term->scale, &stride);
    for (int turn = 1 - (int)count; is_known && turn < (int)count; turn++) {
        struct place moved = other;
        moved.constant += stride * (uint64_t)turn;
        uint64_t distance = distance_between(&written, &moved);
        if (turn && (distance < accessed_bytes(store) || -distance < accessed_bytes(access)))
            return true;
    }
    return !is_known;
}

static bool turns_share_memory(const struct item *item, const struct turns *turns, unsigned count)
{
    value_list accesses = {0};
    FOR_EACH (block, turns->blocks)
        FOR_EACH_INSTRUCTION (instruction, *block)
            if (address_of(instruction))
                PUSH(accesses, instruction);
    FOR_EACH (store, accesses)
        FOR_EACH (access, accesses)
            if (LLVMIsAStoreInst(*store) && may_meet_in_other_turn(item, turns, *store, *access, count))
                return true;
    return false;
}

bool find_independent_turns(const struct item *item, const struct cfg *cfg, const struct loop *loop, unsigned count,
                            struct turns *turns)
{
    if (!is_plain_inner_loop(cfg, loop))
        return false;
    *turns = (struct turns){.preheader = loop->header->parent->ref,
                            .header = loop->header->ref,
                            .latch = LLVMGetInstructionParent(back_branch_of(loop)),
                            .known_count = exact_turns(loop),
                            .test = LLVMGetCondition(back_branch_of(loop))};
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        PUSH(turns->blocks, cfg->order.items[i]->ref);
        set_add(&turns->is_inside, cfg->order.items[i]->ref);
        FOR_EACH_INSTRUCTION (instruction, cfg->order.items[i]->ref)
            turns->size++;
    }
    LLVMValueRef phi = LLVMGetFirstInstruction(loop->header->ref);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        if (!add_carried(turns, phi))
            return false;
    return find_test(turns) && only_passes_on_what_it_carries(turns) && !turns_share_memory(item, turns, count);
}
