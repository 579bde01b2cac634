#include "api/info.h"
#include "api/motion_estimate.h"
#include "core/image_format.h"
#include "util/numbers.h"

static void answer_name(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, kernel_name((cl_kernel)subject));
}

static void answer_argument_count(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, ((cl_kernel)subject)->metadata->argument_count);
}

static void answer_attributes(const void *subject, struct info_reply *reply)
{
    const struct _cl_kernel *kernel = subject;
    bool has_source = kernel->program->origin == ORIGIN_SOURCE || kernel->program->origin == ORIGIN_LINK;
    info_append_string(reply, has_source ? metadata_at(kernel->module, kernel->metadata->attributes) : "");
}

static const struct info_row kernel_info[] = {
    INFO_COMPUTED(CL_KERNEL_FUNCTION_NAME, answer_name),
    INFO_COMPUTED(CL_KERNEL_NUM_ARGS, answer_argument_count),
    INFO_COMPUTED(CL_KERNEL_REFERENCE_COUNT, info_reference_count),
    INFO_FIELD(CL_KERNEL_CONTEXT, struct _cl_kernel, cl_context, context),
    INFO_FIELD(CL_KERNEL_PROGRAM, struct _cl_kernel, cl_program, program),
    INFO_COMPUTED(CL_KERNEL_ATTRIBUTES, answer_attributes),
    {0},
};

cl_int CL_API_CALL clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                                   void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (check_kernel(&call, kernel))
        info_answer(&call, kernel_info, kernel, param_name,
                    (struct info_request){param_value_size, param_value, param_value_size_ret});
    return call.status;
}

struct argument_subject {
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    const char *type_name, *name;
};

static void answer_argument_type(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, ((const struct argument_subject *)subject)->type_name);
}

static void answer_argument_name(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, ((const struct argument_subject *)subject)->name);
}

static const struct info_row argument_info[] = {
    INFO_FIELD(CL_KERNEL_ARG_ADDRESS_QUALIFIER, struct argument_subject, cl_kernel_arg_address_qualifier, address),
    INFO_FIELD(CL_KERNEL_ARG_ACCESS_QUALIFIER, struct argument_subject, cl_kernel_arg_access_qualifier, access),
    INFO_FIELD(CL_KERNEL_ARG_TYPE_QUALIFIER, struct argument_subject, cl_kernel_arg_type_qualifier, qualifiers),
    INFO_COMPUTED(CL_KERNEL_ARG_TYPE_NAME, answer_argument_type),
    INFO_COMPUTED(CL_KERNEL_ARG_NAME, answer_argument_name),
    {0},
};

cl_int CL_API_CALL clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                                      size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_argument_index(&call, kernel, arg_indx) ||
        !api_require(&call, kernel->metadata->flags & KERNEL_HAS_ARGUMENT_NAMES, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                     "kernel comes from a binary or SPIR-V without the names of its arguments"))
        return call.status;
    const struct argument_metadata *parameter = &kernel->parameters[arg_indx];
    struct argument_subject subject = {parameter->address_qualifier, parameter->access_qualifier,
                                       parameter->type_qualifier, metadata_at(kernel->module, parameter->type_name),
                                       metadata_at(kernel->module, parameter->name)};
    return info_answer(&call, argument_info, &subject, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}

/* A kernel on one device. */
struct group_subject {
    size_t most_items;
    const uint64_t *required_size;
    cl_ulong local_bytes, private_bytes;
    size_t sub_group_size, required_sub_group_size;
    size_t input; /* of a sub-group query: the items in a group, or a count of sub-groups */
};

static bool describe_groups(struct call *call, cl_kernel kernel, cl_device_id device, struct group_subject *subject)
{
    if (!check_kernel(call, kernel))
        return false;
    if (!device && kernel->program->slot_count == 1)
        device = kernel->program->slots[0].device;
    if (!check_object(call, device, OBJECT_DEVICE, "device"))
        return false;
    const struct kernel_build *built = kernel_build_for(kernel, device);
    if (!api_require(call, built, CL_INVALID_DEVICE, "device is not one that the kernel was built for"))
        return false;
    *subject = (struct group_subject){.most_items = kernel_group_limits(built).most_items,
                                      .required_size = built->metadata->required_local_size,
                                      .local_bytes = built->metadata->local_bytes + kernel_local_argument_bytes(kernel),
                                      .private_bytes = built->metadata->private_bytes,
                                      .sub_group_size = kernel_group_limits(built).sub_group_size,
                                      .required_sub_group_size = built->metadata->required_sub_group_size};
    return true;
}

