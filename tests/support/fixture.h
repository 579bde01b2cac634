/* A device with a context and a queue, and objects that last until the test ends. Each function fails the test on any
 * error, and the fixture releases what they return. */
#ifndef CLARION_TESTS_FIXTURE_H
#define CLARION_TESTS_FIXTURE_H

#include <CL/cl.h>
#include <stdbool.h>

struct fixture {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order */
    struct owned_object *owned;
};

void fixture_open(struct fixture *cl, cl_device_id device);
void fixture_close(struct fixture *cl);

/* Skips the rest of the test on a device that has no shared virtual memory. */
void skip_without_svm(struct fixture *cl);
bool has_svm(struct fixture *cl);

/* For floats or doubles, by their bits. */
bool keeps_denormals(struct fixture *cl, int bits);

/* Hand over an object that the test made itself, and return it. */
cl_mem own_memory(struct fixture *cl, cl_mem memory);
cl_program own_program(struct fixture *cl, cl_program program);
cl_kernel own_kernel(struct fixture *cl, cl_kernel kernel);
cl_event own_event(struct fixture *cl, cl_event event);
cl_sampler own_sampler(struct fixture *cl, cl_sampler sampler);
cl_command_queue own_queue(struct fixture *cl, cl_command_queue queue);

void for_each_owned_kernel(struct fixture *cl, void (*visit)(cl_kernel kernel));

/* Zeroed host memory, aligned for any OpenCL type. */
void *allocate(struct fixture *cl, size_t size);
__attribute__((format(printf, 2, 3))) char *format_text(struct fixture *cl, const char *format, ...);

/* A program that is not built yet. */
cl_program create_program(struct fixture *cl, const char *source);
const char *build_log(struct fixture *cl, cl_program program);

/* A failure shows the build log. */
cl_program build_program(struct fixture *cl, const char *source, const char *options);
cl_kernel create_kernel(struct fixture *cl, cl_program program, const char *name);

/* Compiles two programs apart, with these options, and links them. */
cl_program link_programs(struct fixture *cl, cl_program first, cl_program second, const char *options);

/* For a source with one kernel. */
cl_kernel build_kernel(struct fixture *cl, const char *source, const char *options);

/* Holds a copy of the contents, or zeros if they are null. */
cl_mem create_buffer(struct fixture *cl, const void *contents, size_t size);
cl_mem buffer_with_flags(struct fixture *cl, cl_mem_flags flags, size_t size, void *host);
cl_mem sub_buffer(struct fixture *cl, cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size);
/* Waits for the mapping. */
void *map_bytes(struct fixture *cl, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size);
void read_buffer(struct fixture *cl, cl_mem buffer, void *contents, size_t size);

#endif
