/* A kernel with its arguments and range. It has one output, and changes nothing else, so it can be launched again and
 * again. Any error ends the program with a message. */
#ifndef CLARION_BENCH_JOB_H
#define CLARION_BENCH_JOB_H

#include "common/sample.h"

enum scale { SCALE_TINY, SCALE_CPU, SCALE_GPU };
enum { MOST_ARGUMENTS = 8 };

struct job {
    const struct sample *sample;
    enum scale scale;
    cl_kernel kernel;
    size_t global[2], local[2]; /* 0 for no second dimension, and for the driver's choice */
    cl_uint argument_count;
    cl_mem memories[MOST_ARGUMENTS], output;
    size_t output_size;
    bool output_is_image;
};

/* Builds kernels/NAME.cl, whose kernel has the same name. */
struct job job_open(const struct sample *sample, enum scale scale, const char *name);
void job_close(struct job *job);

/* One launch, and a wait for it. */
void job_run(const struct job *job);
/* Launches on a cleared output, and returns the result, which the caller frees. */
void *job_result(const struct job *job);

int by_scale(const struct job *job, int tiny, int cpu, int gpu);
void set_range(struct job *job, size_t width, size_t height);
void set_group(struct job *job, size_t width, size_t height);

/* Each of these sets the next argument. Those that take data free it. */
#define PASS(job, type, ...) pass_value(job, &(type){__VA_ARGS__}, sizeof(type))
void pass_value(struct job *job, const void *value, size_t size);
void pass_input(struct job *job, void *data, size_t size);
void pass_random_floats(struct job *job, size_t count, float low, float high);
void pass_image(struct job *job, cl_channel_order order, cl_image_desc description, cl_uchar *data);
void pass_output(struct job *job, size_t size);
/* RGBA bytes, as large as the range. */
void pass_output_image(struct job *job);

/* The same sequence after each job_open. */
float random_between(float low, float high);
int random_below(int limit);

#endif
