/* The clEnqueue functions. */
#include "trace/backlog.h"
#include "trace/fetched.h"
#include "trace/kernels.h"
#include "trace/objects.h"
#include "trace/observer.h"

struct command {
    struct call call;
    cl_command_queue queue;
    struct object queue_object;
    bool timed;
    cl_event *event; /* What the driver is given: the program's pointer, or else that of `own_event`. */
    cl_event own_event;
};

static void command_begin(struct command *command, const char *function, cl_command_queue queue, cl_bool blocking,
                          struct command_record record, cl_event *event)
{
    command->queue = queue;
    command->queue_object = object_copy(queue, OBJECT_QUEUE);
    command->timed = record.kind != COMMAND_OTHER;
    command->own_event = NULL;
    command->event = event || !command->timed ? event : &command->own_event;
    record.id = trace_new_id();
    record.queue = command->queue_object.id;
    trace_write(RECORD(RECORD_COMMAND, record, function));
    observe_command(record.id);
    command->call = call_begin(function, blocking ? ACTIVITY_WAIT : ACTIVITY_ENQUEUE);
    command->call.record.subject = record.id;
}

static cl_int command_end(struct command *command, cl_int status, cl_int *error)
{
    struct call *call = &command->call;
    observe_command(0);
    if (call_returned(call, status) && command->event && *command->event) {
        struct object event = {.handle = *command->event,
                               .kind = OBJECT_EVENT,
                               .profiling_hidden = command->queue_object.profiling_hidden,
                               .awaited = command->timed};
        if (command->event != &command->own_event)
            object_add(event, (struct object_record){.parent = command->queue_object.id}, call->function, NULL);
        if (command->timed)
            backlog_add(command->queue, *command->event, call->record.subject);
    }
    if (call->record.activity == ACTIVITY_WAIT)
        backlog_collect(command->queue);
    return call_end(call, error);
}

#define WAIT_LIST cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event

/* The body of a function whose parameters begin with `queue` and end with WAIT_LIST; the others are listed last. */
#define ENQUEUE(name, ...) ENQUEUE_BY(next()->name, __VA_ARGS__)
#define ENQUEUE_BY(function, blocking, description, ...)                                                               \
    struct command command;                                                                                            \
    command_begin(&command, __func__, queue, blocking, description, event);                                            \
    return command_end(&command, function(__VA_ARGS__, num_events_in_wait_list, event_wait_list, command.event), NULL)

#define ENQUEUE_MAP(name, description, ...)                                                                            \
    struct command command;                                                                                            \
    command_begin(&command, __func__, queue, blocking, description, event);                                            \
    cl_int status = CL_SUCCESS;                                                                                        \
    void *mapped = next()->name(__VA_ARGS__, num_events_in_wait_list, event_wait_list, command.event, &status);        \
    command_end(&command, status, errcode_ret);                                                                        \
    return mapped

static const struct command_record untimed = {.kind = COMMAND_OTHER};

static struct command_record linear(enum command_kind kind, cl_mem memory, size_t bytes)
{
    return (struct command_record){.kind = kind, .object = object_copy(memory, OBJECT_MEMORY).id, .bytes = bytes};
}

static struct command_record box(enum command_kind kind, cl_mem memory, const size_t *region)
{
    struct object object = object_copy(memory, OBJECT_MEMORY);
    uint64_t elements = region ? (uint64_t)region[0] * region[1] * region[2] : 0;
    return (struct command_record){.kind = kind, .object = object.id, .bytes = elements * object.element_bytes};
}

static struct command_record launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                    const size_t *global, const size_t *local)
{
    struct command_record record = {.kind = COMMAND_KERNEL, .dimensions = global && dimensions <= 3 ? dimensions : 0};
    for (size_t i = 0; i < record.dimensions; i++) {
        record.global[i] = global[i];
        record.local[i] = local ? local[i] : 0;
    }
    kernel_describe_launch(kernel, object_copy(queue, OBJECT_QUEUE).device, offset, &record);
    return record;
}

EXPORT cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim, const size_t *offset,
                                     const size_t *global, const size_t *local, WAIT_LIST)
{
    ENQUEUE(clEnqueueNDRangeKernel, CL_FALSE, launch(queue, kernel, work_dim, offset, global, local), queue, kernel,
            work_dim, offset, global, local);
}

EXPORT cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAIT_LIST)
{
    const size_t one = 1;
    ENQUEUE(clEnqueueTask, CL_FALSE, launch(queue, kernel, 1, NULL, &one, &one), queue, kernel);
}

EXPORT cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*user_func)(void *), void *args, size_t cb_args,
                                    cl_uint num_mem_objects, const cl_mem *mem_list, const void **args_mem_loc,
                                    WAIT_LIST)
{
    ENQUEUE(clEnqueueNativeKernel, CL_FALSE, linear(COMMAND_KERNEL, NULL, 0), queue, user_func, args, cb_args,
            num_mem_objects, mem_list, args_mem_loc);
}

