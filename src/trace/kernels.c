/* Kernels, and the memory that their arguments name. */
#include "trace/kernels.h"

#include "trace/fetched.h"
#include "trace/objects.h"
#include "trace/observer.h"

#include <inttypes.h>
#include <stdio.h>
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

/* The lock is held. `handle` is what the argument holds, if it may be an object of that kind. */
static void describe_argument(struct kernel_argument *argument, const void *handle, enum object_kind kind)
{
    const struct object *memory = handle ? object_find(handle, kind) : NULL;
    argument->memory = memory ? memory->id : 0;
    argument->bytes = memory ? memory->bytes : 0;
    if (memory)
        argument->kind = kind == OBJECT_SVM || memory->is_plain_buffer ? 'm' : '?';
    else if (argument->size > sizeof argument->value ||
             (handle && (kind == OBJECT_SVM || object_find(handle, OBJECT_SAMPLER))))
        argument->kind = '?';
}

static void note_argument(cl_kernel handle, cl_uint index, const void *value, size_t size, enum object_kind kind)
{
    const void *held = NULL;
    if (value && size == sizeof held)
        memcpy((void *)&held, value, size);
    trace_lock();
    struct object *kernel = object_find(handle, OBJECT_KERNEL);
    if (kernel && index < kernel->item_count) {
        struct kernel_argument *argument = (struct kernel_argument *)kernel->items + index;
        size_t kept = value && size <= sizeof argument->value ? size : 0;
        uint64_t old_memory = argument->memory;
        char old_kind = argument->kind;
        bool is_same = argument->size == size && (!kept || memcmp(argument->value, value, kept) == 0);
        if (kept)
            memcpy(argument->value, value, kept);
        argument->kind = value ? 'v' : 'n';
        argument->size = size;
        if (value)
            describe_argument(argument, held, kind);
        else
            argument->memory = argument->bytes = 0;
        kernel->arguments_are_recorded &= is_same && argument->memory == old_memory && argument->kind == old_kind;
    }
    trace_unlock();
}

EXPORT cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    cl_int status = next()->clSetKernelArg(kernel, arg_index, arg_size, arg_value);
    if (status == CL_SUCCESS)
        note_argument(kernel, arg_index, arg_value, arg_size, OBJECT_MEMORY);
    return call_checked_for(__func__, arg_index, status);
}

EXPORT cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    cl_int status = next()->clSetKernelArgSVMPointer(kernel, arg_index, arg_value);
    if (status == CL_SUCCESS)
        note_argument(kernel, arg_index, (const void *)&arg_value, sizeof arg_value, OBJECT_SVM);
    return call_checked_for(__func__, arg_index, status);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    cl_int status = fetched.clSetKernelArgMemPointerINTEL(kernel, arg_index, arg_value);
    if (status == CL_SUCCESS)
        note_argument(kernel, arg_index, (const void *)&arg_value, sizeof arg_value, OBJECT_SVM);
    return call_checked_for(__func__, arg_index, status);
}

static char *spell_argument(char *to, const struct kernel_argument *argument)
{
    *to++ = argument->kind ? argument->kind : '?';
    if (argument->kind == 'm')
        to += sprintf(to, "%" PRIu64 ":%" PRIu64, argument->memory, argument->bytes);
    else if (argument->kind == 'n')
        to += sprintf(to, "%zu", argument->size);
    for (size_t i = 0; argument->kind == 'v' && i < 2 * argument->size; i++)
        *to++ = "0123456789abcdef"[argument->value[i / 2] >> (i % 2 ? 0 : 4) & 15];
    *to++ = ' ';
    return to;
}

/* Returns the text of a record for the caller to write and free, or NULL if the last one still holds. */
static char *describe_new_arguments(struct object *kernel, const uint64_t offset[3])
{
    if (kernel->arguments_are_recorded && memcmp(kernel->offset, offset, sizeof kernel->offset) == 0)
        return NULL;
    char *text = malloc(kernel->item_count * (2 * LONGEST_RECORDED_VALUE + 2) + 1), *end = text;
    if (!text)
        return NULL;
    for (size_t i = 0; i < kernel->item_count; i++)
        end = spell_argument(end, (const struct kernel_argument *)kernel->items + i);
    end[end > text ? -1 : 0] = '\0';
    memcpy(kernel->offset, offset, sizeof kernel->offset);
    kernel->arguments_are_recorded = true;
    return text;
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

void kernel_describe_launch(cl_kernel kernel, cl_device_id device, const size_t *offset, struct command_record *command)
{
    struct arguments_record arguments = {0};
    for (size_t i = 0; offset && i < command->dimensions; i++)
        arguments.offset[i] = offset[i];
    bool wants_arguments = counts_launches();
    char *text = NULL;
    trace_lock();
    struct object *object = object_find(kernel, OBJECT_KERNEL);
    bool new_device = object && device && object->device != device;
    if (object) {
        command->object = object->id;
        object->device = device;
        add_up_arguments(object, command);
        text = wants_arguments ? describe_new_arguments(object, arguments.offset) : NULL;
    }
    trace_unlock();
    arguments.kernel = command->object;
    if (text)
        trace_write(RECORD(RECORD_ARGUMENTS, arguments, text));
    free(text);
    if (new_device) {
        struct limits_record limits = {command->object, group_limit(kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
                                       group_limit(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)};
        trace_write(RECORD(RECORD_LIMITS, limits, NULL));
    }
}
