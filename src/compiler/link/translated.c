/* Makes what other tools wrote look like what clang writes: SPIR, and the output of llvm-spirv, which program binaries
 * of the first release hold if they are objects that were compiled from SPIR-V. Their images, samplers and events are
 * pointers, or an int for a sampler, and a few of the translator's builtins are not OpenCL C's. */
#include "compiler/front/describe.h"
#include "compiler/front/symbols.h"
#include "compiler/link/link.h"

#include <ctype.h>
#include <string.h>

static const char spirv_mark[] = "spirv.MemoryModel";

static bool is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static bool names_handle(const char *type)
{
    bool is_image = starts_with(type, "image") && isdigit((unsigned char)type[strlen("image")]) && !strchr(type, '*');
    return is_image || !strcmp(type, "sampler") || !strcmp(type, "sampler_t") || !strcmp(type, "event");
}

static LLVMValueRef build_conversion(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (is_pointer(type) || is_pointer(LLVMTypeOf(value)))
        return LLVMBuildCast(builder, is_pointer(type) ? LLVMIntToPtr : LLVMPtrToInt, value, type, "");
    return LLVMBuildIntCast2(builder, value, type, false, "");
}

static void make_inline_helper(LLVMValueRef function)
{
    set_name(function, arena_format("%s.spirv", name_of(function)));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    set_calling_convention(function, LLVMSPIRFUNCCallConv);
    remove_attribute(function, WHOLE_FUNCTION, "optnone");
    remove_attribute(function, WHOLE_FUNCTION, "noinline");
    add_attribute(function, WHOLE_FUNCTION, "alwaysinline", 0);
}

static LLVMBuilderRef start_body(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
    return builder;
}

/* Gives a function a body that only calls another, converting the arguments and the result. */
static void forward(LLVMValueRef function, LLVMValueRef target)
{
    LLVMBuilderRef builder = start_body(function);
    value_list arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        PUSH(arguments, build_conversion(builder, LLVMGetParam(function, i), LLVMTypeOf(LLVMGetParam(target, i))));
    LLVMValueRef call = build_call(builder, target, arguments.items, arguments.count);
    if (LLVMTypeOf(call) == LLVMVoidType())
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, build_conversion(builder, call, LLVMGetReturnType(LLVMGlobalGetValueType(function))));
    LLVMDisposeBuilder(builder);
}

/* The function's type, with i64 for each parameter whose OpenCL type is that of a handle. */
static LLVMTypeRef type_with_handles(LLVMValueRef function, text_list type_names, bool returns_handle)
{
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef type = LLVMGlobalGetValueType(function), *parameters = NEW(LLVMTypeRef, count);
    LLVMGetParamTypes(type, parameters);
    for (unsigned i = 0; i < count && i < type_names.count; i++)
        if ((is_pointer(parameters[i]) || parameters[i] == LLVMInt32Type()) && names_handle(type_names.items[i]))
            parameters[i] = LLVMInt64Type();
    return LLVMFunctionType(returns_handle ? LLVMInt64Type() : LLVMGetReturnType(type), parameters, count,
                            LLVMIsFunctionVarArg(type));
}

/* OpenCL C's local ids are size_t, and SPIR-V's may be narrower. Changes the symbol to match the type that it returns.
 */
static LLVMTypeRef widen_broadcast_ids(LLVMValueRef builtin, char *symbol)
{
    unsigned count = LLVMCountParams(builtin);
    LLVMTypeRef type = LLVMGlobalGetValueType(builtin), *parameters = NEW(LLVMTypeRef, count);
    LLVMGetParamTypes(type, parameters);
    for (unsigned i = 1; i < count; i++) {
        parameters[i] = LLVMInt64Type();
        symbol[strlen(symbol) - i] = 'm';
    }
    return LLVMFunctionType(LLVMGetReturnType(type), parameters, count, false);
}

static void adapt_builtin(LLVMModuleRef module, LLVMValueRef builtin)
{
    const char *name = source_name(name_of(builtin));
    /* The translator overloads get_fence on the type pointed to, which OpenCL C does not. */
    char *symbol = arena_format("%s", strcmp(name, "get_fence") ? name_of(builtin) : "_Z9get_fencePU3AS4Kv");
    LLVMTypeRef type = type_with_handles(builtin, parameter_types(symbol),
                                         starts_with(name, "async_work_group_") &&
                                             is_pointer(LLVMGetReturnType(LLVMGlobalGetValueType(builtin))));
    if (!strcmp(name, "work_group_broadcast") && parameter_types(symbol).count == LLVMCountParams(builtin))
        type = widen_broadcast_ids(builtin, symbol);
    if (type == LLVMGlobalGetValueType(builtin) && !strcmp(symbol, name_of(builtin)))
        return;
    make_inline_helper(builtin);
    forward(builtin, declare_function(module, symbol, type));
}

