/* A series of independent steps on one device, such as probes or benchmarks. They run in a child process. When one
 * fails, crashes or hangs, that is its result, and a new process takes the next. So a step checks its calls with
 * CHECKED and the helpers here, and has no error paths. */
#ifndef CLARION_CLI_OPENCL_SESSION_H
#define CLARION_CLI_OPENCL_SESSION_H

#include "cli/opencl/child.h"
#include "cli/opencl/devices.h"

struct session {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order */
    int version;            /* of the device: 120 is 1.2 */
    int language_version;   /* of its OpenCL C when no -cl-std is given, at most 120 */
    bool embedded;          /* it has the embedded profile */
    char *extensions;
    struct owned_object *owned;
};

struct steps {
    size_t count;
    /* In the child. Returns an object; by convention it has a "status" and perhaps a "reason". What it passes to
     * child_send on the way restarts the clock, and joins its result even if it then dies, so must be objects too. */
    json_t *(*run)(struct session *session, size_t step, void *context);
    /* In the parent, once for each step, in order. The result is the step's own, or else a child's failure. Optional.
     */
    void (*done)(size_t step, json_t *result, void *context);
    /* In each child, before it loads the driver. Optional. */
    void (*prepare)(void);
    struct cargo context;
    double seconds; /* for each step */
    cl_command_queue_properties queue_properties;
};

/* Returns the array of results. */
json_t *session_run(const struct device *device, const struct steps *steps);
/* Returns the result of a single step. */
json_t *session_run_one(const struct device *device, struct steps steps);

/* These fail the step when the driver refuses. What they make is released when the step ends. */
cl_program session_build(struct session *session, const char *source, const char *options);
cl_kernel session_kernel(struct session *session, cl_program program, const char *name);
/* The bytes, if there are any, are copied, unless the flags have CL_MEM_USE_HOST_PTR. */
cl_mem session_buffer(struct session *session, cl_mem_flags flags, size_t size, const void *bytes);
cl_mem session_image(struct session *session, cl_mem_flags flags, cl_image_format format, size_t width, size_t height,
                     const void *pixels);
/* Zeroed host memory. */
void *session_allocate(struct session *session, size_t count, size_t size);

void session_read(struct session *session, cl_mem buffer, size_t size, void *bytes);
/* The largest work-group, in one dimension, that the kernel can have. */
size_t session_group_limit(struct session *session, cl_kernel kernel);
/* The caller frees these. The binary is NULL if the driver gives none. */
char *session_build_log(struct session *session, cl_program program);
unsigned char *program_binary(cl_program program, size_t *size);

#define SET_ARGUMENT(kernel, index, value) CHECKED(SetKernelArg, kernel, index, sizeof(__typeof__(value)), &(value))

#endif
