#include "compiler/vectorize/own_vectors.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pressure.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/internals.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/streamed_stores.h"
#include "compiler/vectorize/widener.h"
#include "util/numbers.h"

#include <llvm-c/Support.h>
#include <math.h>

enum {
    SMALLEST_REGISTER_BYTES = 16,
    INSTRUCTIONS_TO_DIVIDE = 8,
    SHUFFLES_TO_TRANSPOSE = 3,
    SHORT_ITEM_INSTRUCTIONS = 48,
    MOST_JOINED = 1500
};

static const double clear_gain = 0.9;

static uint64_t bytes_handled(LLVMValueRef instruction)
{
    if (address_of(instruction))
        return accessed_bytes(instruction);
    return LLVMTypeIsSized(LLVMTypeOf(instruction)) ? size_of(module_of(instruction), LLVMTypeOf(instruction)) : 0;
}

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

bool has_own_vectors(const struct item *item)
{
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (is_vector(address_of(instruction) ? accessed_type(instruction) : LLVMTypeOf(instruction)))
                return !uses_sub_groups(item);
    return false;
}

bool mostly_moves_components(const struct item *item)
{
    int balance = 0;
    FOR_EACH_INSTRUCTION_IN (instruction, item->function) {
        if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction))
            balance++;
        else if (is_vector(LLVMTypeOf(instruction)) && !LLVMIsAShuffleVectorInst(instruction))
            balance -= 2;
    }
    return balance > 0;
}

static bool has_long_vectors(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (bytes_handled(instruction) >= SMALLEST_REGISTER_BYTES)
                return true;
    return false;
}

static bool suits_packing(LLVMTypeRef type)
{
    return is_vector(type) && LLVMGetVectorSize(type) > 1 && is_power_of_two(LLVMGetVectorSize(type)) &&
           LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMPointerTypeKind;
}

bool can_pack(LLVMValueRef instruction)
{
    if (!LLVMIsAInstruction(instruction) || !suits_packing(LLVMTypeOf(instruction)))
        return false;
    LLVMTypeRef source = LLVMIsAPHINode(instruction) ? NULL : LLVMTypeOf(LLVMGetOperand(instruction, 0));
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMSelect: return true;
    case LLVMInsertElement: return LLVMIsAConstantInt(LLVMGetOperand(instruction, 2));
    case LLVMBitCast: return !is_vector(source) || suits_packing(source);
    case LLVMCall: return has_vector_form(instruction);
    case LLVMLoad:
    case LLVMExtractValue: return false;
    default: return suits_packing(source) && !is_integer_division(instruction);
    }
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

/* Machine instructions for one work-item. */
struct costs {
    double whole, apart, packed;
    bool has_loop;
};

static void add_costs(struct costs *costs, LLVMValueRef instruction, double weight, uint64_t register_bytes)
{
    uint64_t bytes = bytes_handled(instruction);
    LLVMTypeRef type = address_of(instruction) ? accessed_type(instruction) : LLVMTypeOf(instruction);
    if (element_type(type) == LLVMInt1Type() && LLVMIsACmpInst(instruction))
        bytes = size_of(module_of(instruction), LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    double each = weight * (double)bytes / (double)register_bytes;
    costs->whole += weight * (double)divide_up(bytes, register_bytes);
    if (is_vector(type) && is_integer_division(instruction) && !LLVMIsConstant(LLVMGetOperand(instruction, 1)))
        costs->whole += weight * LLVMGetVectorSize(type) * INSTRUCTIONS_TO_DIVIDE; /* Only packets divide as reals. */
    if (LLVMIsAExtractElementInst(instruction)) {
        costs->packed += weight * (double)size_of(module_of(instruction), LLVMTypeOf(LLVMGetOperand(instruction, 0))) /
                         (double)register_bytes;
    } else if (LLVMIsAInsertElementInst(instruction) || LLVMIsAShuffleVectorInst(instruction)) {
        costs->packed += can_pack(instruction) ? each : SHUFFLES_TO_TRANSPOSE * each;
    } else if (!is_vector(type)) {
        costs->apart += each;
        costs->packed += each;
    } else if (address_of(instruction)) {
        bool is_private = space_reached_by(address_of(instruction)) == SPACE_PRIVATE; /* where components lie apart */
        *(is_private || !suits_packing(type) ? &costs->packed : &costs->apart) +=
            each * shuffles_to_transpose(instruction);
        costs->apart += each * (suits_packing(type) || is_private ? 1 : 1 + shuffles_to_transpose(instruction));
        costs->packed += each;
    } else if (!LLVMIsAPHINode(instruction)) {
        bool is_narrow =
            size_of(module_of(instruction), element_type(type)) < sizeof(float); /* and wastes part of a register */
        costs->apart += is_narrow ? 2 * each : each;
        costs->packed += can_pack(instruction) ? each : each * (1 + 2 * SHUFFLES_TO_TRANSPOSE);
    }
}

static struct costs costs_of(const struct divergence *divergence, uint64_t register_bytes)
{
    struct costs costs = {0};
    FOR_EACH (block, divergence->cfg->order) {
        costs.has_loop |= (*block)->loop != NULL;
        if (!(*block)->ref)
            continue;
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            if (shape_of(divergence, instruction).kind != SHAPE_VARYING || !bytes_handled(instruction))
                continue;
            add_costs(&costs, instruction, block_weight(*block), register_bytes);
            if (LLVMIsAPHINode(instruction) && can_pack(instruction) && flow_of(divergence, *block)->is_rejoined)
                costs.packed += 2 * block_weight(*block) * (double)bytes_handled(instruction) / (double)register_bytes;
        }
    }
    return costs;
}

