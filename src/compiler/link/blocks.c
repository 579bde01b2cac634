#include "compiler/link/blocks.h"

#include "compiler/front/describe.h"
#include "compiler/support/edit.h"

#include <string.h>

bool is_block_kernel(LLVMValueRef function)
{
    return global_metadata(function, CAPTURE_OFFSETS);
}

static bool is_aggregate(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

/* A pointer to the parent's private or local memory means nothing to the child, and stays a number. */
static LLVMTypeRef parameter_type(LLVMTypeRef capture)
{
    if (is_aggregate(capture))
        return pointer_type(SPACE_PRIVATE);
    if (capture == pointer_type(SPACE_PRIVATE) || capture == pointer_type(SPACE_LOCAL))
        return LLVMInt64Type();
    return capture == pointer_type(SPACE_GENERIC) ? pointer_type(SPACE_GLOBAL) : capture;
}

/* It only decides the kind of argument, which all images share. */
static LLVMValueRef type_name(LLVMTypeRef capture)
{
    const char *handle = LLVMGetTypeKind(capture) == LLVMTargetExtTypeKind ? LLVMGetTargetExtTypeName(capture) : "";
    const char *name = starts_with(handle, "spirv.Image") ? "image2d_t" : "";
    name = starts_with(handle, "spirv.Sampler") ? "sampler_t" : name;
    return LLVMMDString(name, (unsigned)strlen(name));
}

/* For messages: the variable that clang copies into a field, or "". */
static const char *captured_name(LLVMValueRef literal, unsigned field)
{
    if (!literal)
        return "";
    FOR_EACH_USE (use, literal) {
        LLVMValueRef place = LLVMGetUser(use);
        if (!LLVMIsAGetElementPtrInst(place) || operand_count(place) != 3 ||
            LLVMGetOperand(place, 2) != const_i32(field) || !LLVMGetFirstUse(place))
            continue;
        LLVMValueRef store = LLVMGetUser(LLVMGetFirstUse(place));
        LLVMValueRef load = LLVMIsAStoreInst(store) ? LLVMIsALoadInst(LLVMGetOperand(store, 0)) : NULL;
        const char *name = load && LLVMIsAAllocaInst(LLVMGetOperand(load, 0)) ? name_of(LLVMGetOperand(load, 0)) : "";
        return arena_format("%.*s", (int)strcspn(name, "."), name);
    }
    return "";
}

static void store_capture(LLVMBuilderRef builder, LLVMValueRef kernel, unsigned index, LLVMTypeRef type,
                          LLVMValueRef place)
{
    LLVMValueRef value = LLVMGetParam(kernel, index);
    if (is_aggregate(type)) {
        LLVMAddAttributeAtIndex(kernel, index + 1,
                                LLVMCreateTypeAttribute(LLVMGetGlobalContext(), attribute_kind("byval"), type));
        LLVMBuildMemCpy(builder, place, 1, value, 1, const_i64(size_of(LLVMGetGlobalParent(kernel), type)));
        return;
    }
    if (LLVMTypeOf(value) != type)
        value = LLVMBuildCast(builder, LLVMTypeOf(value) == LLVMInt64Type() ? LLVMIntToPtr : LLVMAddrSpaceCast, value,
                              type, "");
    build_aligned_store(builder, value, place, 1);
}

/* The kernel makes the literal anew, and once the function is inlined nothing is left of that. */
static void define_block_kernel(LLVMValueRef kernel, LLVMValueRef function, struct block_literal literal)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(kernel, ""));
    LLVMValueRef copy = LLVMBuildAlloca(builder, literal.type, "block");
    LLVMSetAlignment(copy, literal.alignment);
    value_list offsets = {0}, names = {0}, arguments = {0};
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    for (unsigned field = literal.first_capture; field < LLVMCountStructElementTypes(literal.type); field++) {
        LLVMTypeRef type = LLVMStructGetTypeAtIndex(literal.type, field);
        set_name(LLVMGetParam(kernel, offsets.count), captured_name(literal.variable, field));
        store_capture(builder, kernel, offsets.count, type,
                      LLVMBuildStructGEP2(builder, literal.type, copy, field, ""));
        PUSH(offsets, const_i64(LLVMOffsetOfElement(layout, literal.type, field)));
        PUSH(names, type_name(type));
    }
    if (LLVMCountParams(function))
        PUSH(arguments, LLVMBuildPointerCast(builder, copy, LLVMTypeOf(LLVMGetFirstParam(function)), ""));
    for (unsigned i = offsets.count; i < LLVMCountParams(kernel); i++)
        PUSH(arguments, LLVMGetParam(kernel, i));
    add_attribute(build_call(builder, function, arguments.items, arguments.count), WHOLE_FUNCTION, "alwaysinline", 0);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    annotate_kernel(kernel, CAPTURE_OFFSETS, offsets.items, offsets.count);
    annotate_kernel(kernel, "kernel_arg_base_type", names.items, names.count);
}

