#include "compiler/vectorize/retries.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/cfg.h"
#include "compiler/passes/outline.h"

enum { MAX_SIZE = 48 };

static const char mark[] = "clarion-retry";

bool is_outlined_retry(LLVMValueRef function)
{
    return LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, mark, sizeof mark - 1);
}

/* Anything else could involve the other lanes, or private memory that is laid out for them all. */
static bool may_run_alone(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return calls(instruction, "llvm.") && !is_hint(instruction);
    enum address_space space = address_of(instruction) ? space_reached_by(address_of(instruction)) : SPACE_GLOBAL;
    return space != SPACE_PRIVATE && space != SPACE_GENERIC;
}

static bool is_short_and_may_run_alone(const struct cfg *cfg, const struct loop *loop)
{
    unsigned size = 0;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        if (block->loop != loop || !block->ref)
            return false;
        FOR_EACH_INSTRUCTION (instruction, block->ref)
            if (!may_run_alone(instruction) || ++size > MAX_SIZE)
                return false;
    }
    return true;
}

static unsigned count_exits(const struct cfg *cfg, const struct loop *loop)
{
    unsigned count = 0;
    for (unsigned i = loop->header->index; i < loop->end->index; i++)
        FOR_EACH (to, cfg->order.items[i]->successors)
            count += !loop_contains(loop, *to);
    return count;
}

static bool is_retry(const struct cfg *cfg, const struct loop *loop, LLVMValueRef pointer)
{
    bool moves = LLVMIsAInstruction(pointer) && loop_contains(loop, block_holding(cfg, pointer));
    return !moves && is_short_and_may_run_alone(cfg, loop) && count_exits(cfg, loop) == 1;
}

static bool outline_retry(LLVMValueRef exchange)
{
    const struct cfg *cfg = build_cfg(function_of(exchange));
    const struct block *block = block_holding(cfg, exchange);
    if (!block || !block->loop || !is_retry(cfg, block->loop, address_of(exchange)) ||
        !outline_branch(back_branch_of(block->loop)))
        return false;
    LLVMAddTargetDependentFunctionAttr(function_of(exchange), mark, "");
    return true;
}

bool outline_retries(LLVMModuleRef module)
{
    value_list exchanges = {0};
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (LLVMIsAAtomicCmpXchgInst(instruction))
                PUSH(exchanges, instruction);
    bool found = false;
    FOR_EACH (exchange, exchanges)
        found |= !is_outlined_retry(function_of(*exchange)) && outline_retry(*exchange);
    return found;
}
