/* Declaring and calling functions. */
#include "compiler/spirv/reader.h"

#include <string.h>

static bool has_attribute(const struct entity *entity, SpvFunctionParameterAttribute attribute)
{
    return entity->decorations.parameter_attributes >> attribute & 1;
}

static void add_type_attribute(struct reader *r, LLVMValueRef function, unsigned index, const char *name,
                               const struct type *type)
{
    require(r, type && type->scalars, "what is passed through a pointer has no size");
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateTypeAttribute(LLVMGetGlobalContext(), kind, type->llvm));
}

static void describe_pointer(struct reader *r, LLVMValueRef function, unsigned index, const struct entity *parameter)
{
    if (has_attribute(parameter, SpvFunctionParameterAttributeByVal))
        add_type_attribute(r, function, index, "byval", parameter->type->element);
    if (has_attribute(parameter, SpvFunctionParameterAttributeNoAlias))
        add_attribute(function, index, "noalias", 0);
    if (alignment_of(r, parameter))
        add_attribute(function, index, "align", alignment_of(r, parameter));
}

static struct entity **declare_parameters(struct reader *r, LLVMValueRef function, const struct type *type)
{
    const struct spirv_instruction *start = r->at;
    struct entity **parameters = NEW(struct entity *, type->members.count);
    r->function = function;
    for (unsigned i = 0; i < type->members.count; i++) {
        do
            r->at++;
        while (r->at->opcode == SpvOpLine || r->at->opcode == SpvOpNoLine);
        require(r, r->at->opcode == SpvOpFunctionParameter, "a function lacks a parameter");
        define_result(r, LLVMGetParam(function, i));
        parameters[i] = result_entity(r);
        if (parameters[i]->type->kind == SpvOpTypePointer)
            describe_pointer(r, function, i + 1, parameters[i]);
    }
    r->function = NULL;
    r->at = start;
    return parameters;
}

static bool has_body(const struct spirv_instruction *at)
{
    while (at->opcode != SpvOpFunctionEnd && at->opcode != SpvOpLabel)
        at++;
    return at->opcode == SpvOpLabel;
}

/* DontInline is not followed: front ends that do not optimise put it on every function. */
void declare_spirv_function(struct reader *r)
{
    struct entity *entity = result_entity(r);
    const struct type *type = named_type_at(r, 1);
    require(r, type->kind == SpvOpTypeFunction, "a function's type is none");
    LLVMValueRef function = LLVMAddFunction(r->module, "", type->llvm);
    entity->type = type;
    entity->value = function;
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    /* As clang does: any call may reach a barrier, which must not be duplicated into the arms of a branch. */
    add_attribute(function, WHOLE_FUNCTION, "convergent", 0);
    add_attribute(function, WHOLE_FUNCTION, "nounwind", 0);
    struct entity **parameters = declare_parameters(r, function, type);
    if (has_body(r->at))
        LLVMAppendBasicBlock(function, "");
    declare_kernels(r, parameters);
    if (word_at(r, 0) & SpvFunctionControlInlineMask && !is_kernel(function))
        add_attribute(function, WHOLE_FUNCTION, "alwaysinline", 0);
}

LLVMValueRef build_call_as_declared(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments)
{
    unsigned count = LLVMCountParams(function);
    LLVMValueRef call = build_call(builder, function, arguments, count);
    for (unsigned i = 1; i <= count; i++) {
        if (!find_attribute(function, i, "byval"))
            continue;
        LLVMAddCallSiteAttribute(call, i, find_attribute(function, i, "byval"));
        if (find_attribute(function, i, "align"))
            LLVMAddCallSiteAttribute(call, i, find_attribute(function, i, "align"));
    }
    return call;
}

LLVMValueRef build_function_call(struct reader *r)
{
    if (r->at->opcode != SpvOpFunctionCall)
        return NULL;
    const struct entity *callee = entity_at(r, 0);
    require(r, callee->value && callee->type->kind == SpvOpTypeFunction, "what is called is no function");
    unsigned count = callee->type->members.count;
    require(r, r->at->count == count + 1, "a call has the wrong number of arguments");
    LLVMValueRef *arguments = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = typed_at(r, i + 1, callee->type->members.items[i]->llvm);
    return build_call_as_declared(r->builder, callee->value, arguments);
}
