#ifndef CLARION_CORE_CONTEXT_H
#define CLARION_CORE_CONTEXT_H

#include "core/courier.h"
#include "core/device.h"

typedef void CL_CALLBACK context_listener(const char *message, const void *data, size_t size, void *user_data);
typedef void CL_CALLBACK context_destructor(cl_context context, void *user_data);

/* A platform, CL_CONTEXT_INTEROP_USER_SYNC, the five of cl_khr_gl_sharing, and the terminator. */
#define MAX_CONTEXT_PROPERTIES 15

struct _cl_context {
    struct object object;
    context_listener *listener;
    void *listener_data;
    struct destructor *_Atomic destructors;
    void *shared_allocations; /* see core/svm.h */
    cl_command_queue queues;  /* a list, under the process's lock */
    struct gl_link *gl;       /* NULL unless it shares with OpenGL */
    void (*close_gl)(struct gl_link *gl);
    _Atomic size_t unset_user_events;
    struct errand errand; /* that runs its destructors */
    size_t property_count;
    cl_properties properties[MAX_CONTEXT_PROPERTIES];
    cl_device_id first_gpu; /* NULL if it has none */
    cl_device_id svm_gpu;   /* likewise the first with shared virtual memory */
    bool has_cpu, has_gpu_without_svm;
    cl_uint device_count;
    cl_device_id devices[]; /* each once */
};

/* Ignores repeated devices. NULL when out of memory. */
cl_context context_create(const cl_device_id *devices, cl_uint device_count);

static inline bool context_has_svm(cl_context context)
{
    return context->has_cpu || context->svm_gpu;
}

/* Whether the device, or one that it is part of, is among the context's. */
bool context_has_device(cl_context context, cl_device_id device);

/* The largest memory object that some device of the context takes. */
size_t context_max_allocation(cl_context context);

/* The global memory of the device that has most. */
size_t context_memory_size(cl_context context);

#define LONGEST_REPORT 512

/* Gives one line to the context's callback, and to standard error under CLARION_LOG. The context may be NULL.
 * Hold no lock. */
__attribute__((format(printf, 2, 3))) void context_report(cl_context context, const char *format, ...);

#endif
