/* Launches in command buffers. To update one is to prepare it again, from a clone of its kernel. */
#include "api/command_buffer.h"
#include "api/info.h"
#include "api/program.h"
#include "api/properties.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_mutable(cl_command_buffer_khr buffer)
{
    return property_value(buffer->properties, CL_COMMAND_BUFFER_FLAGS_KHR, 0) & CL_COMMAND_BUFFER_MUTABLE_KHR;
}

static bool lacks_arguments(cl_kernel kernel)
{
    for (cl_uint index = 0; index < kernel->metadata->argument_count; index++)
        if (!kernel->arguments[index].is_set)
            return true;
    return false;
}

/* NULL leaves a part as it is. */
static void set_range(struct dispatch *dispatch, cl_uint work_dim, const size_t *offset, const size_t *global,
                      const size_t *local)
{
    if (offset)
        memcpy(dispatch->offset, offset, work_dim * sizeof *offset);
    if (global)
        memcpy(dispatch->global, global, work_dim * sizeof *global);
    if (local)
        memcpy(dispatch->local, local, work_dim * sizeof *local);
    dispatch->has_local |= local != NULL;
}

/* There is no step while an argument is still to come. */
static bool prepare_step(struct call *call, cl_mutable_command_khr command, struct dispatch *dispatch, cl_event *step)
{
    *step = NULL;
    dispatch->lacks_arguments = is_mutable(command->buffer) && command->updatable & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR &&
                                lacks_arguments(dispatch->kernel);
    if (!dispatch->lacks_arguments)
        call->status =
            clEnqueueNDRangeKernel(command->buffer->recorder, dispatch->kernel, command->work_dim, dispatch->offset,
                                   dispatch->global, dispatch->has_local ? dispatch->local : NULL, 0, NULL, step);
    return call->status == CL_SUCCESS;
}

static bool check_dispatch_properties(struct call *call, cl_command_buffer_khr buffer, const cl_properties *properties,
                                      const size_t *local)
{
    cl_properties bad =
        find_bad_property(properties, (cl_properties[]){CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, DISPATCH_ASSERTS, 0});
    cl_bitfield asserts =
        property_value(properties, DISPATCH_ASSERTS, 0) | property_value(buffer->properties, COMMAND_BUFFER_ASSERTS, 0);
    return api_require(call, !bad, CL_INVALID_VALUE, BAD_PROPERTY, "properties", bad) &&
           check_flags(call, property_value(properties, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 0),
                       ALL_DISPATCH_FIELDS, "properties") &&
           check_flags(call, asserts, ASSERT_NO_ADDITIONAL_WORK_GROUPS, "properties") &&
           api_require(call, !asserts || local, CL_INVALID_VALUE,
                       "local_work_size is NULL, but the number of groups is asserted");
}

static cl_mutable_command_khr create_dispatch(cl_command_buffer_khr buffer, const cl_properties *properties,
                                              cl_kernel kernel, cl_uint work_dim)
{
    cl_mutable_command_khr command = malloc(sizeof *command);
    cl_kernel clone = command ? kernel_clone(kernel) : NULL;
    if (!clone) {
        free(command);
        return NULL;
    }
    *command = (struct _cl_mutable_command_khr){
        .buffer = buffer,
        .kernel = kernel,
        .work_dim = work_dim,
        .dispatch.kernel = clone,
        .updatable = property_value(properties, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, ALL_DISPATCH_FIELDS)};
    command->property_count = copy_properties(command->properties, properties);
    object_init(&command->object, OBJECT_MUTABLE_COMMAND, NULL);
    object_retain(kernel);
    return command;
}

