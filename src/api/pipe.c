/* Pipes. To the host, one is only memory that kernels may be given. */
#include "abi/pipe.h"
#include "api/info.h"
#include "api/memory.h"
#include "api/transfer.h"
#include "core/residence.h"

#include <stdlib.h>
#include <string.h>

static bool has_pipes(cl_context context)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (device_capabilities(context->devices[i])->has_pipes)
            return true;
    return false;
}

/* Devices can use it at the same time. */
static cl_mem create_shared(cl_context context, cl_mem_flags flags, size_t size, struct pipe_header header)
{
    cl_mem pipe = memory_create_fixed(context, flags, size, NULL);
    if (pipe) {
        memset(pipe->bytes, 0, context->first_gpu ? size : 0); /* The CPU's own storage starts as zeros. */
        *(struct pipe_header *)pipe->bytes = header;
    }
    return pipe;
}

/* It moves between devices as a buffer does. */
static cl_mem create_moving(cl_context context, cl_mem_flags flags, size_t size, struct pipe_header header)
{
    char *contents = calloc(1, size);
    cl_mem pipe = contents ? memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size, NULL) : NULL;
    if (pipe) {
        struct region region = plain_bytes(size);
        memcpy(contents, &header, sizeof header);
        if (!memory_initialise(pipe,
                               (struct copy_work){packed(pipe->bytes, region), packed(contents, region), region})) {
            object_release(pipe);
            pipe = NULL;
        }
    }
    free(contents);
    return pipe;
}

cl_mem CL_API_CALL clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                                cl_uint pipe_max_packets, const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    const cl_mem_flags usual_flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    bool is_valid =
        check_context(&call, context) &&
        api_require(&call, has_pipes(context), CL_INVALID_OPERATION, "context has no device with pipes") &&
        check_flags(&call, flags, usual_flags, "flags") &&
        api_require(&call, !properties || !*properties, CL_INVALID_VALUE, "properties must be NULL") &&
        api_require(&call, pipe_packet_size && pipe_packet_size <= MAX_PIPE_PACKET_SIZE, CL_INVALID_PIPE_SIZE,
                    "pipe_packet_size %u is not from 1 to %d", pipe_packet_size, MAX_PIPE_PACKET_SIZE) &&
        api_require(&call, pipe_max_packets, CL_INVALID_PIPE_SIZE, "pipe_max_packets is 0");
    if (!is_valid)
        return api_result(&call, NULL, errcode_ret);
    size_t size = PIPE_BYTES(pipe_max_packets, pipe_packet_size);
    bool fits = size <= context_max_allocation(context) && pipe_max_packets <= CL_INT_MAX;
    struct pipe_header header = {.capacity = pipe_max_packets, .packet_size = pipe_packet_size};
    cl_mem pipe = fits ? (context->has_gpu_without_svm ? create_moving : create_shared)(
                             context, flags ? flags : usual_flags, size, header)
                       : NULL;
    check_memory_created(&call, pipe, size);
    if (pipe) {
        pipe->type = CL_MEM_OBJECT_PIPE;
        pipe->property_count = properties != NULL;
        pipe->pipe = (struct pipe_shape){pipe_max_packets, pipe_packet_size};
    }
    return api_result(&call, pipe, errcode_ret);
}

static void list_properties(const void *subject, struct info_reply *reply)
{
    if (((const struct _cl_mem *)subject)->property_count)
        INFO_APPEND(reply, cl_pipe_properties, 0);
}

static const struct info_row pipe_info[] = {
    INFO_FIELD(CL_PIPE_PACKET_SIZE, struct _cl_mem, cl_uint, pipe.packet_size),
    INFO_FIELD(CL_PIPE_MAX_PACKETS, struct _cl_mem, cl_uint, pipe.capacity),
    INFO_COMPUTED(CL_PIPE_PROPERTIES, list_properties),
    {0},
};

cl_int CL_API_CALL clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, size_t param_value_size, void *param_value,
                                 size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (check_memory(&call, pipe, "pipe") &&
        api_require(&call, pipe->type == CL_MEM_OBJECT_PIPE, CL_INVALID_MEM_OBJECT, "pipe is %s", memory_noun(pipe)))
        info_answer(&call, pipe_info, pipe, param_name,
                    (struct info_request){param_value_size, param_value, param_value_size_ret});
    return call.status;
}
