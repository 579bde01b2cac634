#ifndef CLARION_CLI_BENCH_BENCHMARKS_H
#define CLARION_CLI_BENCH_BENCHMARKS_H

#include "cli/bench/trial.h"

struct benchmark {
    const char *name; /* GROUP.MEMBER */
    const char *unit;
    double scale; /* The work per second that one unit stands for, or 0 when the unit is microseconds for each. */
    void (*run)(struct bench *bench, int choice);
    int choice;
};

extern const struct benchmark benchmarks[];
extern const size_t benchmark_count;

enum { GLOBAL_READ, GLOBAL_WRITE, GLOBAL_COPY };
void bench_global_memory(struct bench *bench, int choice);
void bench_image_memory(struct bench *bench, int choice);
enum { SPACE_LOCAL, SPACE_CONSTANT };
void bench_small_memory(struct bench *bench, int choice);

enum { TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_HALF };
void bench_arithmetic(struct bench *bench, int choice);
enum { MATHS_SQRT, MATHS_EXP, MATHS_LOG, MATHS_SIN, MATHS_POW };
void bench_maths(struct bench *bench, int choice);

enum { ATOMICS_ONE_COUNTER, ATOMICS_SPREAD, ATOMICS_LOCAL };
void bench_atomics(struct bench *bench, int choice);

enum { COPY_TO_DEVICE, COPY_FROM_DEVICE, COPY_ON_DEVICE, MAP_TO_DEVICE, MAP_FROM_DEVICE, MAP_HOST_POINTER };
void bench_transfer(struct bench *bench, int choice);

enum { LAUNCH_ROUND_TRIP, LAUNCH_QUEUED };
void bench_launch(struct bench *bench, int choice);
void bench_threads(struct bench *bench, int count);

void bench_blur(struct bench *bench, int choice);
void bench_resize(struct bench *bench, int choice);
void bench_histogram(struct bench *bench, int choice);
void bench_matrix_product(struct bench *bench, int choice);
void bench_sha256(struct bench *bench, int choice);

#define COPY_MULTIPLE (16 * KIB)

/* What the quickest kernel that copies `size` bytes, a multiple of COPY_MULTIPLE, takes by the device's own clock, or 0
 * if it copies wrongly. The session's queue must have profiling. */
double plain_copy_seconds(struct session *session, size_t size);

#endif
