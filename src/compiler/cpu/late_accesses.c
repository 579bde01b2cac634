#include "compiler/cpu/late.h"

#include "compiler/analysis/access.h"
#include "compiler/vectorize/pages.h"

/* LLVM expands a masked load into a branch and a phi of the whole vector for each element. Allocating registers for
 * that takes minutes once there are a few hundred. */
#define MAX_UNROLLED_LOAD_LENGTH 64

struct masked_access {
    LLVMValueRef call, value /* null for a load */, pointer, mask;
    LLVMTypeRef type;
    unsigned alignment;
};

static struct masked_access read_call(LLVMValueRef call)
{
    unsigned stores = calls(call, "llvm.masked.store.");
    LLVMValueRef value = stores ? LLVMGetOperand(call, 0) : NULL;
    LLVMAttributeRef alignment = find_attribute(call, stores + 1, "align");
    return (struct masked_access){call,
                                  value,
                                  LLVMGetOperand(call, stores),
                                  LLVMGetOperand(call, stores + 1),
                                  LLVMTypeOf(stores ? value : call),
                                  alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 1};
}

/* Instcombine may have moved a blend into the load. */
static LLVMValueRef load_whole(LLVMBuilderRef builder, struct masked_access access)
{
    LLVMValueRef whole = build_aligned_load(builder, access.type, access.pointer, access.alignment);
    if (access.value || LLVMIsUndef(LLVMGetOperand(access.call, 2)))
        return whole;
    return LLVMBuildSelect(builder, access.mask, whole, LLVMGetOperand(access.call, 2), "");
}

static void access_whole(LLVMBuilderRef builder, struct masked_access access)
{
    LLVMValueRef old = load_whole(builder, access);
    if (access.value)
        build_aligned_store(builder, LLVMBuildSelect(builder, access.mask, access.value, old, ""), access.pointer,
                            access.alignment);
    else
        LLVMReplaceAllUsesWith(access.call, old);
    LLVMInstructionEraseFromParent(access.call);
}

static LLVMValueRef load_in_a_loop(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef mask, LLVMValueRef others)
{
    LLVMTypeRef type = LLVMTypeOf(others), element = LLVMGetElementType(type), byte = LLVMInt8Type();
    unsigned length = LLVMGetVectorSize(type);
    LLVMValueRef result = build_variable(builder, type), flags = build_variable(builder, LLVMVectorType(byte, length));
    LLVMBuildStore(builder, others, result);
    LLVMBuildStore(builder, LLVMBuildZExt(builder, mask, LLVMVectorType(byte, length), ""), flags);

    LLVMValueRef function = function_of(result);
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(builder), test = LLVMAppendBasicBlock(function, "");
    LLVMBasicBlockRef copy = LLVMAppendBasicBlock(function, ""), step = LLVMAppendBasicBlock(function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlock(function, "");
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef index = LLVMBuildPhi(builder, LLVMInt64Type(), "");
    LLVMValueRef flag = LLVMBuildLoad2(builder, byte, build_byte_offset(builder, flags, index), "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, flag, ""), step, copy);
    LLVMPositionBuilderAtEnd(builder, copy);
    LLVMValueRef value =
        build_aligned_load(builder, element, LLVMBuildGEP2(builder, element, pointer, &index, 1, ""), 1);
    LLVMBuildStore(builder, value, LLVMBuildGEP2(builder, element, result, &index, 1, ""));
    LLVMBuildBr(builder, step);
    LLVMPositionBuilderAtEnd(builder, step);
    LLVMValueRef next = LLVMBuildAdd(builder, index, const_i64(1), "");
    LLVMAddIncoming(index, (LLVMValueRef[]){const_i64(0), next}, (LLVMBasicBlockRef[]){entry, step}, 2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, const_i64(length), ""), done, test);
    LLVMPositionBuilderAtEnd(builder, done);
    return LLVMBuildLoad2(builder, type, result, "");
}

/* LLVM would make a branch for each element, and data decide which are taken. */
static void store_active_elements(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer, LLVMValueRef mask)
{
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(value));
    LLVMTypeRef type = LLVMIntType(LLVMGetVectorSize(LLVMTypeOf(value)));
    LLVMValueRef values = build_variable(builder, LLVMTypeOf(value)), function = function_of(values);
    LLVMBuildStore(builder, value, values);
    LLVMValueRef all = LLVMBuildBitCast(builder, mask, type, "");
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(builder), copy = LLVMAppendBasicBlock(function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlock(function, "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, all, ""), done, copy);
    LLVMPositionBuilderAtEnd(builder, copy);
    LLVMValueRef left = LLVMBuildPhi(builder, type, "");
    LLVMValueRef index = LLVMBuildIntCast2(builder, build_trailing_zeros(builder, left), LLVMInt64Type(), false, "");
    LLVMValueRef one = LLVMBuildLoad2(builder, element, LLVMBuildGEP2(builder, element, values, &index, 1, ""), "");
    build_aligned_store(builder, one, LLVMBuildGEP2(builder, element, pointer, &index, 1, ""), 1);
    LLVMValueRef rest = LLVMBuildAnd(builder, left, LLVMBuildSub(builder, left, LLVMConstInt(type, 1, false), ""), "");
    LLVMAddIncoming(left, (LLVMValueRef[]){all, rest}, (LLVMBasicBlockRef[]){entry, copy}, 2);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, rest, ""), done, copy);
    LLVMPositionBuilderAtEnd(builder, done);
}

