/* Kernels, and the memory that their arguments name. */
#include "trace/kernels.h"

#include "trace/fetched.h"
#include "trace/objects.h"

#include <stdlib.h>
#include <string.h>

static char *kernel_name(cl_kernel kernel)
{
    size_t size = 0;
    next()->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = calloc(size + 1, 1);
    if (name && size)
        next()->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    return name;
}

static uint64_t track_kernel(const char *function, cl_kernel kernel, cl_kernel original)
{
    cl_program program = NULL;
    cl_uint count = 0;
    next()->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program, NULL);
    next()->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    struct object object = {.handle = kernel, .kind = OBJECT_KERNEL};
    object.items = count ? calloc(count, sizeof(struct kernel_argument)) : NULL;
    object.item_count = object.items ? count : 0;

    trace_lock();
    const struct object *source = object_find(original, OBJECT_KERNEL);
    if (object.items && source && source->item_count == count)
        memcpy(object.items, source->items, count * sizeof(struct kernel_argument));
    trace_unlock();

    char *name = kernel_name(kernel);
    uint64_t id =
        object_add(object, (struct object_record){.parent = object_copy(program, OBJECT_PROGRAM).id}, function, name);
    free(name);
    return id;
}

EXPORT cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    CREATE(cl_kernel, next()->clCreateKernel(program, kernel_name, &status), track_kernel(__func__, created, NULL));
}

EXPORT cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    CREATE(cl_kernel, next()->clCloneKernel(source_kernel, &status), track_kernel(__func__, created, source_kernel));
}

EXPORT cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                       cl_uint *num_kernels_ret)
{
    struct call call = call_begin(__func__, ACTIVITY_CREATE);
    cl_uint own_count = 0, *count = num_kernels_ret ? num_kernels_ret : &own_count;
    if (call_returned(&call, next()->clCreateKernelsInProgram(program, num_kernels, kernels, count)) && kernels)
        for (cl_uint i = 0; i < *count; i++)
            track_kernel(__func__, kernels[i], NULL);
    return call_end(&call, NULL);
}

static void note_argument(cl_kernel handle, cl_uint index, const void *value, enum object_kind kind)
{
    trace_lock();
    const struct object *kernel = object_find(handle, OBJECT_KERNEL);
    if (kernel && index < kernel->item_count) {
        const struct object *memory = value ? object_find(value, kind) : NULL;
        struct kernel_argument *arguments = kernel->items;
        arguments[index] = memory ? (struct kernel_argument){memory->id, memory->bytes} : (struct kernel_argument){0};
    }
    trace_unlock();
}

EXPORT cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    cl_int status = next()->clSetKernelArg(kernel, arg_index, arg_size, arg_value);
    if (status == CL_SUCCESS && arg_size == sizeof(cl_mem)) {
        cl_mem memory = NULL;
        if (arg_value)
            memcpy((void *)&memory, arg_value, sizeof(cl_mem));
        note_argument(kernel, arg_index, memory, OBJECT_MEMORY);
    }
    return call_checked_for(__func__, arg_index, status);
}

EXPORT cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    cl_int status = next()->clSetKernelArgSVMPointer(kernel, arg_index, arg_value);
    if (status == CL_SUCCESS)
        note_argument(kernel, arg_index, arg_value, OBJECT_SVM);
    return call_checked_for(__func__, arg_index, status);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    cl_int status = fetched.clSetKernelArgMemPointerINTEL(kernel, arg_index, arg_value);
    if (status == CL_SUCCESS)
        note_argument(kernel, arg_index, arg_value, OBJECT_SVM);
    return call_checked_for(__func__, arg_index, status);
}

static void add_up_arguments(const struct object *kernel, struct command_record *command)
{
    const struct kernel_argument *arguments = kernel->items;
    for (size_t i = 0; i < kernel->item_count; i++) {
        size_t first = 0;
        while (arguments[first].memory != arguments[i].memory)
            first++;
        if (first == i)
            command->bytes += arguments[i].bytes;
        if (arguments[i].bytes > command->largest_argument)
            command->largest_argument = arguments[i].bytes;
    }
}

static uint64_t group_limit(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info which)
{
    size_t value = 0;
    next()->clGetKernelWorkGroupInfo(kernel, device, which, sizeof value, &value, NULL);
    return value;
}

void kernel_describe_launch(cl_kernel kernel, cl_device_id device, struct command_record *command)
{
    trace_lock();
    struct object *object = object_find(kernel, OBJECT_KERNEL);
    bool new_device = object && device && object->device != device;
    if (object) {
        command->object = object->id;
        object->device = device;
        add_up_arguments(object, command);
    }
    trace_unlock();
    if (new_device) {
        struct limits_record limits = {command->object, group_limit(kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
                                       group_limit(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)};
        trace_write(RECORD(RECORD_LIMITS, limits, NULL));
    }
}