static struct divergence *analyse_lanes(const struct item *item, struct registers registers)
{
    return analyse_along(item, choose_lane_dimension(item, registers.lanes), registers.lanes, false);
}

static bool takes_vectors_apart(LLVMValueRef function)
{
    unsigned count = 0;
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        count += LLVMIsAExtractElementInst(instruction) && LLVMIsALoadInst(LLVMGetOperand(instruction, 0));
    return count >= 2;
}

/* Sums across components would become reductions, which cannot be widened. */
static void run_llvm_joiner(LLVMValueRef function, LLVMTargetMachineRef machine)
{
    static const char *const narrow[] = {"clarion-cc", "-slp-max-vf=4", "-slp-vectorize-hor=false"};
    static const char *const usual[] = {"clarion-cc", "-slp-max-vf=0", "-slp-vectorize-hor=true"};
    LLVMParseCommandLineOptions(COUNT_OF(narrow), narrow, NULL);
    run_passes_on_function(function, machine,
                           "slp-vectorizer," COMBINE ","
                           "loop-simplify,lcssa");
    LLVMParseCommandLineOptions(COUNT_OF(usual), usual, NULL);
}

/* LLVM may also have made what no kernel has: vectors of pointers, and calls that mask or gather. */
static bool has_only_plain_vectors(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        LLVMTypeRef type = LLVMTypeOf(instruction);
        if ((is_vector(type) && LLVMGetTypeKind(element_type(type)) == LLVMPointerTypeKind) ||
            calls(instruction, "llvm.masked.") || calls(instruction, "llvm.vector.") ||
            calls(instruction, "llvm.experimental."))
            return false;
    }
    return true;
}

void join_components(struct item *item, LLVMTargetMachineRef machine, struct registers registers)
{
    if (count_instructions(item->function) > MOST_JOINED || has_calls(item->function) ||
        !takes_vectors_apart(item->function))
        return;
    uint64_t register_bytes = registers.lanes * sizeof(float);
    struct costs before = costs_of(analyse_lanes(item, registers), register_bytes);
    LLVMValueRef original = item->function;
    item->function = clone_function(original);
    run_llvm_joiner(item->function, machine);
    bool gains =
        has_only_plain_vectors(item->function) && costs_of(analyse_lanes(item, registers), register_bytes).packed <
                                                      clear_gain * fmin(before.apart, before.packed);
    LLVMValueRef kept = gains ? item->function : original;
    LLVMDeleteFunction(gains ? original : item->function);
    item->function = kept;
    if (gains)
        add_note("statements on single components are joined");
}

static bool has_stream(const struct item *item, const struct divergence *divergence)
{
    FOR_EACH_INSTRUCTION_IN (instruction, item->function)
        if (may_stream(item, instruction) && pattern_of(divergence, instruction) == PATTERN_CONTIGUOUS)
            return true;
    return false;
}

void lay_out_own_vectors(struct item *item, struct registers registers)
{
    const struct variant *variant = item->variant;
    uint64_t register_bytes = registers.lanes * sizeof(float);
    struct divergence *divergence = analyse_lanes(item, registers);
    struct costs costs = costs_of(divergence, register_bytes);
    bool is_huge = has_calls(item->function);
    /* Widening also hides latency, which is worth some spilling; more where work-items could not run in step instead.
     */
    unsigned affordable = (item->has_barriers ? 5 : 3) * registers.count / 2;
    if (!variant->width && mostly_fills_registers(item->kernel->module, register_bytes) &&
        (is_huge || live_registers(divergence) > affordable)) {
        item->reason_not_to_widen = "its own vector types already fill the registers";
        return;
    }
    item->packs_vectors =
        (variant->width && variant->width < registers.lanes) || (!is_huge && costs.packed < clear_gain * costs.apart);
    /* The processor overlaps short work-items by itself, but longer ones need widening to hide their latency. */
    if (!variant->width && !is_huge && !item->has_barriers && !costs.has_loop && !has_stream(item, divergence) &&
        costs.whole <= SHORT_ITEM_INSTRUCTIONS && costs.whole < (item->packs_vectors ? costs.packed : costs.apart) &&
        has_long_vectors(item->kernel->module))
        item->reason_not_to_widen = "it does too little to its own vectors to pay for taking them apart";
    else if (item->packs_vectors)
        add_note("several work-items' vectors share a register");
}
