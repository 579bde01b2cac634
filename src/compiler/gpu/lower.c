/* From our primitives and LLVM's portable instructions to what NVIDIA's GPUs have. */
#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/support/map.h"

#include <string.h>

enum { LAST_LANE = WARP_SIZE - 1 };

static LLVMValueRef build_nvvm(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count)
{
    return build_intrinsic(builder, arena_format("llvm.nvvm.%s", name), NULL, 0, arguments, count);
}

static LLVMValueRef classify_address(LLVMBuilderRef builder, LLVMValueRef address)
{
    LLVMValueRef pointer = LLVMBuildIntToPtr(builder, address, pointer_type(SPACE_PRIVATE), "");
    LLVMValueRef space = LLVMBuildSelect(builder, build_nvvm(builder, "isspacep.shared", &pointer, 1),
                                         const_i32(SPACE_LOCAL), const_i32(SPACE_GLOBAL), "");
    return LLVMBuildSelect(builder, build_nvvm(builder, "isspacep.local", &pointer, 1), const_i32(SPACE_PRIVATE), space,
                           "");
}

static void align_pixels(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (address_of(instruction) && space_of(address_of(instruction)) == SPACE_GLOBAL)
            LLVMSetAlignment(instruction, (unsigned)accessed_bytes(instruction));
}

void settle_machine_facts(LLVMModuleRef module)
{
    answer_with_constant(module, "__clarion_has_fma", 1);
    drop_maths_primitives(module);
    value_list queries = calls_to(module, "__clarion_address_space");
    FOR_EACH (call, queries) {
        LLVMBuilderRef builder = builder_before(*call);
        replace_instruction(*call, classify_address(builder, LLVMGetOperand(*call, 0)));
        LLVMDisposeBuilder(builder);
    }
    FOR_EACH_FUNCTION (function, module)
        if (!strcmp(name_of(function), "__image_fetch") || !strcmp(name_of(function), "__image_store"))
            align_pixels(function);
}

static LLVMValueRef build_shuffle(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef value, LLVMValueRef lane)
{
    if (LLVMTypeOf(value) == LLVMInt32Type())
        return build_nvvm(builder, "shfl.sync.idx.i32", (LLVMValueRef[]){mask, value, lane, const_i32(LAST_LANE)}, 4);
    LLVMValueRef halves = LLVMBuildBitCast(builder, value, LLVMVectorType(LLVMInt32Type(), 2), "");
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef half = LLVMBuildExtractElement(builder, halves, const_i32(i), "");
        halves = LLVMBuildInsertElement(builder, halves, build_shuffle(builder, mask, half, lane), const_i32(i), "");
    }
    return LLVMBuildBitCast(builder, halves, LLVMTypeOf(value), "");
}

/* Only a shuffle may be reached by some of a sub-group, so only it must ask who is there. */
void lower_warp_primitives(const struct item *item)
{
    if (!uses_sub_groups(item))
        return;
    const struct divergence *divergence = analyse_across_group(item->function);
    LLVMValueRef all = LLVMConstAllOnes(LLVMInt32Type());
    value_list instructions = instructions_of(item->function);
    FOR_EACH (call, instructions) {
        if (!calls(*call, "__clarion_"))
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        LLVMValueRef first = LLVMGetOperand(*call, 0);
        if (calls(*call, "__clarion_shuffle_")) {
            const struct block *block = block_holding(divergence->cfg, *call);
            bool all_are_here = block && flow_of(divergence, block)->mask_owner == divergence->cfg->order.items[0];
            LLVMValueRef mask = all_are_here ? all : build_nvvm(builder, "activemask", NULL, 0);
            replace_instruction(*call, build_shuffle(builder, mask, first, LLVMGetOperand(*call, 1)));
        } else if (calls(*call, "__clarion_ballot")) {
            LLVMValueRef arguments[] = {all, LLVMBuildIsNotNull(builder, first, "")};
            replace_instruction(*call, build_nvvm(builder, "vote.ballot.sync", arguments, 2));
        } else if (calls(*call, "__clarion_sub_group_barrier")) {
            build_nvvm(builder, "bar.warp.sync", &all, 1);
            LLVMInstructionEraseFromParent(*call);
        }
        LLVMDisposeBuilder(builder);
    }
}

