#include "api/memory.h"
#include "util/numbers.h"

#include <stdalign.h>
#include <string.h>

typedef void CL_CALLBACK native_function(void *arguments);

struct native_work {
    struct call_work call;
    native_function *function;
    bool has_arguments;
    alignas(max_align_t) char arguments[];
};

static void run_native_kernel(struct call_work *details)
{
    struct native_work *work = (struct native_work *)details;
    work->function(work->has_arguments ? work->arguments : NULL);
}

/* Each buffer comes with the place in the block of arguments where its address belongs. */
static bool check_buffers(struct call *call, const cl_mem *buffers, const void **places, cl_uint count,
                          const void *block, size_t size)
{
    if (!check_optional_list(call, buffers, count, "mem_list") ||
        !check_optional_list(call, places, count, "args_mem_loc"))
        return false;
    for (cl_uint i = 0; i < count; i++) {
        if (size < sizeof(void *) || (uintptr_t)places[i] - (uintptr_t)block > size - sizeof(void *))
            return api_error(call, CL_INVALID_VALUE, "args_mem_loc[%u] is not within args", i);
        if (buffers[i] && !check_buffer(call, buffers[i], "an entry of mem_list"))
            return false;
    }
    return true;
}

cl_int CL_API_CALL clEnqueueNativeKernel(cl_command_queue command_queue, native_function *user_func, void *args,
                                         size_t cb_args, cl_uint num_mem_objects, const cl_mem *mem_list,
                                         const void **args_mem_loc, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (!check_enqueue(&call, &enqueue) ||
        !api_require(&call, !gpu_operations(command_queue->device), CL_INVALID_OPERATION,
                     "command_queue is a GPU's, which runs no native kernels") ||
        !check_pointer(&call, user_func, "user_func") || !check_optional_list(&call, args, cb_args, "args") ||
        !check_buffers(&call, mem_list, args_mem_loc, num_mem_objects, args, cb_args))
        return call.status;
    struct command_shape shape = {CL_COMMAND_NATIVE_KERNEL, WORK_CALL,
                                  saturating_add(sizeof(struct native_work), cb_args), num_mem_objects};
    cl_event command = enqueue_prepare(&call, &enqueue, shape);
    if (!command)
        return call.status;
    struct native_work *work = command->work.details;
    *work = (struct native_work){{run_native_kernel}, user_func, args != NULL};
    if (args)
        memcpy(work->arguments, args, cb_args);
    for (cl_uint i = 0; i < num_mem_objects; i++) {
        void *address = mem_list[i] ? mem_list[i]->bytes : NULL;
        memcpy(work->arguments + ((const char *)args_mem_loc[i] - (char *)args), &address, sizeof address);
        if (mem_list[i])
            command_use(command, use_of_whole(mem_list[i], USE_READS | USE_WRITES));
    }
    enqueue_submit(&call, &enqueue, command);
    return call.status;
}
