/* Loads, stores, atomic operations, fences and barriers, in either of Vulkan's memory models. */
#include "compiler/analysis/access.h"
#include "compiler/gpu/vulkan/emit/operations.h"
#include "compiler/gpu/vulkan/emit/variables.h"

static bool has_model(const struct emitter *emitter)
{
    return has_trait(emitter->shader, VULKAN_MEMORY_MODEL);
}

static uint32_t semantics_id(struct emitter *emitter, bool acquires, bool releases, bool orders_global_memory)
{
    uint32_t semantics = SpvMemorySemanticsWorkgroupMemoryMask;
    semantics |= orders_global_memory ? SpvMemorySemanticsUniformMemoryMask : 0;
    if (acquires && releases)
        semantics |= SpvMemorySemanticsAcquireReleaseMask;
    else
        semantics |= acquires ? SpvMemorySemanticsAcquireMask : SpvMemorySemanticsReleaseMask;
    semantics |= has_model(emitter) && acquires ? SpvMemorySemanticsMakeVisibleMask : 0;
    semantics |= has_model(emitter) && releases ? SpvMemorySemanticsMakeAvailableMask : 0;
    return word_id(emitter, semantics);
}

void emit_fence(struct emitter *emitter, LLVMAtomicOrdering order, SpvScope scope)
{
    uint32_t semantics =
        semantics_id(emitter, order != LLVMAtomicOrderingRelease, order != LLVMAtomicOrderingAcquire, true);
    write_instruction(&emitter->code, SpvOpMemoryBarrier, WORDS(word_id(emitter, scope), semantics));
}

void emit_barrier(struct emitter *emitter, SpvScope scope, bool orders_global_memory)
{
    uint32_t scope_id = word_id(emitter, scope);
    write_instruction(&emitter->code, SpvOpControlBarrier,
                      WORDS(scope_id, scope_id, semantics_id(emitter, true, true, orders_global_memory)));
}

static SpvScope scope_of(LLVMValueRef access)
{
    return space_of(address_of(access)) == SPACE_GLOBAL ? SpvScopeDevice : SpvScopeWorkgroup;
}

/* Programs from before OpenCL 2.0 count on other work-items to see what is volatile. */
static void add_memory_operands(struct emitter *emitter, word_list *operands, LLVMValueRef access, struct unit unit)
{
    unsigned space = space_of(address_of(access));
    if (space != SPACE_GLOBAL && space != SPACE_SHARED)
        return;
    bool is_published = has_model(emitter) && LLVMGetVolatile(access);
    uint32_t mask = space == SPACE_GLOBAL ? SpvMemoryAccessAlignedMask : 0;
    mask |= LLVMGetVolatile(access) ? SpvMemoryAccessVolatileMask : 0;
    if (has_model(emitter) && !never_changes(access))
        mask |= SpvMemoryAccessNonPrivatePointerMask;
    if (is_published)
        mask |=
            LLVMIsALoadInst(access) ? SpvMemoryAccessMakePointerVisibleMask : SpvMemoryAccessMakePointerAvailableMask;
    PUSH(*operands, mask);
    if (space == SPACE_GLOBAL)
        PUSH(*operands, unit.bytes);
    if (is_published)
        PUSH(*operands, word_id(emitter, scope_of(access)));
}

static part_list emit_load(struct emitter *emitter, LLVMValueRef load, uint32_t pointer, struct unit unit)
{
    word_list operands = {0};
    PUSH(operands, pointer);
    add_memory_operands(emitter, &operands, load, unit);
    uint32_t id =
        write_result(emitter, &emitter->code, SpvOpLoad, unit.type, (struct words){operands.items, operands.count});
    part_list parts = parts_of_type(emitter, LLVMTypeOf(load));
    for (unsigned i = 0; i < parts.count; i++) {
        if (parts.count > 1)
            parts.items[i] = emit(emitter, SpvOpCompositeExtract, parts.items[i], WORDS(id, i));
        else if (unit.bytes < sizeof(uint32_t))
            parts.items[i] = emit(emitter, SpvOpUConvert, parts.items[i], WORDS(id));
        else
            parts.items[i].id = id;
    }
    return parts;
}

