#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"

enum { REGISTER_ARRAY_BYTES = 1024, SHORT_LOOP_SIZE = 24, SHORT_UNROLLING = 4, LONG_UNROLLING = 32 };

static bool indexes_small_array(LLVMValueRef instruction)
{
    if (!LLVMIsAGetElementPtrInst(instruction) || !offset_of(instruction).terms.count)
        return false;
    LLVMValueRef array = LLVMIsAAllocaInst(origin_of(instruction));
    return array && lane_stride(array) <= REGISTER_ARRAY_BYTES;
}

/* Marks each loop whose own variables the index is computed from. */
static void unroll_sources(const struct cfg *cfg, LLVMValueRef index, struct map *seen)
{
    if (!LLVMIsAInstruction(index) || address_of(index) || !set_add(seen, index))
        return;
    const struct block *block = block_holding(cfg, index);
    LLVMValueRef branch = LLVMIsAPHINode(index) && block && is_header(block) ? free_back_branch(block->loop) : NULL;
    if (branch)
        set_loop_property(branch, "llvm.loop.unroll.full", NULL);
    for (unsigned i = 0; i < operand_count(index); i++)
        unroll_sources(cfg, LLVMGetOperand(index, i), seen);
}

void unroll_around_arrays(LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    struct map seen = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (indexes_small_array(instruction))
            unroll_sources(cfg, instruction, &seen);
}

static bool is_short_and_only_loads(LLVMBasicBlockRef block)
{
    unsigned size = 0, loads = 0;
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (has_side_effects(instruction))
            return false;
        size++;
        loads += LLVMIsALoadInst(instruction) && space_reached_by(address_of(instruction)) == SPACE_GLOBAL;
    }
    return loads && size <= SHORT_LOOP_SIZE;
}

void unroll_loading_loops(LLVMValueRef function, enum range_scale scale)
{
    const struct cfg *cfg = build_cfg(function);
    FOR_EACH (block, cfg->order) {
        LLVMValueRef branch = is_whole_loop(*block) ? free_back_branch((*block)->loop) : NULL;
        if (branch && is_short_and_only_loads((*block)->ref))
            set_loop_property(branch, "llvm.loop.unroll.count",
                              const_i32(leaves_gpu_idle(scale) ? LONG_UNROLLING : SHORT_UNROLLING));
    }
}