/* Until it has a number, its address stands for it, and keeps it alive. */
LLVMValueRef add_block_kernel(LLVMValueRef function, struct block_literal literal)
{
    ARRAY(LLVMTypeRef) types = {0};
    for (unsigned field = literal.first_capture; field < LLVMCountStructElementTypes(literal.type); field++)
        PUSH(types, parameter_type(LLVMStructGetTypeAtIndex(literal.type, field)));
    for (unsigned i = 1; i < LLVMCountParams(function); i++)
        PUSH(types, pointer_type(SPACE_LOCAL));
    const char *name = name_of(function) + strspn(name_of(function), "_");
    LLVMValueRef kernel = LLVMAddFunction(LLVMGetGlobalParent(function), *name ? name : "block",
                                          LLVMFunctionType(LLVMVoidType(), types.items, types.count, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMSetLinkage(kernel, LLVMInternalLinkage);
    add_attribute(kernel, WHOLE_FUNCTION, "convergent", 0);
    add_attribute(kernel, WHOLE_FUNCTION, "nounwind", 0);
    define_block_kernel(kernel, function, literal);
    return LLVMConstPtrToInt(kernel, LLVMInt64Type());
}

static LLVMValueRef as_generic(LLVMBuilderRef builder, LLVMValueRef pointer)
{
    LLVMTypeRef generic = pointer_type(SPACE_GENERIC);
    return pointer && !LLVMIsNull(pointer) ? LLVMBuildPointerCast(builder, pointer, generic, "")
                                           : LLVMConstNull(generic);
}

static LLVMValueRef call_library(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef *types = NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function = declare_function(module, name, LLVMFunctionType(LLVMInt32Type(), types, count, false));
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    return build_call(builder, function, arguments, count);
}

LLVMValueRef build_enqueue(LLVMBuilderRef builder, struct enqueue_operands operands)
{
    LLVMValueRef arguments[] = {operands.queue,
                                as_generic(builder, operands.range),
                                operands.wait_count ? operands.wait_count : const_i32(0),
                                as_generic(builder, operands.wait_list),
                                as_generic(builder, operands.event),
                                operands.block,
                                as_generic(builder, operands.captures),
                                as_generic(builder, operands.local_sizes)};
    return call_library(builder, "__clarion_block_enqueue", arguments, COUNT_OF(arguments));
}

LLVMValueRef build_block_query(LLVMBuilderRef builder, enum block_query query, LLVMValueRef block, LLVMValueRef range)
{
    LLVMValueRef arguments[] = {const_i32(query), block, as_generic(builder, range)};
    return call_library(builder, "__clarion_block_query", arguments, COUNT_OF(arguments));
}

void number_blocks(LLVMModuleRef module)
{
    uint64_t count = 0;
    FOR_EACH_FUNCTION (function, module) {
        if (!is_block_kernel(function))
            continue;
        LLVMReplaceAllUsesWith(LLVMConstPtrToInt(function, LLVMInt64Type()), const_i64(count++));
        LLVMSetLinkage(function, LLVMExternalLinkage);
    }
}
