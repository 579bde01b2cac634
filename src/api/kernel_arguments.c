#include "api/memory.h"
#include "api/motion_estimate.h"
#include "api/version.h"
#include "core/image_format.h"
#include "core/queue.h"
#include "core/sampler.h"
#include "core/svm.h"

#include <string.h>

/* An argument being set. */
struct setting {
    cl_kernel kernel;
    cl_uint index;
    const struct argument_metadata *parameter;
    size_t size;
    const void *value;
};

/* Reasons name the argument in this way. */
#define ARGUMENT "argument %u of %s (%s)"
#define ARGUMENT_OF(setting)                                                                                           \
    (setting)->index, kernel_name((setting)->kernel),                                                                  \
        (const char *)metadata_at((setting)->kernel->module, (setting)->parameter->type_name)

bool check_argument_index(struct call *call, cl_kernel kernel, cl_uint index)
{
    return check_kernel(call, kernel) && api_require(call, index < kernel->metadata->argument_count,
                                                     CL_INVALID_ARG_INDEX, "arg_index is %u, but %s has %u arguments",
                                                     index, kernel_name(kernel), kernel->metadata->argument_count);
}

static bool check_size(struct call *call, const struct setting *setting, size_t size)
{
    return api_require(call, setting->size == size, CL_INVALID_ARG_SIZE,
                       "arg_size is %zu, but " ARGUMENT " takes %zu bytes", setting->size, ARGUMENT_OF(setting), size);
}

static void *handle_in(const struct setting *setting)
{
    void *handle = NULL;
    if (setting->value)
        memcpy((void *)&handle, setting->value, sizeof handle);
    return handle;
}

static void set_value(struct call *call, const struct setting *setting)
{
    if (check_size(call, setting, setting->parameter->size) &&
        api_require(call, setting->value, CL_INVALID_ARG_VALUE, "arg_value is NULL for " ARGUMENT,
                    ARGUMENT_OF(setting)))
        kernel_set_argument(setting->kernel, setting->index, setting->value, (struct kernel_argument){0});
}

static void set_local(struct call *call, const struct setting *setting)
{
    if (api_require(call, !setting->value, CL_INVALID_ARG_VALUE, "arg_value must be NULL: " ARGUMENT " is local",
                    ARGUMENT_OF(setting)) &&
        api_require(call, setting->size || OPENCL_MINOR_VERSION >= 1, CL_INVALID_ARG_SIZE,
                    "arg_size is 0 for " ARGUMENT, ARGUMENT_OF(setting)))
        kernel_set_argument(setting->kernel, setting->index, &(uint64_t){setting->size}, (struct kernel_argument){0});
}

/* SPIR-V seldom says that a pointer is const, so what the code does counts too. */
static bool check_buffer_access(struct call *call, const struct setting *setting, cl_mem buffer)
{
    bool only_reads = setting->parameter->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                      setting->parameter->type_qualifier & CL_KERNEL_ARG_TYPE_CONST ||
                      (setting->index < 64 && setting->kernel->metadata->unwritten_arguments >> setting->index & 1);
    return api_require(call, only_reads || !(buffer->flags & CL_MEM_IMMUTABLE_EXT), CL_INVALID_ARG_VALUE,
                       "*arg_value is immutable, but " ARGUMENT " may be written", ARGUMENT_OF(setting));
}

static void set_buffer(struct call *call, const struct setting *setting)
{
    if (setting->value && !check_size(call, setting, sizeof(cl_mem)))
        return;
    struct kernel_argument argument = {.memory = handle_in(setting)};
    char *address = NULL;
    if (argument.memory) {
        if (!check_memory(call, argument.memory, "*arg_value") ||
            !api_require(call, memory_is_buffer(argument.memory), CL_INVALID_MEM_OBJECT,
                         "*arg_value is %s, but " ARGUMENT " takes a buffer", memory_noun(argument.memory),
                         ARGUMENT_OF(setting)) ||
            !check_buffer_access(call, setting, argument.memory))
            return;
        address = argument.memory->bytes;
        argument.is_shared = argument.memory->has_fixed_address ||
                             (argument.memory->flags & CL_MEM_USE_HOST_PTR && svm_bytes_from(call->context, address));
    }
    kernel_set_argument(setting->kernel, setting->index, (const void *)&address, argument);
}

