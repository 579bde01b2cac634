/* How a benchmark is timed and checked. All of this runs in a session's child process. */
#ifndef CLARION_CLI_BENCH_TRIAL_H
#define CLARION_CLI_BENCH_TRIAL_H

#include "cli/opencl/session.h"

enum { LARGEST_GROUP = 256 };

/* One benchmark on one device. It may make several trials, of which the fastest is kept. */
struct bench {
    struct session *session;
    double trial_seconds;
    bool quick; /* Use tiny sizes. */

    struct rates {
        double lowest, median, highest; /* Work per second. */
        size_t samples;
    } best;
    char *method;  /* Of the best trial. */
    char *wrong;   /* What the first wrong result was. */
    char *skipped; /* Why nothing could be timed. */
    enum { SHARING_UNKNOWN, SHARING_COPIED, SHARING_ZERO_COPY } sharing;
};

struct launch {
    cl_kernel kernel;
    size_t global[2], local; /* global[1] is 0 in one dimension; local is 0 to leave it to the driver. */
};

struct trial {
    struct bench *bench;
    double work; /* In each run. */
    struct launch launch;
    void (*run)(struct trial *);   /* Enqueues one run. NULL makes the launch. */
    void (*reset)(struct trial *); /* Spoils the output, so that only the timed runs can make it right. */
    void (*check)(struct trial *); /* Calls `expect` on the output. */
    cl_mem input, output;
    size_t output_size;
    size_t runs; /* Since the reset. */
    const void *context;
};

/* Warms up, resets, takes samples by the host's clock, and checks. */
void trial_measure(struct trial *trial, const char *method, ...) PRINTF_LIKE(2);

/* Doubles the work-items of a one-dimensional launch, from a group for each compute unit, until its fixed costs are
 * lost in it. Returns how many there are then, at most `most`. */
size_t trial_grow(struct trial *trial, size_t most);

/* Return whether the element is right, and note it if not. */
bool expect(struct trial *trial, size_t index, uint32_t actual, uint32_t expected);
bool expect_near(struct trial *trial, size_t index, double actual, double expected, double tolerance);

/* The usual reset. */
void zero_output(struct trial *trial);
/* Lasts until the benchmark ends. */
void *read_output(struct trial *trial);

/* Builds bench/FILE after bench/common.cl, with the options. */
cl_program bench_build(struct bench *bench, const char *file, const char *options, ...) PRINTF_LIKE(3);
void enqueue(cl_command_queue queue, const struct launch *launch);
/* The kernel's largest group that is a power of two, up to LARGEST_GROUP. */
size_t group_size(struct bench *bench, cl_kernel kernel);

/* Every kernel takes memory objects, then uints. */
void set_arguments(cl_kernel kernel, const cl_mem *memory, size_t memory_count, const cl_uint *values,
                   size_t value_count);
#define MEMORY(...) (cl_mem[]){__VA_ARGS__}, sizeof((cl_mem[]){__VA_ARGS__}) / sizeof(cl_mem)
#define VALUES(...) (cl_uint[]){__VA_ARGS__}, sizeof((cl_uint[]){__VA_ARGS__}) / sizeof(cl_uint)
#define NO_VALUES NULL, 0

cl_ulong property(const struct bench *bench, cl_device_info query);
/* A 32-bit program may be told of more memory than it can count. */
size_t size_property(const struct bench *bench, cl_device_info query);
bool is_cpu(const struct bench *bench);
/* The size for a quick run, for a CPU or embedded device, or for a large GPU. */
size_t application_size(const struct bench *bench, size_t quick, size_t usual, size_t large);

/* Return whether the benchmark can go on, and note why if not. */
bool require(struct bench *bench, bool met, const char *reason);
bool require_extension(struct bench *bench, const char *name);
bool require_images(struct bench *bench);
bool require_atomics(struct bench *bench);

/* Test data, which common.cl can make too. */
static inline uint32_t pattern(size_t index)
{
    return (uint32_t)index * 2654435761U;
}

static inline uint8_t pattern_byte(size_t index)
{
    uint32_t word = pattern(index);
    return (uint8_t)(pattern(word ^ word >> 15) >> 24);
}

#endif