static void move_annotations(LLVMValueRef from, LLVMValueRef to)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        if (kind != LLVMGetMDKindID("dbg", 3)) {
            LLVMGlobalSetMetadata(to, kind, LLVMValueMetadataEntriesGetMetadata(entries, i));
            LLVMGlobalEraseMetadata(from, kind);
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static void adapt_kernel(LLVMModuleRef module, LLVMValueRef kernel)
{
    text_list type_names = {0};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        PUSH(type_names, argument_annotation(kernel, "kernel_arg_base_type", i));
    LLVMTypeRef type = type_with_handles(kernel, type_names, false);
    if (type == LLVMGlobalGetValueType(kernel))
        return;
    const char *name = arena_format("%s", name_of(kernel));
    make_inline_helper(kernel);
    LLVMValueRef wrapper = LLVMAddFunction(module, name, type);
    LLVMSetFunctionCallConv(wrapper, LLVMSPIRKERNELCallConv);
    move_annotations(kernel, wrapper);
    LLVMAttributeRef uniformity = LLVMGetStringAttributeAtIndex(kernel, WHOLE_FUNCTION, UNIFORM_GROUPS_ATTRIBUTE,
                                                                strlen(UNIFORM_GROUPS_ATTRIBUTE));
    if (uniformity)
        LLVMAddAttributeAtIndex(wrapper, WHOLE_FUNCTION, uniformity);
    for (unsigned i = 1; i <= LLVMCountParams(kernel); i++)
        if (find_attribute(kernel, i, "byval"))
            LLVMAddAttributeAtIndex(wrapper, i, find_attribute(kernel, i, "byval"));
    forward(wrapper, kernel);
}

static LLVMValueRef build_factor(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef element, bool is_signed)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        value = LLVMBuildBitCast(builder, value, LLVMVectorType(LLVMInt8Type(), 4), "");
    return LLVMBuildIntCast2(builder, value, LLVMVectorType(element, LLVMGetVectorSize(LLVMTypeOf(value))), is_signed,
                             "");
}

/* `operation` starts with SDot, UDot or SUDot, followed by AccSat if it adds its third operand. */
static void define_dot_product(LLVMValueRef function, const char *operation)
{
    make_inline_helper(function);
    LLVMBuilderRef builder = start_body(function);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool is_signed = operation[0] == 'S';
    LLVMValueRef left = build_factor(builder, LLVMGetParam(function, 0), type, is_signed);
    LLVMValueRef right = build_factor(builder, LLVMGetParam(function, 1), type, starts_with(operation, "SD"));
    LLVMValueRef products = LLVMBuildMul(builder, left, right, ""), sum = LLVMConstNull(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(products)); i++)
        sum = LLVMBuildAdd(builder, sum, LLVMBuildExtractElement(builder, products, const_i32(i), ""), "");
    if (strstr(operation, "AccSat"))
        sum = build_intrinsic(builder, is_signed ? "llvm.sadd.sat" : "llvm.uadd.sat", &type, 1,
                              (LLVMValueRef[]){sum, LLVMGetParam(function, 2)}, 2);
    LLVMBuildRet(builder, sum);
    LLVMDisposeBuilder(builder);
}

static void adapt_function(LLVMModuleRef module, LLVMValueRef function)
{
    const char *name = source_name(name_of(function));
    if (is_kernel(function) && !LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMInternalLinkage)
        adapt_kernel(module, function);
    else if (LLVMIsDeclaration(function) && starts_with(name, "__spirv_") && strstr(name, "Dot"))
        define_dot_product(function, name + strlen("__spirv_"));
    else if (LLVMIsDeclaration(function))
        adapt_builtin(module, function);
}

void adapt_handles(LLVMModuleRef module)
{
    value_list functions = {0};
    FOR_EACH_FUNCTION (function, module)
        PUSH(functions, function);
    FOR_EACH (function, functions)
        adapt_function(module, *function);
    /* As clang does: any call may reach a barrier, which must not be duplicated into the arms of a branch. */
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMGetIntrinsicID(function))
            add_attribute(function, WHOLE_FUNCTION, "convergent", 0);
}

void adapt_translated_spirv(LLVMModuleRef module)
{
    if (LLVMGetNamedMetadata(module, spirv_mark, strlen(spirv_mark)))
        adapt_handles(module);
}
