#include "compiler/profile/counts.h"

#include "abi/observer.h"
#include "compiler/analysis/access.h"
#include "compiler/profile/data_dependence.h"
#include "compiler/support/map.h"

/* Zero is PACKET_FINISHED too. */
static void return_unless(LLVMBuilderRef builder, LLVMValueRef verdict, LLVMValueRef before)
{
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function_of(before)));
    split_before(builder, before);
    LLVMBasicBlockRef refused = append_block(builder, "refused");
    build_likely_branch(builder, LLVMBuildIsNotNull(builder, verdict, ""), LLVMGetInstructionParent(before), refused);
    LLVMPositionBuilderAtEnd(builder, refused);
    if (type == LLVMVoidType())
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, LLVMConstNull(type));
}

/* Returns the driver's answer, and leaves the builder before the instruction, where that is not zero. */
static LLVMValueRef ask_driver(LLVMBuilderRef builder, LLVMValueRef before, const char *name, LLVMValueRef first,
                               LLVMValueRef second)
{
    LLVMTypeRef types[] = {LLVMInt64Type(), LLVMInt64Type()};
    LLVMValueRef function = declare_function(module_of(before), name, LLVMFunctionType(*types, types, 2, false));
    LLVMPositionBuilderBefore(builder, before);
    LLVMValueRef answer = build_call(builder, function, (LLVMValueRef[]){first, second}, 2);
    return_unless(builder, answer, before);
    LLVMPositionBuilderBefore(builder, before);
    return answer;
}

static void give_up(LLVMBuilderRef builder, LLVMValueRef before, enum counting_outcome reason)
{
    ask_driver(builder, before, "clarion_count_give_up", const_i64(reason), const_i64(0));
}

static void redirect(const struct item *item, LLVMBuilderRef builder, LLVMValueRef access, unsigned operand,
                     LLVMValueRef bytes, bool writes)
{
    LLVMValueRef pointer = LLVMGetOperand(access, operand);
    enum address_space space = space_reached_by(pointer);
    /* On a CPU, a cast can make a private pointer to anything. */
    bool is_private = space == SPACE_PRIVATE && (!writes || LLVMIsAAllocaInst(origin_of(pointer)));
    if (is_private || space == SPACE_LOCAL || points_to_settings(item, pointer))
        return;
    LLVMPositionBuilderBefore(builder, access);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, LLVMInt64Type(), "");
    address = ask_driver(builder, access, writes ? "clarion_count_write" : "clarion_count_read", address,
                         LLVMBuildZExt(builder, bytes, LLVMInt64Type(), ""));
    LLVMSetOperand(access, operand, LLVMBuildIntToPtr(builder, address, LLVMTypeOf(pointer), ""));
}

static void count_access(const struct item *item, LLVMBuilderRef builder, LLVMValueRef access)
{
    LLVMValueRef bytes = const_i64(accessed_bytes(access)), pointer = address_of(access);
    if (LLVMIsAStoreInst(access)) {
        redirect(item, builder, access, 1, bytes, true);
        return;
    }
    redirect(item, builder, access, 0, bytes, false);
    if (!LLVMIsALoadInst(access)) {
        LLVMSetOperand(access, 0, pointer);
        redirect(item, builder, access, 0, bytes, true);
    }
}

/* Whether it may change, in a way that cannot be redirected, anything but the work-item's own variables. */
static bool escapes_rehearsal(LLVMValueRef call)
{
    if (is_assembly(call))
        return LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &(size_t){0})[0] != '\0';
    if (callee_of(call) && !LLVMIsDeclaration(callee_of(call)))
        return false;
    if (is_hint(call) || calls(call, "llvm.prefetch") || calls(call, "sched_yield") ||
        calls(call, "clarion_read_clock"))
        return false;
    if (!callee_of(call) || calls(call, "clarion_"))
        return true;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (LLVMGetTypeKind(element_type(LLVMTypeOf(argument))) == LLVMPointerTypeKind &&
            !LLVMIsAAllocaInst(origin_of(argument)))
            return has_side_effects(call);
    }
    return false;
}

