/* A kernel with its arguments and range. It changes nothing but its outputs, so it can be launched again and again. Any
 * error ends the program with a message. */
#ifndef CLARION_BENCH_JOB_H
#define CLARION_BENCH_JOB_H

#include "common/sample.h"
#include "description.h"

struct output {
    cl_mem memory;
    enum element element;
    size_t size;          /* in bytes */
    size_t width, height; /* 0, but for an image */
    void *initial;        /* what it holds before a launch that is checked */
};

struct job {
    const struct sample *sample;
    cl_kernel kernel;
    struct sizes sizes;
    size_t global[MOST_DIMENSIONS], local[MOST_DIMENSIONS]; /* 0 for no such dimension, and for the driver's choice */
    cl_uint argument_count;
    cl_mem memories[MOST_ARGUMENTS];
    struct output outputs[MOST_ARGUMENTS];
    int output_count;
};

/* Builds the kernel, and gives it what the description states. */
struct job job_open(const struct sample *sample, const struct description *description, const char *name);
void job_close(struct job *job);

/* One launch, and a wait for it. */
void job_run(const struct job *job);
void job_reset_outputs(const struct job *job);
/* The caller frees it. */
void *job_read_output(const struct job *job, const struct output *output);

/* One of the description's sizes. */
int size_named(const struct job *job, const char *name);
void set_range(struct job *job, size_t width, size_t height);
void set_group(struct job *job, size_t width, size_t height);

/* Each of these sets the next argument. Those that take data free it. */
#define PASS(job, type, ...) pass_value(job, &(type){__VA_ARGS__}, sizeof(type))
void pass_value(struct job *job, const void *value, size_t size);
void pass_input(struct job *job, void *data, size_t size);
void pass_random_floats(struct job *job, size_t count, float low, float high);
void pass_image(struct job *job, cl_channel_order order, cl_image_desc description, cl_uchar *data);
/* The size is in bytes. */
void pass_output(struct job *job, enum element element, size_t size);
/* RGBA bytes, as large as the range. */
void pass_output_image(struct job *job);

/* The same sequence after each job_open. */
float random_between(float low, float high);
int random_below(int limit);

#endif
