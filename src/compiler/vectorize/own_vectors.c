#include "compiler/vectorize/own_vectors.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pressure.h"
#include "compiler/passes/maths_primitives.h"

enum { SMALLEST_REGISTER_BYTES = 16, SHUFFLES_TO_TRANSPOSE = 3, SHORT_ITEM_INSTRUCTIONS = 48 };

static uint64_t bytes_handled(LLVMValueRef instruction)
{
    if (address_of(instruction))
        return accessed_bytes(instruction);
    return LLVMTypeIsSized(LLVMTypeOf(instruction)) ? size_of(module_of(instruction), LLVMTypeOf(instruction)) : 0;
}

bool has_own_vectors(const struct item *item)
{
    if (uses_sub_groups(item) || item->variant->width)
        return false;
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (bytes_handled(instruction) >= SMALLEST_REGISTER_BYTES)
                return true;
    return false;
}

static bool mostly_fills_registers(LLVMModuleRef module, uint64_t register_bytes)
{
    unsigned operations = 0, wide_operations = 0;
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            if (LLVMIsABinaryOperator(instruction) || (calls(instruction, "llvm.") && LLVMGetFirstUse(instruction))) {
                operations++;
                wide_operations += bytes_handled(instruction) >= register_bytes;
            }
        }
    }
    return 3 * wide_operations > operations;
}

static bool has_calls(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (callee_of(instruction) && !LLVMIsDeclaration(callee_of(instruction)) && !is_rare_call(instruction))
            return true;
    return false;
}

/* For each register. Narrower elements must each be cut out of a word too. */
static unsigned shuffles_to_transpose(LLVMValueRef access)
{
    uint64_t element = size_of(module_of(access), element_type(accessed_type(access)));
    return SHUFFLES_TO_TRANSPOSE + (element < sizeof(float) ? 2 * (unsigned)(sizeof(float) / element) : 0);
}

/* Counts machine instructions for one work-item, both ways. The processor overlaps short work-items by itself, but
 * longer ones need widening to hide their latency. */
static bool transposing_costs_more(const struct divergence *divergence, uint64_t register_bytes)
{
    double whole = 0, widened = 0;
    FOR_EACH (block, divergence->cfg->order) {
        if ((*block)->loop)
            return false;
        if (!(*block)->ref)
            continue;
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            uint64_t bytes = bytes_handled(instruction);
            if (shape_of(divergence, instruction).kind != SHAPE_VARYING || !bytes)
                continue;
            whole += (double)align_up(bytes, register_bytes) / (double)register_bytes;
            if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction) ||
                LLVMIsAShuffleVectorInst(instruction))
                continue;
            bool is_transposed = address_of(instruction) && bytes >= SMALLEST_REGISTER_BYTES;
            widened +=
                (double)bytes / (double)register_bytes * (is_transposed ? 1 + shuffles_to_transpose(instruction) : 1);
        }
    }
    return whole < widened && whole <= SHORT_ITEM_INSTRUCTIONS;
}

const char *reason_to_keep_own_vectors(const struct item *item, struct registers registers)
{
    uint64_t register_bytes = registers.lanes * sizeof(float);
    struct divergence *divergence = analyse_along(item, 0, registers.lanes, false);
    bool is_huge = has_calls(item->function);
    /* Widening also hides latency, which is worth some spilling; more where work-items could not run in step instead.
     */
    unsigned affordable = (item->has_barriers ? 5 : 3) * registers.count / 2;
    if (mostly_fills_registers(item->kernel->module, register_bytes) &&
        (is_huge || live_registers(divergence) > affordable))
        return "its own vector types already fill the registers";
    if (!is_huge && !item->has_barriers && transposing_costs_more(divergence, register_bytes))
        return "it does too little to its own vectors to pay for taking them apart";
    return NULL;
}