EXPORT cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                                  void *ptr, WAIT_LIST)
{
    ENQUEUE(clEnqueueReadBuffer, blocking, linear(COMMAND_READ, buffer, size), queue, buffer, blocking, offset, size,
            ptr);
}

EXPORT cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                                   const void *ptr, WAIT_LIST)
{
    ENQUEUE(clEnqueueWriteBuffer, blocking, linear(COMMAND_WRITE, buffer, size), queue, buffer, blocking, offset, size,
            ptr);
}

EXPORT cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset, size_t dst_offset,
                                  size_t size, WAIT_LIST)
{
    ENQUEUE(clEnqueueCopyBuffer, CL_FALSE, linear(COMMAND_COPY, dst, size), queue, src, dst, src_offset, dst_offset,
            size);
}

EXPORT cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                                  size_t offset, size_t size, WAIT_LIST)
{
    ENQUEUE(clEnqueueFillBuffer, CL_FALSE, linear(COMMAND_FILL, buffer, size), queue, buffer, pattern, pattern_size,
            offset, size);
}

#define HOST_RECTANGLE                                                                                                 \
    const size_t *buffer_origin, const size_t *host_origin, const size_t *region, size_t buffer_row_pitch,             \
        size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch

EXPORT cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, HOST_RECTANGLE,
                                      void *ptr, WAIT_LIST)
{
    ENQUEUE(clEnqueueReadBufferRect, blocking, box(COMMAND_READ, buffer, region), queue, buffer, blocking,
            buffer_origin, host_origin, region, buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch,
            ptr);
}

EXPORT cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, HOST_RECTANGLE,
                                       const void *ptr, WAIT_LIST)
{
    ENQUEUE(clEnqueueWriteBufferRect, blocking, box(COMMAND_WRITE, buffer, region), queue, buffer, blocking,
            buffer_origin, host_origin, region, buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch,
            ptr);
}

EXPORT cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src, cl_mem dst, const size_t *src_origin,
                                      const size_t *dst_origin, const size_t *region, size_t src_row_pitch,
                                      size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch, WAIT_LIST)
{
    ENQUEUE(clEnqueueCopyBufferRect, CL_FALSE, box(COMMAND_COPY, dst, region), queue, src, dst, src_origin, dst_origin,
            region, src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch);
}

EXPORT cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                 const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr, WAIT_LIST)
{
    ENQUEUE(clEnqueueReadImage, blocking, box(COMMAND_READ, image, region), queue, image, blocking, origin, region,
            row_pitch, slice_pitch, ptr);
}

EXPORT cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                  const size_t *region, size_t row_pitch, size_t slice_pitch, const void *ptr,
                                  WAIT_LIST)
{
    ENQUEUE(clEnqueueWriteImage, blocking, box(COMMAND_WRITE, image, region), queue, image, blocking, origin, region,
            row_pitch, slice_pitch, ptr);
}

EXPORT cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src, cl_mem dst, const size_t *src_origin,
                                 const size_t *dst_origin, const size_t *region, WAIT_LIST)
{
    ENQUEUE(clEnqueueCopyImage, CL_FALSE, box(COMMAND_COPY, dst, region), queue, src, dst, src_origin, dst_origin,
            region);
}

EXPORT cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *fill_color, const size_t *origin,
                                 const size_t *region, WAIT_LIST)
{
    ENQUEUE(clEnqueueFillImage, CL_FALSE, box(COMMAND_FILL, image, region), queue, image, fill_color, origin, region);
}

EXPORT cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                         const size_t *region, size_t offset, WAIT_LIST)
{
    ENQUEUE(clEnqueueCopyImageToBuffer, CL_FALSE, box(COMMAND_COPY, image, region), queue, image, buffer, origin,
            region, offset);
}

EXPORT cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                         const size_t *origin, const size_t *region, WAIT_LIST)
{
    ENQUEUE(clEnqueueCopyBufferToImage, CL_FALSE, box(COMMAND_COPY, image, region), queue, buffer, image, offset,
            origin, region);
}

EXPORT void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                size_t offset, size_t size, WAIT_LIST, cl_int *errcode_ret)
{
    ENQUEUE_MAP(clEnqueueMapBuffer, linear(COMMAND_MAP, buffer, size), queue, buffer, blocking, flags, offset, size);
}

EXPORT void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                               const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                               WAIT_LIST, cl_int *errcode_ret)
{
    ENQUEUE_MAP(clEnqueueMapImage, box(COMMAND_MAP, image, region), queue, image, blocking, flags, origin, region,
                row_pitch, slice_pitch);
}