static void count_instruction(const struct item *item, LLVMBuilderRef builder, LLVMValueRef instruction)
{
    if (address_of(instruction)) {
        count_access(item, builder, instruction);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        if (!LLVMIsAMemSetInst(instruction))
            redirect(item, builder, instruction, 1, LLVMGetOperand(instruction, 2), false);
        redirect(item, builder, instruction, 0, LLVMGetOperand(instruction, 2), true);
    } else if (LLVMIsACallInst(instruction) && escapes_rehearsal(instruction)) {
        give_up(builder, instruction, COUNTING_HAS_EFFECTS);
    } else if (callee_of(instruction) && !calls(instruction, "llvm.")) {
        /* The callee, or another work-item, may have stopped and left no valid result. */
        ask_driver(builder, LLVMGetNextInstruction(instruction), "clarion_count_operations", const_i64(0),
                   const_i64(0));
    }
}

static unsigned operations_in(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned elements = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv: return elements;
    default:
        if (calls(instruction, "llvm.fma.") || calls(instruction, "llvm.fmuladd."))
            return 2 * elements;
        return calls(instruction, "llvm.sqrt.") ? elements : 0;
    }
}

/* Every cycle has a branch to a block that was seen before, so any loop can be stopped. */
static void count_operations(LLVMBuilderRef builder, LLVMValueRef function)
{
    struct tally {
        LLVMValueRef end;
        uint64_t singles, doubles;
    };
    ARRAY(struct tally) tallies = {0};
    struct map seen = {0};
    FOR_EACH_BLOCK (block, function) {
        struct tally tally = {LLVMGetBasicBlockTerminator(block), 0, 0};
        FOR_EACH_INSTRUCTION (instruction, block)
            *(element_type(LLVMTypeOf(instruction)) == LLVMDoubleType() ? &tally.doubles : &tally.singles) +=
                operations_in(instruction);
        set_add(&seen, block);
        bool goes_back = false;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(tally.end); i++)
            goes_back |= map_get(&seen, LLVMGetSuccessor(tally.end, i)) != NULL;
        if (tally.singles || tally.doubles || goes_back)
            PUSH(tallies, tally);
    }
    FOR_EACH (tally, tallies)
        ask_driver(builder, tally->end, "clarion_count_operations", const_i64(tally->singles),
                   const_i64(tally->doubles));
}

/* The optimiser has found that some functions touch no memory, and would drop or merge their calls. */
static void forget_effects(LLVMValueRef function)
{
    remove_attribute(function, WHOLE_FUNCTION, "memory");
    remove_attribute(function, WHOLE_FUNCTION, "speculatable");
    value_list calls = users_of(function);
    FOR_EACH (call, calls)
        if (LLVMIsACallInst(*call))
            remove_attribute(*call, WHOLE_FUNCTION, "memory");
}

void add_counts(const struct item *item)
{
    if (!item->variant->count)
        return;
    value_list steered = item->variant->lacks_data ? find_steering_by_data(item) : (value_list){0}, instructions = {0};
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_FUNCTION (function, item->kernel->module) {
        if (LLVMIsDeclaration(function))
            continue;
        forget_effects(function);
        /* The driver copies memory that a write is about to change. */
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            if (LLVMGetParam(function, i) != LLVMGetParam(item->function, ITEM_ARGUMENTS))
                remove_attribute(function, i + 1, "noalias");
        gather_variables(function);
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            PUSH(instructions, instruction);
        count_operations(builder, function);
    }
    FOR_EACH (instruction, steered)
        give_up(builder, *instruction, COUNTING_NEEDS_DATA);
    FOR_EACH (instruction, instructions)
        count_instruction(item, builder, *instruction);
    LLVMDisposeBuilder(builder);
}