/* A function that only does the access, so that the branches which LLVM makes of it exist once. */
static LLVMValueRef outlined(struct masked_access access)
{
    LLVMValueRef intrinsic = callee_of(access.call), arguments[3];
    LLVMValueRef function =
        declare_function(module_of(access.call), arena_format("clarion.%s.%u", name_of(intrinsic), access.alignment),
                         LLVMGlobalGetValueType(intrinsic));
    if (!LLVMIsDeclaration(function))
        return function;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
    add_attribute(function, WHOLE_FUNCTION, "cold", 0);
    LLVMGetParams(function, arguments);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
    LLVMValueRef result = NULL;
    if (access.value)
        store_active_elements(builder, arguments[0], arguments[1], arguments[2]);
    else if (LLVMGetVectorSize(access.type) > MAX_UNROLLED_LOAD_LENGTH)
        result = load_in_a_loop(builder, arguments[0], arguments[1], arguments[2]);
    else
        result = build_masked_load(builder, arguments[0], access.alignment, arguments[1], arguments[2]);
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
    return function;
}

/* A load needs only its two ends to be active, since all between them is then in one object. */
static LLVMValueRef can_ignore_mask(LLVMBuilderRef builder, struct masked_access access)
{
    unsigned length = LLVMGetVectorSize(access.type);
    LLVMTypeRef type = LLVMIntType(length);
    LLVMValueRef one = LLVMConstInt(type, 1, false),
                 last = LLVMBuildShl(builder, one, LLVMConstInt(type, length - 1, false), "");
    LLVMValueRef needed = access.value ? LLVMConstAllOnes(type) : LLVMBuildOr(builder, one, last, "");
    LLVMValueRef active = LLVMBuildAnd(builder, LLVMBuildBitCast(builder, access.mask, type, ""), needed, "");
    LLVMValueRef is_enough = LLVMBuildICmp(builder, LLVMIntEQ, active, needed, "");
    if (access.value || !is_in_buffer(access.pointer))
        return is_enough;
    LLVMValueRef is_readable = LLVMBuildAnd(
        builder, build_is_in_one_page(builder, access.pointer, size_of(module_of(access.call), access.type)),
        LLVMBuildIsNotNull(builder, LLVMBuildBitCast(builder, access.mask, type, ""), ""), "");
    return LLVMBuildOr(builder, is_enough, is_readable, "");
}

static void test_mask_first(LLVMBuilderRef builder, struct masked_access access, bool has_instruction)
{
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(access.call);
    split_before(builder, access.call);
    LLVMBasicBlockRef paths[] = {LLVMInsertBasicBlock(rest, "unmasked"), LLVMInsertBasicBlock(rest, "masked")};
    build_likely_branch(builder, can_ignore_mask(builder, access), paths[0], paths[1]);
    LLVMPositionBuilderAtEnd(builder, paths[0]);
    LLVMValueRef results[] = {access.value
                                  ? build_aligned_store(builder, access.value, access.pointer, access.alignment)
                                  : load_whole(builder, access),
                              LLVMInstructionClone(access.call)};
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderAtEnd(builder, paths[1]);
    LLVMInsertIntoBuilder(builder, results[1]);
    if (!has_instruction)
        LLVMSetOperand(results[1], operand_count(results[1]) - 1, outlined(access));
    LLVMBuildBr(builder, rest);
    if (!access.value) {
        LLVMPositionBuilderBefore(builder, access.call);
        LLVMValueRef phi = LLVMBuildPhi(builder, access.type, "");
        LLVMAddIncoming(phi, results, paths, 2);
        LLVMReplaceAllUsesWith(access.call, phi);
    }
    LLVMInstructionEraseFromParent(access.call);
}

void lower_masked_accesses(LLVMValueRef function, enum cpu_level level)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        if (!calls(*call, "llvm.masked.load.") && !calls(*call, "llvm.masked.store."))
            continue;
        struct masked_access access = read_call(*call);
        bool has_instruction =
            level == CPU_LEVEL_AVX2 && size_of(module, LLVMGetElementType(access.type)) >= sizeof(float);
        LLVMBuilderRef builder = builder_before(*call);
        if (space_of(access.pointer) == SPACE_LOCAL && size_of(module, access.type) <= LOCAL_PADDING)
            access_whole(builder, access);
        else if (access.value || !has_instruction)
            test_mask_first(builder, access, has_instruction);
        LLVMDisposeBuilder(builder);
    }
}

void keep_blends_in_registers(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (store, function) {
        LLVMValueRef blend = LLVMIsAStoreInst(store) ? LLVMIsASelectInst(LLVMGetOperand(store, 0)) : NULL;
        for (unsigned arm = 1; blend && arm <= 2; arm++) {
            LLVMValueRef old = LLVMIsALoadInst(LLVMGetOperand(blend, arm));
            if (old && address_of(old) == address_of(store))
                LLVMSetVolatile(old, true);
        }
    }
}