EXPORT cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void *mapped_ptr, WAIT_LIST)
{
    ENQUEUE(clEnqueueUnmapMemObject, CL_FALSE, linear(COMMAND_UNMAP, memobj, 0), queue, memobj, mapped_ptr);
}

EXPORT cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects, const cl_mem *mem_objects,
                                         cl_mem_migration_flags flags, WAIT_LIST)
{
    ENQUEUE(clEnqueueMigrateMemObjects, CL_FALSE, linear(COMMAND_COPY, NULL, 0), queue, num_mem_objects, mem_objects,
            flags);
}

EXPORT cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    struct command command;
    command_begin(&command, __func__, queue, CL_FALSE, untimed, event);
    return command_end(&command, next()->clEnqueueMarker(queue, event), NULL);
}

EXPORT cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAIT_LIST)
{
    ENQUEUE(clEnqueueMarkerWithWaitList, CL_FALSE, untimed, queue);
}

EXPORT cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, WAIT_LIST)
{
    ENQUEUE(clEnqueueBarrierWithWaitList, CL_FALSE, untimed, queue);
}

EXPORT cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint num_objects, const cl_mem *mem_objects,
                                        WAIT_LIST)
{
    ENQUEUE(clEnqueueAcquireGLObjects, CL_FALSE, untimed, queue, num_objects, mem_objects);
}

EXPORT cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint num_objects, const cl_mem *mem_objects,
                                        WAIT_LIST)
{
    ENQUEUE(clEnqueueReleaseGLObjects, CL_FALSE, untimed, queue, num_objects, mem_objects);
}

EXPORT cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void *svm_pointers[],
                               void (*pfn_free_func)(cl_command_queue, cl_uint, void *[], void *), void *user_data,
                               WAIT_LIST)
{
    /* A function of the program's frees them with clSVMFree. */
    for (cl_uint i = 0; svm_pointers && !pfn_free_func && i < num_svm_pointers; i++)
        object_release(svm_pointers[i], OBJECT_SVM);
    ENQUEUE(clEnqueueSVMFree, CL_FALSE, untimed, queue, num_svm_pointers, svm_pointers, pfn_free_func, user_data);
}

EXPORT cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *dst, const void *src, size_t size,
                                 WAIT_LIST)
{
    ENQUEUE(clEnqueueSVMMemcpy, blocking, linear(COMMAND_COPY, NULL, size), queue, blocking, dst, src, size);
}

EXPORT cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *svm_ptr, const void *pattern, size_t pattern_size,
                                  size_t size, WAIT_LIST)
{
    ENQUEUE(clEnqueueSVMMemFill, CL_FALSE, linear(COMMAND_FILL, NULL, size), queue, svm_ptr, pattern, pattern_size,
            size);
}

EXPORT cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *svm_ptr, size_t size,
                              WAIT_LIST)
{
    ENQUEUE(clEnqueueSVMMap, blocking, linear(COMMAND_MAP, NULL, size), queue, blocking, flags, svm_ptr, size);
}

EXPORT cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *svm_ptr, WAIT_LIST)
{
    ENQUEUE(clEnqueueSVMUnmap, CL_FALSE, linear(COMMAND_UNMAP, NULL, 0), queue, svm_ptr);
}

EXPORT cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers, const void **svm_pointers,
                                     const size_t *sizes, cl_mem_migration_flags flags, WAIT_LIST)
{
    ENQUEUE(clEnqueueSVMMigrateMem, CL_FALSE, linear(COMMAND_COPY, NULL, 0), queue, num_svm_pointers, svm_pointers,
            sizes, flags);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *dst_ptr, const void *src_ptr, size_t size,
                            WAIT_LIST)
{
    ENQUEUE_BY(fetched.clEnqueueMemcpyINTEL, blocking, linear(COMMAND_COPY, NULL, size), queue, blocking, dst_ptr,
               src_ptr, size);
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void *dst_ptr, const void *pattern, size_t pattern_size,
                             size_t size, WAIT_LIST)
{
    ENQUEUE_BY(fetched.clEnqueueMemFillINTEL, CL_FALSE, linear(COMMAND_FILL, NULL, size), queue, dst_ptr, pattern,
               pattern_size, size);
}

/* A replay counts as one kernel, as a native kernel does. */
cl_int clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue *queues, cl_command_buffer_khr command_buffer,
                                 WAIT_LIST)
{
    cl_command_queue queue = num_queues && queues ? queues[0] : NULL;
    if (!queue && fetched.clGetCommandBufferInfoKHR)
        fetched.clGetCommandBufferInfoKHR(command_buffer, CL_COMMAND_BUFFER_QUEUES_KHR, sizeof(cl_command_queue),
                                          (void *)&queue, NULL);
    ENQUEUE_BY(fetched.clEnqueueCommandBufferKHR, CL_FALSE, queue ? linear(COMMAND_KERNEL, NULL, 0) : untimed,
               num_queues, queues, command_buffer);
}
