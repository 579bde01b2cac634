#include "compiler/front/describe.h"
#include "compiler/front/shaping_integers.h"
#include "compiler/link/blocks.h"
#include "compiler/link/link.h"
#include "compiler/support/outputs.h"

#include <stdalign.h>
#include <string.h>

typedef ARRAY(char) byte_list;

static metadata_offset append(byte_list *block, const void *data, size_t size, size_t alignment)
{
    metadata_offset offset = (metadata_offset)align_up(block->count, alignment);
    while (block->count < offset + size)
        PUSH(*block, '\0');
    if (size)
        memcpy(block->items + offset, data, size);
    return offset;
}

static metadata_offset append_text(byte_list *block, const char *text)
{
    return append(block, text, strlen(text) + 1, 1);
}

static const char *type_name(LLVMTypeRef type, bool is_signed)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return arena_format("%s%u", type_name(LLVMGetElementType(type), is_signed), LLVMGetVectorSize(type));
    case LLVMHalfTypeKind: return "half";
    case LLVMFloatTypeKind: return "float";
    case LLVMDoubleTypeKind: return "double";
    default: break;
    }
    switch (LLVMGetIntTypeWidth(type)) {
    case 8: return is_signed ? "char" : "uchar";
    case 16: return is_signed ? "short" : "ushort";
    case 32: return is_signed ? "int" : "uint";
    default: return is_signed ? "long" : "ulong";
    }
}

/* With a space in front, or "" if the kernel lacks the attribute. */
static const char *size_attribute_text(LLVMValueRef kernel, const char *name)
{
    value_list sizes = kernel_annotation(kernel, name);
    const char *text = "";
    for (unsigned i = 0; i < sizes.count; i++)
        text = arena_format("%s%s%llu", text, i ? "," : "", LLVMConstIntGetZExtValue(sizes.items[i]));
    return sizes.count ? arena_format(" %s(%s)", name, text) : "";
}

static const char *attributes_text(LLVMValueRef kernel)
{
    const char *text = arena_format("%s%s%s", size_attribute_text(kernel, "reqd_work_group_size"),
                                    size_attribute_text(kernel, "work_group_size_hint"),
                                    size_attribute_text(kernel, "intel_reqd_sub_group_size"));
    value_list hint = kernel_annotation(kernel, "vec_type_hint");
    if (hint.count == 2)
        text = arena_format("%s vec_type_hint(%s)", text,
                            type_name(LLVMTypeOf(hint.items[0]), !LLVMIsNull(hint.items[1])));
    return *text ? text + 1 : text;
}

static struct kernel_metadata append_kernel(byte_list *block, struct known_usage *known, struct map *summaries,
                                            LLVMValueRef kernel)
{
    struct kernel_metadata metadata;
    struct argument_metadata *arguments = describe_kernel(known, kernel, &metadata);
    find_shaping_integers(summaries, kernel, arguments, &metadata);
    for (unsigned i = 0; i < metadata.argument_count; i++) {
        arguments[i].name = append_text(block, argument_annotation(kernel, "kernel_arg_name", i));
        arguments[i].type_name = append_text(block, argument_annotation(kernel, "kernel_arg_type", i));
    }
    metadata.name = append_text(block, name_of(kernel));
    metadata.attributes = append_text(block, attributes_text(kernel));
    metadata.arguments =
        append(block, arguments, metadata.argument_count * sizeof *arguments, alignof(struct argument_metadata));
    return metadata;
}

void write_metadata(LLVMModuleRef module)
{
    struct program_metadata program = {.variable_bytes = variable_bytes(module)};
    byte_list block = {NEW(char, sizeof program), sizeof program, sizeof program};

    struct known_usage known = {0};
    struct map summaries = {0};
    ARRAY(struct kernel_metadata) kernels = {0};
    FOR_EACH_FUNCTION (function, module)
        if (is_kernel(function) && LLVMGetLinkage(function) == LLVMExternalLinkage && !is_block_kernel(function) &&
            strcmp(name_of(function), VARIABLE_INITIALISER_KERNEL) != 0)
            PUSH(kernels, append_kernel(&block, &known, &summaries, function));
    program.kernel_count = kernels.count;
    FOR_EACH_FUNCTION (function, module)
        if (is_block_kernel(function))
            PUSH(kernels, append_kernel(&block, &known, &summaries, function));
    program.block_count = kernels.count - program.kernel_count;
    program.kernels =
        append(&block, kernels.items, kernels.count * sizeof *kernels.items, alignof(struct kernel_metadata));
    memcpy(block.items, &program, sizeof program);
    write_output(JOB_METADATA, block.items, block.count);
}