cl_int CL_API_CALL apiCommandNDRangeKernel(RECORD_PARAMETERS, cl_kernel kernel, cl_uint work_dim,
                                           const size_t *global_work_offset, const size_t *global_work_size,
                                           const size_t *local_work_size, SYNC_PARAMETERS)
{
    struct call call = {.name = "clCommandNDRangeKernelKHR"};
    if (!check_recording(&call, &RECORDING) || !check_kernel(&call, kernel) ||
        !check_dispatch_properties(&call, command_buffer, properties, local_work_size) ||
        !api_require(&call, work_dim >= 1 && work_dim <= 3, CL_INVALID_WORK_DIMENSION, "work_dim is %u, not 1, 2 or 3",
                     work_dim))
        return call.status;
    cl_mutable_command_khr command = create_dispatch(command_buffer, properties, kernel, work_dim);
    if (!check_allocated(&call, command))
        return call.status;
    set_range(&command->dispatch, work_dim, global_work_offset, global_work_size, local_work_size);
    cl_event step;
    if (!prepare_step(&call, command, &command->dispatch, &step))
        dispatch_free(command);
    else if (finish_recording(&call, &RECORDING, step, command) && mutable_handle)
        *mutable_handle = command;
    return call.status;
}

static bool check_update(struct call *call, cl_command_buffer_khr buffer, cl_uint type,
                         const struct dispatch_update *update)
{
    if (!api_require(call, type == UPDATE_OF_DISPATCH, CL_INVALID_VALUE, "config_types has the unknown type %u",
                     type) ||
        !check_pointer(call, update, "an entry of configs") ||
        !check_object(call, update->command, OBJECT_MUTABLE_COMMAND, "a config's command"))
        return false;
    cl_bitfield fields = (update->global_work_offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0U) |
                         (update->global_work_size ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0U) |
                         (update->local_work_size ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0U) |
                         (update->num_args || update->num_svm_args ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0U) |
                         (update->num_exec_infos ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0U);
    return api_require(call, update->command->buffer == buffer, CL_INVALID_MUTABLE_COMMAND_KHR,
                       "a config's command is of another buffer") &&
           api_require(call, !update->work_dim || update->work_dim == update->command->work_dim, CL_INVALID_OPERATION,
                       "a config's work_dim is %u, but the command's is %u", update->work_dim,
                       update->command->work_dim) &&
           api_require(call, !(fields & ~update->command->updatable), CL_INVALID_OPERATION,
                       "a config changes the fields 0x%" PRIx64 ", which were not recorded as updatable",
                       fields & ~update->command->updatable) &&
           check_optional_list(call, update->arg_list, update->num_args, "arg_list") &&
           check_optional_list(call, update->arg_svm_list, update->num_svm_args, "arg_svm_list") &&
           check_optional_list(call, update->exec_info_list, update->num_exec_infos, "exec_info_list");
}

static cl_int update_kernel(cl_kernel kernel, const struct dispatch_update *update)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < update->num_args; i++)
        status = clSetKernelArg(kernel, update->arg_list[i].arg_index, update->arg_list[i].arg_size,
                                update->arg_list[i].arg_value);
    for (cl_uint i = 0; !status && i < update->num_svm_args; i++)
        status = clSetKernelArgSVMPointer(kernel, update->arg_svm_list[i].arg_index, update->arg_svm_list[i].arg_value);
    for (cl_uint i = 0; !status && i < update->num_exec_infos; i++)
        status = clSetKernelExecInfo(kernel, update->exec_info_list[i].param_name,
                                     update->exec_info_list[i].param_value_size, update->exec_info_list[i].param_value);
    return status;
}

static bool has_uniform_groups(const struct dispatch *dispatch)
{
    for (int dimension = 0; dimension < 3; dimension++)
        if (dispatch->local[dimension] && dispatch->global[dimension] % dispatch->local[dimension])
            return false;
    return true;
}

/* Several updates of one command build on each other. */
static bool revise(struct call *call, const struct dispatch_update *update, struct revision *revision)
{
    cl_mutable_command_khr command = update->command;
    const struct dispatch *latest = command->pending ? command->pending : &command->dispatch;
    *revision = (struct revision){command, *latest, NULL};
    struct dispatch *dispatch = command->pending = &revision->dispatch;
    set_range(dispatch, command->work_dim, update->global_work_offset, update->global_work_size,
              update->local_work_size);
    dispatch->kernel = kernel_clone(latest->kernel);
    return check_allocated(call, dispatch->kernel) &&
           (call->status = update_kernel(dispatch->kernel, update)) == CL_SUCCESS &&
           prepare_step(call, command, dispatch, &revision->step) &&
           api_require(call, has_uniform_groups(dispatch) == has_uniform_groups(latest), CL_INVALID_OPERATION,
                       "a config changes whether the work-groups are all of one size");
}

