/* Entry points become kernels, with the metadata that clang gives them. */
#include "compiler/front/describe.h"
#include "compiler/spirv/reader.h"

#include <string.h>

struct function *function_facts(struct reader *r, uint32_t id)
{
    struct entity *entity = entity_of(r, id);
    if (!entity->definition || entity->definition->opcode != SpvOpFunction)
        damaged(r, "%%%u is not a function", id);
    if (!entity->function)
        entity->function = NEW(struct function, 1);
    return entity->function;
}

bool note_entry_point(struct reader *r)
{
    if (r->at->opcode == SpvOpEntryPoint) {
        if (word_at(r, 0) != SpvExecutionModelKernel)
            unsupported(r, "an entry point that is a shader");
        struct function *function = function_facts(r, word_at(r, 1));
        PUSH(function->entry_points, r->at);
        return true;
    }
    if (r->at->opcode != SpvOpExecutionMode && r->at->opcode != SpvOpExecutionModeId)
        return false;
    struct function *function = function_facts(r, word_at(r, 0));
    PUSH(function->modes, r->at);
    return true;
}

static LLVMValueRef text_node(const char *text)
{
    return LLVMMDString(text, (unsigned)strlen(text));
}

static const char *qualifiers_of(const struct entity *parameter)
{
    uint32_t attributes = parameter->decorations.parameter_attributes;
    bool is_const =
        attributes >> SpvFunctionParameterAttributeNoWrite & 1 || space_of(parameter->value) == SPACE_CONSTANT;
    return arena_format("%s%s%s", attributes >> SpvFunctionParameterAttributeNoAlias & 1 ? "restrict " : "",
                        is_const ? "const " : "", parameter->decorations.flags & IS_VOLATILE ? "volatile" : "");
}

static void describe_arguments(struct reader *r, LLVMValueRef kernel, struct entity **parameters)
{
    static const char *const accesses[] = {"read_only", "write_only", "read_write"};
    unsigned count = LLVMCountParams(kernel), named = 0;
    LLVMValueRef *spaces = NEW(LLVMValueRef, count), *access = NEW(LLVMValueRef, count);
    LLVMValueRef *types = NEW(LLVMValueRef, count), *qualifiers = NEW(LLVMValueRef, count);
    LLVMValueRef *names = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        const struct type *type = parameters[i]->type;
        bool is_copied = find_attribute(kernel, i + 1, "byval"), is_image = type->kind == SpvOpTypeImage;
        bool is_pointer = type->kind == SpvOpTypePointer && !is_copied;
        unsigned space = is_pointer ? space_of(parameters[i]->value) : SPACE_PRIVATE;
        spaces[i] = const_i32(is_image ? SPACE_GLOBAL : space);
        access[i] = text_node(is_image ? accesses[access_of(type)] : "none");
        types[i] = text_node(type_spelling(r, is_copied ? type->element : type));
        qualifiers[i] = text_node(is_pointer ? qualifiers_of(parameters[i]) : "");
        if (type->kind == SpvOpTypePipe) {
            access[i] = text_node(accesses[type->definition->operands[0]]);
            qualifiers[i] = text_node("pipe");
        }
        names[i] = text_node(parameters[i]->name ? parameters[i]->name : "");
        named += parameters[i]->name != NULL;
    }
    annotate_kernel(kernel, "kernel_arg_addr_space", spaces, count);
    annotate_kernel(kernel, "kernel_arg_access_qual", access, count);
    annotate_kernel(kernel, "kernel_arg_type", types, count);
    annotate_kernel(kernel, "kernel_arg_base_type", types, count);
    annotate_kernel(kernel, "kernel_arg_type_qual", qualifiers, count);
    if (named == count)
        annotate_kernel(kernel, "kernel_arg_name", names, count);
}

static void annotate_sizes(struct reader *r, LLVMValueRef kernel, const char *kind, unsigned count)
{
    LLVMValueRef sizes[3];
    for (unsigned i = 0; i < count; i++) {
        uint64_t size = r->at->opcode == SpvOpExecutionModeId ? constant_at(r, 2 + i) : word_at(r, 2 + i);
        require(r, size && size <= INT32_MAX, "a size is 0, or too large");
        sizes[i] = const_i32(size);
    }
    annotate_kernel(kernel, kind, sizes, count);
}