static bool check_image_access(struct call *call, const struct setting *setting, cl_mem image)
{
    cl_kernel_arg_access_qualifier access = setting->parameter->access_qualifier;
    bool is_read_only = memory_is_read_only(image);
    bool needs_writing = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ||
                         (access == CL_KERNEL_ARG_ACCESS_READ_WRITE &&
                          (format_is_yuv(image->image.format) || image->flags & CL_MEM_IMMUTABLE_EXT));
    return api_require(call, !(image->flags & CL_MEM_NO_ACCESS_INTEL), CL_INVALID_ARG_VALUE,
                       "*arg_value has CL_MEM_NO_ACCESS_INTEL, so it cannot be " ARGUMENT, ARGUMENT_OF(setting)) &&
           api_require(call, access != CL_KERNEL_ARG_ACCESS_READ_ONLY || !(image->flags & CL_MEM_WRITE_ONLY),
                       CL_INVALID_ARG_VALUE, "*arg_value is write-only, but " ARGUMENT " is read",
                       ARGUMENT_OF(setting)) &&
           api_require(call, !needs_writing || !is_read_only, CL_INVALID_ARG_VALUE,
                       "*arg_value is read-only, but " ARGUMENT " is written", ARGUMENT_OF(setting));
}

static void set_image(struct call *call, const struct setting *setting)
{
    if (!check_size(call, setting, sizeof(cl_mem)))
        return;
    cl_mem image = handle_in(setting);
    if (check_memory(call, image, "*arg_value") &&
        api_require(call, image->type == setting->parameter->image_type, CL_INVALID_MEM_OBJECT,
                    "*arg_value is not the type of image that " ARGUMENT " takes", ARGUMENT_OF(setting)) &&
        check_image_access(call, setting, image)) {
        struct image_descriptor descriptor = image_describe(image);
        kernel_set_argument(setting->kernel, setting->index, &descriptor, (struct kernel_argument){.memory = image});
    }
}

static void set_pipe(struct call *call, const struct setting *setting)
{
    if (!check_size(call, setting, sizeof(cl_mem)))
        return;
    cl_mem pipe = handle_in(setting);
    if (check_memory(call, pipe, "*arg_value") &&
        api_require(call, pipe->type == CL_MEM_OBJECT_PIPE, CL_INVALID_MEM_OBJECT,
                    "*arg_value is %s, but " ARGUMENT " takes a pipe", memory_noun(pipe), ARGUMENT_OF(setting)))
        kernel_set_argument(setting->kernel, setting->index, (const void *)&pipe->bytes,
                            (struct kernel_argument){.memory = pipe});
}

static void set_sampler(struct call *call, const struct setting *setting)
{
    if (!check_size(call, setting, sizeof(cl_sampler)))
        return;
    cl_sampler sampler = handle_in(setting);
    if (check_object(call, sampler, OBJECT_SAMPLER, "*arg_value") &&
        check_same_context(call, sampler->context, "*arg_value"))
        kernel_set_argument(setting->kernel, setting->index, &(uint32_t){sampler_bits(sampler)},
                            (struct kernel_argument){0});
}

static void set_queue(struct call *call, const struct setting *setting)
{
    if (!check_size(call, setting, sizeof(cl_command_queue)))
        return;
    cl_command_queue queue = handle_in(setting);
    if (api_require(call, object_is(queue, OBJECT_QUEUE) && queue->device_handle && queue->context == call->context,
                    CL_INVALID_DEVICE_QUEUE,
                    "*arg_value is no device-side queue of this context, which " ARGUMENT " takes",
                    ARGUMENT_OF(setting)))
        kernel_set_argument(setting->kernel, setting->index, &queue->device_handle, (struct kernel_argument){0});
}

