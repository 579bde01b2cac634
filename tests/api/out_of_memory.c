/* Fails each allocation in turn. The sanitisers have allocators of their own, which this one cannot stand in front of.
 */
#include "objects.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

/* Counts down to the allocation of this thread's that fails. */
static _Thread_local long countdown = -1;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAN_FAIL_ALLOCATIONS false
#else
#define CAN_FAIL_ALLOCATIONS true
#define INTERPOSED __attribute__((visibility("default")))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

static bool may_allocate(void)
{
    if (countdown < 0)
        return true;
    return countdown-- > 0;
}

INTERPOSED void *malloc(size_t size)
{
    return may_allocate() ? __libc_malloc(size) : NULL;
}

INTERPOSED void *calloc(size_t nmemb, size_t size)
{
    return may_allocate() ? __libc_calloc(nmemb, size) : NULL;
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t size)
{
    return may_allocate() ? memalign(alignment, size) : NULL;
}

INTERPOSED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = aligned_alloc(alignment, size);
    return *memptr ? 0 : ENOMEM;
}
#endif

enum { SIZE = 1 << 20 };

static void CL_CALLBACK ignore_event(cl_event event, cl_int status, void *user_data)
{
    (void)event, (void)status, (void)user_data;
}

static void CL_CALLBACK note_destruction(cl_context context, void *destroyed)
{
    (void)context;
    count_up(destroyed);
}

struct objects {
    cl_command_queue queue;
    cl_mem buffer, image;
    cl_sampler sampler;
    cl_event gate;
};

static cl_int create_objects(cl_context context, cl_device_id device, struct objects *made)
{
    cl_int status = CL_SUCCESS;
    made->queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    if (!status)
        made->buffer = clCreateBuffer(context, 0, SIZE, NULL, &status);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .buffer = made->buffer};
    if (!status)
        made->image = clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &description, NULL, &status);
    if (!status)
        made->sampler = clCreateSamplerWithProperties(context, NULL, &status);
    if (!status)
        made->gate = clCreateUserEvent(context, &status);
    if (!status && !clSVMAlloc(context, 0, 64, 0))
        status = CL_OUT_OF_HOST_MEMORY;
    return status;
}

static cl_int use_objects(const struct objects *made)
{
    cl_int status = clSetEventCallback(made->gate, CL_COMPLETE, ignore_event, NULL);
    if (!status)
        status = clEnqueueFillBuffer(made->queue, made->buffer, "x", 1, 0, SIZE, 1, &made->gate, NULL);
    ASSERT_SUCCESS(clSetUserEventStatus(made->gate, CL_COMPLETE));
    if (!status)
        status = clEnqueueBarrier(made->queue);
    char *mapped =
        status ? NULL
               : clEnqueueMapBuffer(made->queue, made->buffer, CL_TRUE, CL_MAP_READ, 0, SIZE, NO_EVENTS, &status);
    if (!mapped)
        return status;
    assert_int_equal(mapped[SIZE - 1], 'x');
    status = clEnqueueUnmapMemObject(made->queue, made->buffer, mapped, NO_EVENTS);
    return status ? status : clFinish(made->queue);
}

/* Every object retains the context, so its destruction shows that none has leaked. */
static cl_int use_new_context(cl_device_id device)
{
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    if (!context)
        return status;
    atomic_int destroyed = 0;
    struct objects made = {0};
    cl_int watching = clSetContextDestructorCallback(context, note_destruction, &destroyed);
    status = watching ? watching : create_objects(context, device, &made);
    if (!status)
        status = use_objects(&made);
    clReleaseEvent(made.gate);
    clReleaseSampler(made.sampler);
    clReleaseMemObject(made.image);
    clReleaseMemObject(made.buffer);
    clReleaseCommandQueue(made.queue);
    clReleaseContext(context);
    AWAIT(watching || destroyed);
    return status;
}

TEST(each_failed_allocation_is_an_error_and_leaks_no_object)
{
    if (!CAN_FAIL_ALLOCATIONS)
        skip();
    ASSERT_SUCCESS(use_new_context(cl->device));
    long errors = 0;
    for (long position = 0, left = -1; left < 0; position++) {
        countdown = position;
        cl_int status = use_new_context(cl->device);
        left = countdown;
        countdown = -1;
        if (status != CL_SUCCESS && status != CL_MEM_OBJECT_ALLOCATION_FAILURE)
            ASSERT_STATUS(CL_OUT_OF_HOST_MEMORY, status);
        errors += status != CL_SUCCESS;
    }
    assert_true(errors >= 15);
}