static void emit_store(struct emitter *emitter, LLVMValueRef store, uint32_t pointer, struct unit unit)
{
    part_list parts = value_of(emitter, LLVMGetOperand(store, 0));
    word_list ids = {0}, operands = {0};
    FOR_EACH (part, parts)
        PUSH(ids, part->id);
    uint32_t id = parts.items[0].id;
    if (parts.count > 1 || unit.bytes < sizeof(uint32_t))
        id = write_result(emitter, &emitter->code, parts.count > 1 ? SpvOpCompositeConstruct : SpvOpUConvert, unit.type,
                          (struct words){ids.items, ids.count});
    PUSH(operands, pointer);
    PUSH(operands, id);
    add_memory_operands(emitter, &operands, store, unit);
    write_instruction(&emitter->code, SpvOpStore, (struct words){operands.items, operands.count});
}

static unsigned opcode_of_change(struct emitter *emitter, LLVMValueRef change)
{
    static const unsigned opcodes[] = {
        [LLVMAtomicRMWBinOpXchg] = SpvOpAtomicExchange, [LLVMAtomicRMWBinOpAdd] = SpvOpAtomicIAdd,
        [LLVMAtomicRMWBinOpSub] = SpvOpAtomicISub,      [LLVMAtomicRMWBinOpAnd] = SpvOpAtomicAnd,
        [LLVMAtomicRMWBinOpOr] = SpvOpAtomicOr,         [LLVMAtomicRMWBinOpXor] = SpvOpAtomicXor,
        [LLVMAtomicRMWBinOpMax] = SpvOpAtomicSMax,      [LLVMAtomicRMWBinOpMin] = SpvOpAtomicSMin,
        [LLVMAtomicRMWBinOpUMax] = SpvOpAtomicUMax,     [LLVMAtomicRMWBinOpUMin] = SpvOpAtomicUMin,
        [LLVMAtomicRMWBinOpFAdd] = SpvOpAtomicFAddEXT};
    if (LLVMGetAtomicRMWBinOp(change) == LLVMAtomicRMWBinOpFAdd)
        require_capability(emitter, SpvCapabilityAtomicFloat32AddEXT);
    return opcodes[LLVMGetAtomicRMWBinOp(change)];
}

/* Each is relaxed by now, with fences around it. */
static part_list emit_atomic(struct emitter *emitter, LLVMValueRef access, uint32_t pointer, struct unit unit)
{
    if (unit.bytes == sizeof(uint64_t))
        require_capability(emitter, SpvCapabilityInt64Atomics);
    uint32_t scope = word_id(emitter, scope_of(access)), relaxed = word_id(emitter, SpvMemorySemanticsMaskNone);
    if (LLVMIsAStoreInst(access)) {
        uint32_t value = only_part_of(emitter, LLVMGetOperand(access, 0)).id;
        write_instruction(&emitter->code, SpvOpAtomicStore, WORDS(pointer, scope, relaxed, value));
        return (part_list){0};
    }
    struct scalar like = parts_of_type(emitter, accessed_type(access)).items[0];
    if (LLVMIsALoadInst(access)) {
        uint32_t repeatable = has_model(emitter) ? word_id(emitter, SpvMemorySemanticsVolatileMask) : relaxed;
        return one_part(emit(emitter, SpvOpAtomicLoad, like, WORDS(pointer, scope, repeatable)));
    }
    uint32_t operand = only_part_of(emitter, LLVMGetOperand(access, 1)).id;
    if (LLVMIsAAtomicRMWInst(access))
        return one_part(
            emit(emitter, opcode_of_change(emitter, access), like, WORDS(pointer, scope, relaxed, operand)));
    uint32_t desired = only_part_of(emitter, LLVMGetOperand(access, 2)).id;
    part_list result = {0};
    PUSH(result,
         emit(emitter, SpvOpAtomicCompareExchange, like, WORDS(pointer, scope, relaxed, relaxed, desired, operand)));
    PUSH(result, emit(emitter, SpvOpIEqual, BOOL_SCALAR, WORDS(result.items[0].id, operand)));
    return result;
}

part_list emit_access(struct emitter *emitter, LLVMValueRef access)
{
    struct unit unit = unit_of_type(emitter, accessed_type(access));
    uint32_t pointer = emit_pointer(emitter, address_of(access), unit, never_changes(access));
    if (is_atomic(access))
        return emit_atomic(emitter, access, pointer, unit);
    if (LLVMIsALoadInst(access))
        return emit_load(emitter, access, pointer, unit);
    emit_store(emitter, access, pointer, unit);
    return (part_list){0};
}