static void annotate_vector_hint(struct reader *r, LLVMValueRef kernel)
{
    LLVMTypeRef scalars[] = {LLVMInt8Type(), LLVMInt16Type(), LLVMInt32Type(), LLVMInt64Type(),
                             LLVMHalfType(), LLVMFloatType(), LLVMDoubleType()};
    uint32_t scalar = word_at(r, 2) & 0xffff, count = word_at(r, 2) >> 16;
    require(r, scalar < COUNT_OF(scalars), "the hinted type is unknown");
    LLVMTypeRef type = count > 1 ? LLVMVectorType(scalars[scalar], count) : scalars[scalar];
    annotate_kernel(kernel, "vec_type_hint", (LLVMValueRef[]){LLVMGetUndef(type), const_i32(1)}, 2);
}

static void apply_mode(struct reader *r, LLVMValueRef kernel)
{
    switch (word_at(r, 1)) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId: annotate_sizes(r, kernel, "reqd_work_group_size", 3); break;
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeLocalSizeHintId: annotate_sizes(r, kernel, "work_group_size_hint", 3); break;
    case SpvExecutionModeSubgroupSize: annotate_sizes(r, kernel, "intel_reqd_sub_group_size", 1); break;
    case SpvExecutionModeVecTypeHint: annotate_vector_hint(r, kernel); break;
    case SpvExecutionModeInitializer:
    case SpvExecutionModeFinalizer:
    case SpvExecutionModeDenormFlushToZero:
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeRoundingModeRTPINTEL:
    case SpvExecutionModeRoundingModeRTNINTEL: unsupported(r, spirv_name("ExecutionMode", word_at(r, 1)));
    default: break;
    }
}

static LLVMValueRef add_wrapper(struct reader *r, LLVMValueRef function)
{
    static const char *const copied[] = {"byval", "align", "noalias"};
    LLVMValueRef wrapper = LLVMAddFunction(r->module, "", LLVMGlobalGetValueType(function));
    add_attribute(wrapper, WHOLE_FUNCTION, "convergent", 0);
    add_attribute(wrapper, WHOLE_FUNCTION, "nounwind", 0);
    for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        for (size_t k = 0; k < COUNT_OF(copied); k++)
            if (find_attribute(function, i, copied[k]))
                LLVMAddAttributeAtIndex(wrapper, i, find_attribute(function, i, copied[k]));
    LLVMValueRef *arguments = NEW(LLVMValueRef, LLVMCountParams(wrapper));
    LLVMGetParams(wrapper, arguments);
    LLVMPositionBuilderAtEnd(r->builder, LLVMAppendBasicBlock(wrapper, ""));
    build_call_as_declared(r->builder, function, arguments);
    LLVMBuildRetVoid(r->builder);
    return wrapper;
}

void declare_kernels(struct reader *r, struct entity **parameters)
{
    const struct spirv_instruction *start = r->at;
    const struct entity *entity = result_entity(r);
    const struct function *facts = function_facts(r, start->result);
    /* llvm-spirv makes an entry point of each block too, though only a kernel could give it its literal. */
    if (LLVMCountParams(entity->value) && LLVMTypeOf(LLVMGetFirstParam(entity->value)) == pointer_type(SPACE_GENERIC) &&
        r->has_blocks)
        return;
    FOR_EACH (entry_point, facts->entry_points) {
        r->at = *entry_point;
        require(r, entity->type->element->kind == SpvOpTypeVoid && !LLVMIsDeclaration(entity->value),
                "a kernel returns a value, or has no body");
        /* A kernel has one name, and LLVM lets nothing call it. */
        bool is_shared = facts->is_called || facts->entry_points.count > 1;
        LLVMValueRef kernel = is_shared ? add_wrapper(r, entity->value) : entity->value;
        LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
        claim_name(r, kernel, text_at(r, 2, NULL));
        describe_arguments(r, kernel, parameters);
        FOR_EACH (mode, facts->modes) {
            r->at = *mode;
            apply_mode(r, kernel);
        }
    }
    r->at = start;
}
