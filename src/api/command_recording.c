/* Recording all commands but launches. Each is checked and prepared by its clEnqueue call, on the buffer's recorder. */
#include "api/command_buffer.h"

bool check_recording(struct call *call, const struct recording *recording)
{
    if (!check_command_buffer(call, recording->buffer) ||
        !api_require(call, !recording->queue, CL_INVALID_COMMAND_QUEUE, "command_queue must be NULL") ||
        !api_require(call, !recording->buffer->is_finalised, CL_INVALID_OPERATION,
                     "command_buffer has been finalised") ||
        !api_require(call, !recording->wait_list == !recording->wait_count, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                     "sync_point_wait_list is %sNULL, but its length is %u", recording->wait_list ? "not " : "",
                     recording->wait_count))
        return false;
    cl_uint length = command_buffer_length(recording->buffer);
    for (cl_uint i = 0; i < recording->wait_count; i++)
        if (!recording->wait_list[i] || recording->wait_list[i] > length)
            return api_error(call, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                             "sync_point_wait_list[%u] is none of this buffer's", i);
    return true;
}

/* A sync point is a step's number, counted from 1. */
bool finish_recording(struct call *call, const struct recording *recording, cl_event step,
                      cl_mutable_command_khr dispatch)
{
    cl_uint index;
    if (check_allocated(call, command_buffer_append(recording->buffer, step, dispatch, &index))) {
        if (recording->sync_point)
            *recording->sync_point = index + 1;
        return true;
    }
    if (step)
        object_release(step);
    if (dispatch)
        dispatch_free(dispatch);
    return false;
}

static bool check_fixed(struct call *call, const struct recording *recording, const cl_properties *properties,
                        const void *mutable_handle)
{
    return check_recording(call, recording) &&
           api_require(call, !properties || !*properties, CL_INVALID_VALUE, "properties must be empty") &&
           api_require(call, !mutable_handle, CL_INVALID_VALUE, "mutable_handle must be NULL");
}

/* The body of a function that records, given the arguments of its clEnqueue call. */
#define RECORD(command, ...)                                                                                           \
    struct call call = {.name = "clCommand" #command "KHR"};                                                           \
    cl_event step;                                                                                                     \
    if (check_fixed(&call, &RECORDING, properties, mutable_handle) &&                                                  \
        (call.status = clEnqueue##command(command_buffer->recorder, __VA_ARGS__, 0, NULL, &step)) == CL_SUCCESS)       \
        finish_recording(&call, &RECORDING, step, NULL);                                                               \
    return call.status

cl_int CL_API_CALL apiCommandBarrierWithWaitList(RECORD_PARAMETERS, SYNC_PARAMETERS)
{
    struct call call = {.name = "clCommandBarrierWithWaitListKHR"};
    if (check_fixed(&call, &RECORDING, properties, mutable_handle))
        finish_recording(&call, &RECORDING, NULL, NULL);
    return call.status;
}

cl_int CL_API_CALL apiCommandCopyBuffer(RECORD_PARAMETERS, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                                        size_t dst_offset, size_t size, SYNC_PARAMETERS)
{
    RECORD(CopyBuffer, src_buffer, dst_buffer, src_offset, dst_offset, size);
}

cl_int CL_API_CALL apiCommandCopyBufferRect(RECORD_PARAMETERS, cl_mem src_buffer, cl_mem dst_buffer,
                                            const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                                            size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                                            size_t dst_slice_pitch, SYNC_PARAMETERS)
{
    RECORD(CopyBufferRect, src_buffer, dst_buffer, src_origin, dst_origin, region, src_row_pitch, src_slice_pitch,
           dst_row_pitch, dst_slice_pitch);
}

cl_int CL_API_CALL apiCommandCopyBufferToImage(RECORD_PARAMETERS, cl_mem src_buffer, cl_mem dst_image,
                                               size_t src_offset, const size_t *dst_origin, const size_t *region,
                                               SYNC_PARAMETERS)
{
    RECORD(CopyBufferToImage, src_buffer, dst_image, src_offset, dst_origin, region);
}

cl_int CL_API_CALL apiCommandCopyImage(RECORD_PARAMETERS, cl_mem src_image, cl_mem dst_image, const size_t *src_origin,
                                       const size_t *dst_origin, const size_t *region, SYNC_PARAMETERS)
{
    RECORD(CopyImage, src_image, dst_image, src_origin, dst_origin, region);
}

cl_int CL_API_CALL apiCommandCopyImageToBuffer(RECORD_PARAMETERS, cl_mem src_image, cl_mem dst_buffer,
                                               const size_t *src_origin, const size_t *region, size_t dst_offset,
                                               SYNC_PARAMETERS)
{
    RECORD(CopyImageToBuffer, src_image, dst_buffer, src_origin, region, dst_offset);
}

cl_int CL_API_CALL apiCommandFillBuffer(RECORD_PARAMETERS, cl_mem buffer, const void *pattern, size_t pattern_size,
                                        size_t offset, size_t size, SYNC_PARAMETERS)
{
    RECORD(FillBuffer, buffer, pattern, pattern_size, offset, size);
}

cl_int CL_API_CALL apiCommandFillImage(RECORD_PARAMETERS, cl_mem image, const void *fill_color, const size_t *origin,
                                       const size_t *region, SYNC_PARAMETERS)
{
    RECORD(FillImage, image, fill_color, origin, region);
}

cl_int CL_API_CALL apiCommandSVMMemcpy(RECORD_PARAMETERS, void *dst_ptr, const void *src_ptr, size_t size,
                                       SYNC_PARAMETERS)
{
    RECORD(SVMMemcpy, CL_FALSE, dst_ptr, src_ptr, size);
}

cl_int CL_API_CALL apiCommandSVMMemFill(RECORD_PARAMETERS, void *svm_ptr, const void *pattern, size_t pattern_size,
                                        size_t size, SYNC_PARAMETERS)
{
    RECORD(SVMMemFill, svm_ptr, pattern, pattern_size, size);
}
