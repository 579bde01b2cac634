/* Casts to and from local memory, whose addresses on a GPU are offsets into a window of the generic space. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/support/constants.h"

static bool is_cast(LLVMValueRef value)
{
    return LLVMIsAAddrSpaceCastInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMAddrSpaceCast);
}

static bool casts_between(LLVMValueRef value, unsigned one, unsigned other)
{
    if (!is_cast(value))
        return false;
    unsigned from = space_of(LLVMGetOperand(value, 0)), to = space_of(value);
    return (from == one && to == other) || (from == other && to == one);
}

/* A pointer that is only followed had better stay a plain cast, so that LLVM can still infer its space. */
static bool null_could_show(LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (LLVMIsAArgument(source) || LLVMIsAGetElementPtrInst(source))
        return false;
    FOR_EACH_USE (use, cast)
        if (!LLVMIsAGetElementPtrInst(LLVMGetUser(use)) && address_of(LLVMGetUser(use)) != cast)
            return true;
    return false;
}

static void guard_null(LLVMBuilderRef builder, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0), null = LLVMConstNull(LLVMTypeOf(cast));
    LLVMPositionBuilderBefore(builder, cast);
    LLVMValueRef moved = LLVMBuildAddrSpaceCast(builder, source, LLVMTypeOf(cast), "");
    replace_instruction(cast, LLVMBuildSelect(builder, LLVMBuildIsNull(builder, source, ""), null, moved, ""));
}

void keep_null_pointers(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_FUNCTION (function, module) {
        value_list instructions = instructions_of(function);
        FOR_EACH (cast, instructions)
            if (casts_between(*cast, SPACE_LOCAL, SPACE_GENERIC) && null_could_show(*cast))
                guard_null(builder, *cast);
    }
    LLVMDisposeBuilder(builder);
    LLVMValueRef local = LLVMConstNull(pointer_type(SPACE_LOCAL)), generic = LLVMConstNull(pointer_type(SPACE_GENERIC));
    LLVMReplaceAllUsesWith(LLVMConstAddrSpaceCast(local, LLVMTypeOf(generic)), generic);
    LLVMReplaceAllUsesWith(LLVMConstAddrSpaceCast(generic, LLVMTypeOf(local)), local);
}

static bool is_cast_across(LLVMValueRef constant)
{
    FOR_EACH_USE (use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user) && (casts_between(user, SPACE_LOCAL, SPACE_GLOBAL) || is_cast_across(user)))
            return true;
    }
    return false;
}

/* A global address is also a generic one. */
static void cast_as_number(LLVMValueRef cast)
{
    LLVMBuilderRef builder = builder_before(cast);
    LLVMTypeRef generic = pointer_type(SPACE_PRIVATE), type = LLVMTypeOf(cast);
    LLVMValueRef pointer = LLVMBuildAddrSpaceCast(builder, LLVMGetOperand(cast, 0), generic, "");
    LLVMValueRef number = LLVMBuildFreeze(builder, LLVMBuildPtrToInt(builder, pointer, LLVMInt64Type(), ""), "");
    pointer = LLVMBuildIntToPtr(builder, number, space_of(cast) == SPACE_GLOBAL ? type : generic, "");
    replace_instruction(cast, LLVMBuildPointerCast(builder, pointer, type, ""));
    LLVMDisposeBuilder(builder);
}

void cast_through_generic(LLVMModuleRef module)
{
    LLVMValueRef nulls[] = {LLVMConstNull(pointer_type(SPACE_LOCAL)), LLVMConstNull(pointer_type(SPACE_GLOBAL))};
    for (unsigned i = 0; i < COUNT_OF(nulls); i++)
        LLVMReplaceAllUsesWith(LLVMConstAddrSpaceCast(nulls[i], LLVMTypeOf(nulls[!i])), nulls[!i]);
    FOR_EACH_GLOBAL (global, module)
        if (is_cast_across(global))
            expand_constants_around(global);
    FOR_EACH_FUNCTION (function, module) {
        value_list instructions = instructions_of(function);
        FOR_EACH (cast, instructions)
            if (casts_between(*cast, SPACE_LOCAL, SPACE_GLOBAL))
                cast_as_number(*cast);
    }
}
