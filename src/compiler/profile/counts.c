#include "compiler/profile/counts.h"

#include "compiler/analysis/access.h"

static LLVMValueRef build_count(LLVMBuilderRef builder, LLVMModuleRef module, const char *name, LLVMTypeRef result,
                                LLVMValueRef first, LLVMValueRef second)
{
    LLVMTypeRef types[] = {LLVMInt64Type(), LLVMInt64Type()};
    LLVMValueRef function = declare_function(module, name, LLVMFunctionType(result, types, 2, false));
    return build_call(builder, function, (LLVMValueRef[]){first, second}, 2);
}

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

/* The arguments and the program's constants are no part of the data. */
static void count_access(const struct item *item, LLVMBuilderRef builder, LLVMValueRef instruction, const char *name,
                         LLVMValueRef pointer, LLVMValueRef bytes)
{
    LLVMValueRef origin = origin_of(pointer);
    if (space_reached_by(pointer) == SPACE_PRIVATE || space_reached_by(pointer) == SPACE_LOCAL ||
        LLVMIsAGlobalVariable(origin) || origin == LLVMGetParam(item->function, ITEM_ARGUMENTS))
        return;
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef verdict = build_count(builder, module_of(instruction), name, LLVMInt32Type(),
                                       LLVMBuildPtrToInt(builder, pointer, LLVMInt64Type(), ""),
                                       LLVMBuildZExt(builder, bytes, LLVMInt64Type(), ""));
    return_unless(builder, verdict, instruction);
}

static void count_accesses(const struct item *item, LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMValueRef from = NULL, to = NULL, bytes = NULL;
    if (address_of(instruction)) {
        from = LLVMIsAStoreInst(instruction) ? NULL : address_of(instruction);
        to = LLVMIsALoadInst(instruction) ? NULL : address_of(instruction);
        bytes = const_i64(accessed_bytes(instruction));
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        from = LLVMIsAMemSetInst(instruction) ? NULL : LLVMGetOperand(instruction, 1);
        to = LLVMGetOperand(instruction, 0);
        bytes = LLVMGetOperand(instruction, 2);
    }
    if (from)
        count_access(item, builder, instruction, "clarion_count_read", from, bytes);
    if (to)
        count_access(item, builder, instruction, "clarion_count_write", to, bytes);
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

static void count_operations(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    uint64_t singles = 0, doubles = 0;
    FOR_EACH_INSTRUCTION (instruction, block)
        *(element_type(LLVMTypeOf(instruction)) == LLVMDoubleType() ? &doubles : &singles) +=
            operations_in(instruction);
    if (!singles && !doubles)
        return;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    LLVMPositionBuilderBefore(builder, end);
    build_count(builder, module_of(end), "clarion_count_operations", LLVMVoidType(), const_i64(singles),
                const_i64(doubles));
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
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_FUNCTION (function, item->kernel->module) {
        if (LLVMIsDeclaration(function))
            continue;
        forget_effects(function);
        /* The driver reads what a write is about to replace. */
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            if (LLVMGetParam(function, i) != LLVMGetParam(item->function, ITEM_ARGUMENTS))
                remove_attribute(function, i + 1, "noalias");
        value_list instructions = instructions_of(function);
        FOR_EACH_BLOCK (block, function)
            count_operations(builder, block);
        gather_variables(function);
        FOR_EACH (instruction, instructions)
            count_accesses(item, builder, *instruction);
    }
    LLVMDisposeBuilder(builder);
}
