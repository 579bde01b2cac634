/* LLVM's intrinsics, from the few that Vulkan has. Those on reals may still need routines.c afterwards. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/gpu/vulkan/intrinsics.h"

LLVMValueRef build_function(LLVMBuilderRef builder, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    return build_intrinsic(builder, arena_format("llvm.%s", name), (LLVMTypeRef[]){LLVMTypeOf(a)}, 1,
                           (LLVMValueRef[]){a, b}, b ? 2 : 1);
}

static LLVMValueRef combine_lanes(LLVMBuilderRef builder, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    static const struct {
        const char *name;
        LLVMOpcode opcode;
    } operations[] = {{"add.", LLVMAdd}, {"mul.", LLVMMul},   {"and.", LLVMAnd},  {"or.", LLVMOr},
                      {"xor.", LLVMXor}, {"fadd.", LLVMFAdd}, {"fmul.", LLVMFMul}};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (starts_with(name, operations[i].name))
            return LLVMBuildBinOp(builder, operations[i].opcode, a, b, "");
    return build_function(builder, *name == 'f' ? arena_format("%.3snum", name + 1) : arena_format("%.4s", name), a, b);
}

static LLVMValueRef reduce(LLVMBuilderRef builder, LLVMValueRef call, const char *name)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef vector = LLVMGetOperand(call, count - 1), total = count > 1 ? LLVMGetOperand(call, 0) : NULL;
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
        LLVMValueRef lane = LLVMBuildExtractElement(builder, vector, const_i32(i), "");
        total = total ? combine_lanes(builder, name, total, lane) : lane;
    }
    return total;
}

static LLVMValueRef lower(LLVMBuilderRef builder, LLVMValueRef call)
{
    const char *name = name_of(callee_of(call)) + sizeof "llvm." - 1;
    if (starts_with(name, "vector.reduce."))
        return reduce(builder, call, name + sizeof "vector.reduce." - 1);
    if (!LLVMGetNumArgOperands(call))
        return NULL;
    LLVMValueRef first = LLVMGetOperand(call, 0);
    switch (LLVMGetTypeKind(LLVMTypeOf(first))) {
    case LLVMIntegerTypeKind: return lower_integer_intrinsic(builder, call, name);
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return lower_real_intrinsic(builder, call, name);
    case LLVMPointerTypeKind:
        if (!starts_with(name, "ptrmask."))
            return NULL;
        LLVMValueRef mask = LLVMGetOperand(call, 1), address = LLVMBuildPtrToInt(builder, first, LLVMTypeOf(mask), "");
        return LLVMBuildIntToPtr(builder, LLVMBuildAnd(builder, address, mask, ""), LLVMTypeOf(call), "");
    default: return NULL;
    }
}

bool lower_intrinsics(const struct shader *shader)
{
    bool has_changed = false;
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list instructions = instructions_of(shader->function);
    FOR_EACH (call, instructions) {
        if (!calls(*call, "llvm."))
            continue;
        if (calls(*call, "llvm.assume") || calls(*call, "llvm.trap") || calls(*call, "llvm.sideeffect")) {
            LLVMInstructionEraseFromParent(*call);
            continue;
        }
        LLVMPositionBuilderBefore(builder, *call);
        LLVMValueRef result = lower(builder, *call);
        if (result)
            replace_instruction(*call, result);
        has_changed |= result != NULL;
    }
    LLVMDisposeBuilder(builder);
    return has_changed;
}