static void answer_required_size(const void *subject, struct info_reply *reply)
{
    for (int dimension = 0; dimension < 3; dimension++)
        INFO_APPEND(reply, size_t, ((const struct group_subject *)subject)->required_size[dimension]);
}

static void answer_preferred_multiple(const void *subject, struct info_reply *reply)
{
    const struct group_subject *group = subject;
    INFO_APPEND(reply, size_t, min_size(group->sub_group_size, group->most_items));
}

static const struct info_row group_info[] = {
    INFO_FIELD(CL_KERNEL_WORK_GROUP_SIZE, struct group_subject, size_t, most_items),
    INFO_COMPUTED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, answer_required_size),
    INFO_FIELD(CL_KERNEL_LOCAL_MEM_SIZE, struct group_subject, cl_ulong, local_bytes),
    INFO_COMPUTED(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, answer_preferred_multiple),
    INFO_FIELD(CL_KERNEL_PRIVATE_MEM_SIZE, struct group_subject, cl_ulong, private_bytes),
    INFO_CONSTANT(CL_KERNEL_SPILL_MEM_SIZE_INTEL, cl_ulong, 0), /* private memory is the stack, which spills share */
    {0},
};

static const struct info_row built_in_info[] = {
    INFO_CONSTANT(CL_KERNEL_GLOBAL_WORK_SIZE, size_t, MAX_IMAGE_2D_EXTENT, MAX_IMAGE_2D_EXTENT, 1),
    {0},
};

cl_int CL_API_CALL clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                            size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    struct group_subject subject;
    if (describe_groups(&call, kernel, device, &subject))
        info_answer(&call, is_built_in(kernel) && info_has(built_in_info, param_name) ? built_in_info : group_info,
                    &subject, param_name, (struct info_request){param_value_size, param_value, param_value_size_ret});
    return call.status;
}

static void answer_sub_group_size(const void *subject, struct info_reply *reply)
{
    const struct group_subject *group = subject;
    INFO_APPEND(reply, size_t, min_size(group->sub_group_size, group->input));
}

static void answer_sub_group_count(const void *subject, struct info_reply *reply)
{
    const struct group_subject *group = subject;
    INFO_APPEND(reply, size_t, divide_up(group->input, group->sub_group_size));
}

static void answer_most_sub_groups(const void *subject, struct info_reply *reply)
{
    const struct group_subject *group = subject;
    INFO_APPEND(reply, size_t, divide_up(group->most_items, group->sub_group_size));
}

/* The room for the answer says how many dimensions it has. */
static void answer_size_for_count(const void *subject, struct info_reply *reply)
{
    const struct group_subject *group = subject;
    size_t items = group->input <= group->most_items / group->sub_group_size ? group->input * group->sub_group_size : 0;
    if (group->required_size[0] && (group->required_size[0] != items || size_product(group->required_size) != items))
        items = 0;
    size_t dimensions = reply->capacity ? min_size(reply->capacity / sizeof(size_t), 3) : 3;
    INFO_APPEND(reply, size_t, items);
    for (size_t dimension = 1; dimension < dimensions; dimension++)
        INFO_APPEND(reply, size_t, items ? 1 : 0);
}

static const struct info_row sub_group_info[] = {
    INFO_COMPUTED(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, answer_sub_group_size),
    INFO_COMPUTED(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, answer_sub_group_count),
    INFO_COMPUTED(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, answer_size_for_count),
    INFO_COMPUTED(CL_KERNEL_MAX_NUM_SUB_GROUPS, answer_most_sub_groups),
    INFO_FIELD(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, struct group_subject, size_t, required_sub_group_size),
    INFO_CONSTANT(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0),
    {0},
};

static bool read_sub_group_input(struct call *call, cl_kernel_sub_group_info query, size_t size, const size_t *values,
                                 size_t *product)
{
    size_t most_values = query == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT ? 1 : 0;
    if (query == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE || query == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
        most_values = 3;
    if (!most_values)
        return true;
    if (!api_require(call, values && size && size % sizeof *values == 0 && size / sizeof *values <= most_values,
                     CL_INVALID_VALUE, "input_value must be 1 to %zu values of size_t", most_values))
        return false;
    *product = 1;
    for (size_t index = 0; index < size / sizeof *values; index++)
        *product *= values[index];
    return true;
}

cl_int CL_API_CALL clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info param_name,
                                           size_t input_value_size, const void *input_value, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    struct group_subject subject;
    if (describe_groups(&call, kernel, device, &subject) &&
        read_sub_group_input(&call, param_name, input_value_size, input_value, &subject.input))
        info_answer(&call, sub_group_info, &subject, param_name,
                    (struct info_request){param_value_size, param_value, param_value_size_ret});
    return call.status;
}
