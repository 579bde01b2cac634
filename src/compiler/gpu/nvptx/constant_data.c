/* LLVM 22 writes a constant vector of three without its padding, which moves all the data that follows it. */
#include "compiler/gpu/nvptx/passes.h"

enum { PADDED_LENGTH = 4 };

static LLVMTypeRef padded_type(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type) == PADDED_LENGTH - 1 ? LLVMVectorType(LLVMGetElementType(type), PADDED_LENGTH)
                                                            : type;
    case LLVMArrayTypeKind: return LLVMArrayType2(padded_type(LLVMGetElementType(type)), LLVMGetArrayLength2(type));
    case LLVMStructTypeKind: {
        unsigned count = LLVMCountStructElementTypes(type);
        LLVMTypeRef *fields = NEW(LLVMTypeRef, count);
        bool has_changed = false;
        for (unsigned i = 0; i < count; i++) {
            fields[i] = padded_type(LLVMStructGetTypeAtIndex(type, i));
            has_changed |= fields[i] != LLVMStructGetTypeAtIndex(type, i);
        }
        return has_changed ? LLVMStructType(fields, count, LLVMIsPackedStruct(type)) : type;
    }
    default: return type;
    }
}

static LLVMValueRef padded(LLVMValueRef constant)
{
    LLVMTypeRef type = padded_type(LLVMTypeOf(constant));
    if (type == LLVMTypeOf(constant))
        return constant;
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return LLVMConstNull(type);
    value_list parts = {0};
    for (LLVMValueRef part; (part = LLVMGetAggregateElement(constant, parts.count));)
        PUSH(parts, padded(part));
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMConstStruct(parts.items, parts.count, LLVMIsPackedStruct(type));
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMConstArray2(LLVMGetElementType(type), parts.items, parts.count);
    PUSH(parts, LLVMConstNull(LLVMGetElementType(type)));
    return LLVMConstVector(parts.items, parts.count);
}

void pad_constant_data(LLVMModuleRef module)
{
    value_list globals = {0};
    FOR_EACH_GLOBAL (global, module)
        if (LLVMGetInitializer(global) && !LLVMIsUndef(LLVMGetInitializer(global)))
            PUSH(globals, global);
    FOR_EACH (global, globals) {
        LLVMValueRef data = padded(LLVMGetInitializer(*global));
        if (data == LLVMGetInitializer(*global))
            continue;
        const char *name = arena_format("%s", name_of(*global));
        LLVMValueRef copy = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(data), "", space_of(*global));
        LLVMSetInitializer(copy, data);
        LLVMSetLinkage(copy, LLVMGetLinkage(*global));
        LLVMSetGlobalConstant(copy, LLVMIsGlobalConstant(*global));
        LLVMSetAlignment(copy, LLVMGetAlignment(*global));
        LLVMReplaceAllUsesWith(*global, copy);
        LLVMDeleteGlobal(*global);
        set_name(copy, name);
    }
}
