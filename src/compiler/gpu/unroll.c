#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/foresight.h"
#include "util/numbers.h"

#include <stdlib.h>

enum { REGISTER_ARRAY_BYTES = 800 }; /* of a thread's 255 registers */
enum { SHORT_LOOP_SIZE = 24, SHORT_UNROLLING = 4, LONG_UNROLLING = 32 };
enum { LONG_LOOP_END = 128, LONG_LOOP_UNROLLING = 8, UNROLLED_SIZE = 400 };

static bool indexes_small_array(LLVMValueRef instruction)
{
    if (!LLVMIsAGetElementPtrInst(instruction) || !offset_of(instruction).terms.count)
        return false;
    LLVMValueRef array = LLVMIsAAllocaInst(origin_of(instruction));
    return array && lane_stride(array) <= REGISTER_ARRAY_BYTES;
}

/* As the orders of a hash's rounds are. */
static bool reads_programs_table(LLVMValueRef access)
{
    LLVMValueRef table = LLVMIsAGlobalVariable(origin_of(address_of(access)));
    return table && LLVMIsGlobalConstant(table);
}

/* Marks each loop whose own variables the index is computed from. */
static void unroll_sources(const struct cfg *cfg, LLVMValueRef index, struct map *seen)
{
    if (!LLVMIsAInstruction(index) || (address_of(index) && !reads_programs_table(index)) || !set_add(seen, index))
        return;
    const struct block *block = block_holding(cfg, index);
    LLVMValueRef branch = LLVMIsAPHINode(index) && block && is_header(block) ? free_back_branch(block->loop) : NULL;
    if (branch)
        set_loop_property(branch, "llvm.loop.unroll.full", NULL);
    for (unsigned i = 0; i < operand_count(index); i++)
        unroll_sources(cfg, LLVMGetOperand(index, i), seen);
}

static uint64_t bytes_of_small_arrays(LLVMValueRef function)
{
    uint64_t total = 0;
    FOR_EACH_INSTRUCTION_IN (array, function)
        total += LLVMIsAAllocaInst(array) && lane_stride(array) <= REGISTER_ARRAY_BYTES ? lane_stride(array) : 0;
    return total;
}

void unroll_around_arrays(LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    struct map seen = {0};
    if (bytes_of_small_arrays(function) > REGISTER_ARRAY_BYTES)
        return;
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

/* LLVM cannot count the rounds then. It would keep each one's test, and no load could move past those. */
static bool may_step_over_its_end(const struct cfg *cfg, const struct loop *loop, LLVMValueRef branch)
{
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    FOR_EACH_INSTRUCTION (counter, loop->header->ref) {
        LLVMValueRef next = test && LLVMIsAPHINode(counter) ? advance_of(cfg, loop, counter) : NULL;
        if (!next || LLVMGetInstructionOpcode(next) != LLVMAdd ||
            (next != LLVMGetOperand(test, 0) && next != LLVMGetOperand(test, 1)))
            continue;
        LLVMValueRef step = LLVMIsAConstantInt(LLVMGetOperand(next, 1));
        return !step || (!LLVMGetNSW(next) && !LLVMGetNUW(next) && llabs(LLVMConstIntGetSExtValue(step)) != 1);
    }
    return false;
}

/* LLVM would choose any divisor of the count, and with an odd one the loads of its rounds could not be joined. */
static unsigned rounds_for_long_loop(LLVMBasicBlockRef block, LLVMValueRef branch)
{
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    LLVMValueRef end = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
    unsigned size = 0, loads = 0;
    FOR_EACH_INSTRUCTION (instruction, block) {
        size += !LLVMIsAPHINode(instruction);
        loads += LLVMIsALoadInst(instruction) != NULL;
        if (has_side_effects(instruction))
            return 0;
    }
    if (!end || !loads || LLVMGetIntTypeWidth(LLVMTypeOf(end)) > 64 || LLVMConstIntGetSExtValue(end) < LONG_LOOP_END)
        return 0;
    return (unsigned)power_of_two_below(smaller(LONG_LOOP_UNROLLING, UNROLLED_SIZE / size));
}

static bool loads_global_memory(const struct cfg *cfg, const struct loop *loop)
{
    for (unsigned i = loop->header->index; i < loop->header->subtree_end; i++)
        if (cfg->order.items[i]->ref)
            FOR_EACH_INSTRUCTION (instruction, cfg->order.items[i]->ref)
                if (LLVMIsALoadInst(instruction) && space_reached_by(address_of(instruction)) == SPACE_GLOBAL)
                    return true;
    return false;
}

void choose_unrolling(LLVMValueRef function, enum range_scale scale)
{
    const struct cfg *cfg = build_cfg(function);
    FOR_EACH (block, cfg->order) {
        const struct loop *loop = (*block)->loop;
        LLVMValueRef branch = is_header(*block) ? free_back_branch(loop) : NULL;
        if (!branch)
            continue;
        /* With branches and no latency to hide, it would gain little, and a short run would pay for the remainder. */
        if (!is_whole_loop(*block) && !loads_global_memory(cfg, loop))
            set_loop_property(branch, "llvm.loop.unroll.runtime.disable", NULL);
        if (!is_whole_loop(*block) || may_step_over_its_end(cfg, loop, branch))
            continue;
        unsigned count = rounds_for_long_loop((*block)->ref, branch);
        if (is_short_and_only_loads((*block)->ref))
            count = leaves_gpu_idle(scale) ? LONG_UNROLLING : SHORT_UNROLLING;
        if (count > 1)
            set_loop_property(branch, "llvm.loop.unroll.count", const_i32(count));
    }
}