static void set_accelerator(struct call *call, const struct setting *setting)
{
    if (!check_size(call, setting, sizeof(cl_accelerator_intel)))
        return;
    cl_accelerator_intel accelerator = handle_in(setting);
    if (check_object(call, accelerator, OBJECT_ACCELERATOR, "*arg_value") &&
        check_same_context(call, accelerator->context, "*arg_value"))
        kernel_set_argument(setting->kernel, setting->index, &accelerator->descriptor, (struct kernel_argument){0});
}

cl_int CL_API_CALL clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    struct call call = API_CALL;
    if (!check_argument_index(&call, kernel, arg_index))
        return call.status;
    struct setting setting = {kernel, arg_index, &kernel->parameters[arg_index], arg_size, arg_value};
    switch ((enum argument_kind)setting.parameter->kind) {
    case ARGUMENT_VALUE:
        if (setting.parameter->is_queue)
            set_queue(&call, &setting);
        else if (takes_accelerator(kernel, arg_index))
            set_accelerator(&call, &setting);
        else
            (setting.parameter->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE ? set_pipe : set_value)(&call, &setting);
        break;
    case ARGUMENT_BUFFER: set_buffer(&call, &setting); break;
    case ARGUMENT_LOCAL: set_local(&call, &setting); break;
    case ARGUMENT_IMAGE: set_image(&call, &setting); break;
    case ARGUMENT_SAMPLER: set_sampler(&call, &setting); break;
    }
    return call.status;
}

static cl_int set_pointer(struct call call, cl_kernel kernel, cl_uint index, const void *pointer)
{
    if (check_kernel(&call, kernel) && check_context_svm(&call) && check_argument_index(&call, kernel, index) &&
        api_require(&call, kernel->parameters[index].kind == ARGUMENT_BUFFER, CL_INVALID_ARG_VALUE,
                    "arg_index %u of %s is not a pointer to global or constant memory", index, kernel_name(kernel)))
        kernel_set_argument(kernel, index, (const void *)&pointer,
                            (struct kernel_argument){.is_shared = pointer != NULL});
    return call.status;
}

cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    return set_pointer((struct call)API_CALL, kernel, arg_index, arg_value);
}

cl_int CL_API_CALL clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    return set_pointer((struct call)API_CALL, kernel, arg_index, arg_value);
}

cl_int CL_API_CALL clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_ulong arg_value)
{
    struct call call = API_CALL;
    /* This extension has another error than the others for the wrong kind of argument. */
    if (!check_argument_index(&call, kernel, arg_index) ||
        !api_require(&call, kernel->parameters[arg_index].kind == ARGUMENT_BUFFER, CL_INVALID_ARG_INDEX,
                     "arg_index %u of %s is not a pointer to global or constant memory", arg_index,
                     kernel_name(kernel)))
        return call.status;
    return set_pointer(call, kernel, arg_index, (const void *)(uintptr_t)arg_value);
}

/* A device reaches all shared memory anyway. What matters is that the kernel may find pointers in it. */
cl_int CL_API_CALL clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                                       const void *param_value)
{
    struct call call = API_CALL;
    bool is_list = param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS || param_name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL ||
                   param_name == CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT;
    bool is_system = param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    bool is_indirect = param_name >= CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL &&
                       param_name <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL;
    if (check_kernel(&call, kernel) && check_context_svm(&call) &&
        api_require(&call, is_list || is_system || is_indirect, CL_INVALID_VALUE,
                    "param_name 0x%x is not a setting of this call", param_name) &&
        api_require(&call, is_list ? param_value_size % sizeof(void *) == 0 : param_value_size == sizeof(cl_bool),
                    CL_INVALID_VALUE, "param_value_size %zu does not suit param_name", param_value_size) &&
        api_require(&call, param_value || !param_value_size, CL_INVALID_VALUE, "param_value is NULL") &&
        api_require(&call, !is_system || !*(const cl_bool *)param_value || call.context->has_cpu, CL_INVALID_OPERATION,
                    "param_name asks for all of the host's memory, which a GPU cannot reach")) {
        if (is_system)
            kernel->needs_host_memory = *(const cl_bool *)param_value;
        kernel->follows_pointers |= is_list ? param_value_size > 0 : *(const cl_bool *)param_value != CL_FALSE;
    }
    return call.status;
}