void lower_barriers(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        if (!is_barrier(*call))
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        build_nvvm(builder, "barrier.cta.sync.aligned.all", (LLVMValueRef[]){const_i32(0)}, 1);
        LLVMInstructionEraseFromParent(*call);
        LLVMDisposeBuilder(builder);
    }
}

static void build_fence(LLVMBuilderRef builder, LLVMAtomicOrdering order, bool within_group)
{
    const char *text =
        arena_format("fence.%s.%s;", order == LLVMAtomicOrderingSequentiallyConsistent ? "sc" : "acq_rel",
                     within_group ? "cta" : "gpu");
    build_assembly(builder, text, "~{memory}", LLVMFunctionType(LLVMVoidType(), NULL, 0, false), NULL);
}

static void relax_between_fences(LLVMBuilderRef builder, LLVMValueRef access)
{
    bool exchanges = LLVMIsAAtomicCmpXchgInst(access), is_local = space_reached_by(address_of(access)) == SPACE_LOCAL;
    LLVMAtomicOrdering order = exchanges ? LLVMGetCmpXchgSuccessOrdering(access) : LLVMGetOrdering(access);
    if (order > LLVMAtomicOrderingAcquire)
        build_fence(builder, order, is_local);
    position_after(builder, access);
    if (order >= LLVMAtomicOrderingAcquire && order != LLVMAtomicOrderingRelease && !LLVMIsAStoreInst(access))
        build_fence(builder, LLVMAtomicOrderingAcquire, is_local);
    /* To the GPU, a volatile load or store is a relaxed atomic one. */
    if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) {
        LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
        LLVMSetVolatile(access, true);
        return;
    }
    if (exchanges) {
        LLVMSetCmpXchgSuccessOrdering(access, LLVMAtomicOrderingMonotonic);
        LLVMSetCmpXchgFailureOrdering(access, LLVMAtomicOrderingMonotonic);
    } else {
        LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
    }
    LLVMSetAtomicSyncScopeID(access, LLVMGetSyncScopeID(LLVMGetGlobalContext(), "device", strlen("device")));
}

void lower_atomics(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (!LLVMIsAFenceInst(*instruction) && !is_atomic(*instruction))
            continue;
        LLVMBuilderRef builder = builder_before(*instruction);
        if (LLVMIsAFenceInst(*instruction)) {
            build_fence(builder, LLVMGetOrdering(*instruction), false);
            LLVMInstructionEraseFromParent(*instruction);
        } else {
            relax_between_fences(builder, *instruction);
        }
        LLVMDisposeBuilder(builder);
    }
}

/* div.full is within 2 ulp over the whole range, and OpenCL allows 2.5. */
void lower_divisions(LLVMValueRef function)
{
    LLVMTypeRef floats[] = {LLVMFloatType(), LLVMFloatType()}, type = LLVMFunctionType(floats[0], floats, 2, false);
    value_list instructions = instructions_of(function);
    FOR_EACH (division, instructions) {
        if (LLVMGetInstructionOpcode(*division) != LLVMFDiv || LLVMTypeOf(*division) != LLVMFloatType() ||
            !get_metadata(*division, "fpmath"))
            continue;
        LLVMBuilderRef builder = builder_before(*division);
        LLVMValueRef operands[] = {LLVMGetOperand(*division, 0), LLVMGetOperand(*division, 1)};
        replace_instruction(*division, build_assembly(builder, "div.full.f32 $0, $1, $2;", "=f,f,f", type, operands));
        LLVMDisposeBuilder(builder);
    }
}
