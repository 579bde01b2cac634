#include "compiler/front/describe.h"

#include "abi/image.h"
#include "compiler/front/usage.h"
#include "compiler/link/blocks.h"
#include "compiler/support/edit.h"
#include "compiler/support/fail.h"

#include <CL/cl.h>
#include <string.h>

static const struct {
    const char *name;
    cl_mem_object_type type;
} image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
};

void annotate_kernel(LLVMValueRef kernel, const char *kind, LLVMValueRef *values, unsigned count)
{
    LLVMMetadataRef *parts = NEW(LLVMMetadataRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMValueAsMetadata(values[i]);
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindID(kind, (unsigned)strlen(kind)),
                          LLVMMDNodeInContext2(LLVMGetGlobalContext(), parts, count));
}

value_list kernel_annotation(LLVMValueRef kernel, const char *name)
{
    LLVMValueRef node = global_metadata(kernel, name);
    value_list operands = {0};
    if (node) {
        operands.count = operands.capacity = LLVMGetMDNodeNumOperands(node);
        operands.items = NEW(LLVMValueRef, operands.count);
        LLVMGetMDNodeOperands(node, operands.items);
    }
    return operands;
}

const char *argument_annotation(LLVMValueRef kernel, const char *name, unsigned index)
{
    value_list entries = kernel_annotation(kernel, name);
    unsigned length = 0;
    const char *text = index < entries.count ? LLVMGetMDString(entries.items[index], &length) : NULL;
    return text ? arena_format("%.*s", (int)length, text) : "";
}

static cl_mem_object_type image_type_named(const char *name)
{
    for (unsigned i = 0; i < COUNT_OF(image_types); i++)
        if (!strcmp(name, image_types[i].name))
            return image_types[i].type;
    return 0;
}

static cl_kernel_arg_access_qualifier access_qualifier_named(const char *name)
{
    if (!strcmp(name, "write_only"))
        return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    return strcmp(name, "read_write") ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_READ_WRITE;
}

static uint32_t type_qualifiers_named(const char *names)
{
    return (strstr(names, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (strstr(names, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (strstr(names, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

static void describe_pointer(LLVMValueRef kernel, unsigned index, struct argument_metadata *argument)
{
    unsigned space = space_of(LLVMGetParam(kernel, index));
    argument->kind = space == SPACE_LOCAL ? ARGUMENT_LOCAL : ARGUMENT_BUFFER;
    switch (space) {
    case SPACE_GLOBAL: argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_GLOBAL; break;
    case SPACE_CONSTANT: argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_CONSTANT; break;
    case SPACE_LOCAL: argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_LOCAL; break;
    default: fail("argument %u of kernel '%s' must point to global, constant or local memory", index, name_of(kernel));
    }
}

/* Leaves the offset to the caller. Returns the alignment of the slot. */
static uint64_t describe_argument(LLVMValueRef kernel, unsigned index, struct argument_metadata *argument)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    LLVMAttributeRef by_value = find_attribute(kernel, index + 1, "byval");
    LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(kernel, index));
    const char *type_name = argument_annotation(kernel, "kernel_arg_base_type", index);
    const char *qualifiers = argument_annotation(kernel, "kernel_arg_type_qual", index);
    value_list captures = kernel_annotation(kernel, CAPTURE_OFFSETS);

    *argument = (struct argument_metadata){
        .kind = ARGUMENT_VALUE,
        .size = (uint32_t)size_of(module, type),
        .image_type = image_type_named(type_name),
        .address_qualifier = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        .access_qualifier = CL_KERNEL_ARG_ACCESS_NONE,
        .type_qualifier = type_qualifiers_named(qualifiers),
        .is_queue = !strcmp(type_name, "queue_t"),
        .capture_offset = index < captures.count ? (uint32_t)LLVMConstIntGetZExtValue(captures.items[index]) : 0,
    };
    if (argument->image_type) {
        argument->kind = ARGUMENT_IMAGE;
        argument->size = sizeof(struct image_descriptor);
        argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_GLOBAL;
        argument->access_qualifier =
            access_qualifier_named(argument_annotation(kernel, "kernel_arg_access_qual", index));
    } else if (strstr(qualifiers, "pipe")) {
        argument->type_qualifier = CL_KERNEL_ARG_TYPE_PIPE;
        argument->address_qualifier = CL_KERNEL_ARG_ADDRESS_GLOBAL;
        argument->access_qualifier =
            access_qualifier_named(argument_annotation(kernel, "kernel_arg_access_qual", index));
    } else if (!strcmp(type_name, "sampler_t")) {
        argument->kind = ARGUMENT_SAMPLER;
        argument->size = sizeof(uint32_t);
    } else if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        describe_pointer(kernel, index, argument);
    }

    /* A structure's LLVM type does not show an `aligned` attribute. */
    uint64_t alignment = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module), type);
    LLVMAttributeRef declared = by_value ? find_attribute(kernel, index + 1, "align") : NULL;
    return declared && LLVMGetEnumAttributeValue(declared) > alignment ? LLVMGetEnumAttributeValue(declared)
                                                                       : alignment;
}

static bool needs_uniform_groups(LLVMValueRef kernel)
{
    static const char name[] = UNIFORM_GROUPS_ATTRIBUTE;
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(kernel, WHOLE_FUNCTION, name, sizeof name - 1);
    unsigned length;
    return attribute && starts_with(LLVMGetStringAttributeValue(attribute, &length), "true");
}

struct argument_metadata *describe_kernel(struct known_usage *known, LLVMValueRef kernel,
                                          struct kernel_metadata *metadata)
{
    *metadata = (struct kernel_metadata){.argument_count = LLVMCountParams(kernel)};
    measure_usage(known, kernel, metadata);
    if (needs_uniform_groups(kernel))
        metadata->flags |= KERNEL_NEEDS_UNIFORM_GROUPS;
    if (kernel_annotation(kernel, "kernel_arg_name").items)
        metadata->flags |= KERNEL_HAS_ARGUMENT_NAMES;
    value_list required = kernel_annotation(kernel, "reqd_work_group_size");
    for (unsigned i = 0; required.count && i < 3; i++)
        metadata->required_local_size[i] = i < required.count ? LLVMConstIntGetZExtValue(required.items[i]) : 1;

    value_list lanes = kernel_annotation(kernel, "intel_reqd_sub_group_size");
    metadata->required_sub_group_size = lanes.count ? (uint32_t)LLVMConstIntGetZExtValue(lanes.items[0]) : 0;

    struct argument_metadata *arguments = NEW(struct argument_metadata, metadata->argument_count);
    for (unsigned i = 0; i < metadata->argument_count; i++) {
        uint64_t alignment = describe_argument(kernel, i, &arguments[i]);
        arguments[i].offset = (uint32_t)align_up(metadata->argument_block_size, alignment);
        metadata->argument_block_size = arguments[i].offset + arguments[i].size;
        if (arguments[i].kind == ARGUMENT_LOCAL)
            metadata->flags |= KERNEL_USES_GROUPS;
    }
    return arguments;
}
