/* The steps that every sample takes, on OpenCL 1.2's API. Any error ends the program with a message. */
#ifndef CLARION_SAMPLES_SAMPLE_H
#define CLARION_SAMPLES_SAMPLE_H

#include <CL/cl.h>
#include <stdbool.h>

struct sample {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order, with profiling */
};

_Noreturn void fail(const char *format, ...);
void check(cl_int status, const char *action);
/* Unless the device has the feature, says so and exits with 77, which CTest counts as a skip. */
void require(bool present, const char *feature);

/* The first device of all platforms, or the one whose index is in the variable SAMPLE_DEVICE. Prints its name. */
cl_device_id choose_device(void);
cl_platform_id platform_of(cl_device_id device);
bool has_extension(cl_device_id device, const char *name);

/* The context's properties may be NULL. */
struct sample sample_open(cl_device_id device, const cl_context_properties *properties);
void sample_close(struct sample *sample);

/* An unbuilt program from a file that lies beside the executable. */
cl_program load_program(const struct sample *sample, const char *file);
/* The caller frees it. */
char *build_log(const struct sample *sample, cl_program program);
/* check(), with the build log. */
void check_build(const struct sample *sample, cl_program program, cl_int status);
cl_program build_program(const struct sample *sample, const char *file, const char *options);

cl_kernel create_kernel(cl_program program, const char *name);
/* One kernel of a file, for samples that need no more of its program. */
cl_kernel build_kernel(const struct sample *sample, const char *file, const char *name, const char *options);
#define SET_ARGUMENT(kernel, index, variable)                                                                          \
    check(clSetKernelArg(kernel, index, sizeof(__typeof__(variable)), &(variable)), "setting " #variable)

cl_mem create_buffer(const struct sample *sample, cl_mem_flags flags, size_t size, void *host);
void read_buffer(const struct sample *sample, cl_mem buffer, size_t size, void *host);

/* Runs width x height work-items in groups of the driver's choice, and returns the seconds that they took. */
double launch(const struct sample *sample, cl_kernel kernel, size_t width, size_t height);
/* The least of a few launches, since the first also warms caches. */
double time_kernel(const struct sample *sample, cl_kernel kernel, size_t width, size_t height);
/* Waits for a command, releases its event, and returns the seconds for which it ran. */
double finish_command(cl_event event);

/* Zeroed. */
void *allocate(size_t count, size_t size);
/* Seconds since some fixed moment. */
double now(void);

#endif
