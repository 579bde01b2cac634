#include "compiler/analysis/parallelism.h"

#include "compiler/analysis/access.h"
#include "util/numbers.h"

/* In units of a simple integer operation. */
enum { FLOAT_LATENCY = 3 };

/* How many registers the instruction computes. */
static uint64_t registers_computed(LLVMValueRef instruction, uint64_t register_bytes)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || address_of(instruction) || LLVMIsAPHINode(instruction) ||
        LLVMIsABitCastInst(instruction))
        return 0;
    return divide_up(size_of(module_of(instruction), type), register_bytes);
}

double parallelism_in_loops(const struct cfg *cfg, uint64_t register_bytes)
{
    double operations = 0, chains = 0;
    FOR_EACH (block, cfg->order) {
        if (!(*block)->ref || !(*block)->loop)
            continue;
        struct map depths = {0};
        uintptr_t longest = 0;
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            uint64_t registers = registers_computed(instruction, register_bytes);
            uintptr_t depth = 0;
            for (unsigned i = 0; !LLVMIsAPHINode(instruction) && i < operand_count(instruction); i++)
                depth = max_size(depth, (uintptr_t)map_get(&depths, LLVMGetOperand(instruction, i)));
            if (registers)
                depth += LLVMCanValueUseFastMathFlags(instruction) ? FLOAT_LATENCY : 1;
            map_put(&depths, instruction, (void *)depth);
            longest = max_size(longest, depth);
            operations += block_weight(*block) * (double)registers;
        }
        chains += block_weight(*block) * (double)longest;
    }
    return chains > 0 ? operations / chains : 0;
}
