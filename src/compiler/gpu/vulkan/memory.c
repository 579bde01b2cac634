/* Replaces each access by one for each memory that it may reach. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/gpu/vulkan/accesses.h"
#include "compiler/support/fail.h"

static LLVMValueRef build_in_space(struct places *places, LLVMValueRef original, LLVMValueRef anchor, unsigned space)
{
    struct access access = {places, original, anchor};
    struct place place = {space, address_of(original), 0, LLVMGetAlignment(original)};
    LLVMPositionBuilderBefore(places->builder, anchor);
    if (is_atomic(original))
        return build_atomic(&access, place);
    if (LLVMIsALoadInst(original))
        return build_load(&access, place, LLVMTypeOf(original));
    build_store(&access, place, LLVMGetOperand(original, 0));
    return NULL;
}

static LLVMValueRef build_by_tag(struct places *places, LLVMValueRef access, struct spaces spaces)
{
    LLVMBuilderRef builder = places->builder;
    LLVMValueRef anchors[COUNT_OF(spaces.items)] = {0}, values[COUNT_OF(spaces.items)];
    LLVMBasicBlockRef ways[COUNT_OF(spaces.items)];
    split_before(builder, access);
    for (unsigned i = 0; i < spaces.count; i++) {
        LLVMBasicBlockRef next = NULL;
        if (i + 1 < spaces.count) {
            LLVMBasicBlockRef way = append_block(builder, "");
            uint32_t tag = spaces.items[i] == SPACE_SHARED ? LOCAL_TAG : PRIVATE_TAG;
            next = append_block(builder, "");
            LLVMBuildCondBr(builder, build_tag_test(builder, address_of(access), tag), way, next);
            LLVMPositionBuilderAtEnd(builder, way);
        }
        anchors[i] = LLVMBuildBr(builder, LLVMGetInstructionParent(access));
        if (next)
            LLVMPositionBuilderAtEnd(builder, next);
    }
    for (unsigned i = 0; i < spaces.count; i++) {
        values[i] = build_in_space(places, access, anchors[i], spaces.items[i]);
        ways[i] = LLVMGetInstructionParent(anchors[i]);
    }
    if (LLVMIsAStoreInst(access))
        return NULL;
    LLVMPositionBuilderBefore(builder, access);
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(access), "");
    LLVMAddIncoming(phi, values, ways, spaces.count);
    return phi;
}

/* A fence "for a single thread" stands for one within the work-group. */
static void surround_with_fences(LLVMBuilderRef builder, LLVMValueRef access, struct spaces spaces)
{
    LLVMAtomicOrdering order =
        LLVMIsAAtomicCmpXchgInst(access) ? LLVMGetCmpXchgSuccessOrdering(access) : LLVMGetOrdering(access);
    bool is_within_group = spaces.items[spaces.count - 1] != SPACE_GLOBAL;
    LLVMPositionBuilderBefore(builder, access);
    if (order > LLVMAtomicOrderingAcquire)
        LLVMBuildFence(builder, order, is_within_group, "");
    position_after(builder, access);
    if (order >= LLVMAtomicOrderingAcquire && order != LLVMAtomicOrderingRelease && !LLVMIsAStoreInst(access))
        LLVMBuildFence(builder, LLVMAtomicOrderingAcquire, is_within_group, "");
}

/* LLVM reads across small gaps with these, inside one aligned unit. */
static void unmask_load(LLVMValueRef call)
{
    LLVMAttributeRef attribute = find_attribute(call, 1, "align");
    unsigned alignment = attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
    if (alignment < size_of(module_of(call), LLVMTypeOf(call)) || !LLVMIsUndef(LLVMGetOperand(call, 2)))
        fail("Vulkan has nothing for '%s'", LLVMPrintValueToString(call));
    LLVMBuilderRef builder = builder_before(call);
    LLVMValueRef load = build_aligned_load(builder, LLVMTypeOf(call), LLVMGetOperand(call, 0), alignment);
    set_metadata(load, "invariant.load", get_metadata(call, "invariant.load"));
    replace_instruction(call, load);
    LLVMDisposeBuilder(builder);
}

static void remove_hints(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        if (calls(*call, "llvm.masked.load."))
            unmask_load(*call);
        else if (!is_hint(*call) && !is_assembly(*call) && !calls(*call, "llvm.stack"))
            continue;
        else if (LLVMTypeOf(*call) == LLVMVoidType())
            LLVMInstructionEraseFromParent(*call);
        else
            replace_instruction(*call, LLVMGetPoison(LLVMTypeOf(*call)));
    }
}

struct lowering {
    LLVMValueRef access, result;
    struct spaces spaces;
};

void lower_memory(struct shader *shader)
{
    remove_hints(shader->function);
    struct places places = place_variables(shader);
    ARRAY(struct lowering) lowerings = {0};
    FOR_EACH_INSTRUCTION_IN (access, shader->function)
        if (address_of(access))
            PUSH(lowerings, {access, NULL,
                             push_parameter(shader, access) ? (struct spaces){{SPACE_PUSHED}, 1}
                                                            : spaces_reached(&places, access)});
    FOR_EACH (each, lowerings) {
        if (is_atomic(each->access))
            surround_with_fences(places.builder, each->access, each->spaces);
        each->result = each->spaces.count > 1
                           ? build_by_tag(&places, each->access, each->spaces)
                           : build_in_space(&places, each->access, each->access, each->spaces.items[0]);
    }
    /* Only now, since the indexes know a loaded pointer by its load. */
    FOR_EACH (each, lowerings) {
        if (each->result)
            LLVMReplaceAllUsesWith(each->access, each->result);
        LLVMInstructionEraseFromParent(each->access);
    }
    replace_variables(&places);
    replace_parameters(shader);
}