static void free_revisions(struct revision *revisions, cl_uint count)
{
    for (cl_uint i = 0; i < count && revisions[i].command; i++) {
        revisions[i].command->pending = NULL;
        if (revisions[i].dispatch.kernel)
            object_release(revisions[i].dispatch.kernel);
        if (revisions[i].step)
            object_release(revisions[i].step);
    }
    free(revisions);
}

cl_int CL_API_CALL apiUpdateMutableCommands(cl_command_buffer_khr command_buffer, cl_uint num_configs,
                                            const cl_uint *config_types, const void *const *configs)
{
    struct call call = {.name = "clUpdateMutableCommandsKHR"};
    if (!check_command_buffer(&call, command_buffer) ||
        !api_require(&call, command_buffer->is_finalised, CL_INVALID_OPERATION,
                     "command_buffer has not been finalised") ||
        !api_require(&call, is_mutable(command_buffer), CL_INVALID_OPERATION,
                     "command_buffer was not created with CL_COMMAND_BUFFER_MUTABLE_KHR") ||
        !check_optional_list(&call, config_types, num_configs, "config_types") ||
        !check_optional_list(&call, (const void *)configs, num_configs, "configs"))
        return call.status;
    struct revision *revisions = calloc((size_t)num_configs + 1, sizeof *revisions);
    if (!check_allocated(&call, revisions))
        return call.status;
    cl_uint done = 0;
    while (done < num_configs && check_update(&call, command_buffer, config_types[done], configs[done]) &&
           revise(&call, configs[done], &revisions[done]))
        done++;
    if (done == num_configs)
        check_allocated(&call, command_buffer_revise(command_buffer, revisions, num_configs));
    free_revisions(revisions, num_configs);
    return call.status;
}

static void answer_queue(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_command_queue, ((const struct _cl_mutable_command_khr *)subject)->buffer->queue);
}

static void answer_properties(const void *subject, struct info_reply *reply)
{
    const struct _cl_mutable_command_khr *command = subject;
    info_append(reply, command->properties, command->property_count * sizeof *command->properties);
}

#define DEFINE_RANGE_ANSWER(part)                                                                                      \
    static void answer_##part(const void *subject, struct info_reply *reply)                                           \
    {                                                                                                                  \
        const struct _cl_mutable_command_khr *command = subject;                                                       \
        info_append(reply, command->dispatch.part, command->work_dim * sizeof(size_t));                                \
    }
DEFINE_RANGE_ANSWER(offset)
DEFINE_RANGE_ANSWER(global)
DEFINE_RANGE_ANSWER(local)

#define COMMAND_FIELD(query, type, member) INFO_FIELD(query, struct _cl_mutable_command_khr, type, member)

static const struct info_row command_info[] = {
    INFO_COMPUTED(CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR, answer_queue),
    COMMAND_FIELD(CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR, cl_command_buffer_khr, buffer),
    INFO_CONSTANT(CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR, cl_command_type, CL_COMMAND_NDRANGE_KERNEL),
    INFO_COMPUTED(MUTABLE_COMMAND_PROPERTIES, answer_properties),
    COMMAND_FIELD(CL_MUTABLE_DISPATCH_KERNEL_KHR, cl_kernel, kernel),
    COMMAND_FIELD(CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, cl_uint, work_dim),
    INFO_COMPUTED(CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR, answer_offset),
    INFO_COMPUTED(CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, answer_global),
    INFO_COMPUTED(CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR, answer_local),
    {0},
};

cl_int CL_API_CALL apiGetMutableCommandInfo(cl_mutable_command_khr command, cl_uint param_name, size_t param_value_size,
                                            void *param_value, size_t *param_value_size_ret)
{
    struct call call = {.name = "clGetMutableCommandInfoKHR"};
    if (check_object(&call, command, OBJECT_MUTABLE_COMMAND, "command") && check_command_buffer(&call, command->buffer))
        info_answer(&call, command_info, command, param_name,
                    (struct info_request){param_value_size, param_value, param_value_size_ret});
    return call.status;
}
