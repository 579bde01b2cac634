/* A fixed amount of arithmetic, shared among host threads that each have a queue, or run by OpenMP. */
#ifndef CLARION_BENCH_LOAD_H
#define CLARION_BENCH_LOAD_H

#include "job.h"

enum { MOST_THREADS = 8 };

struct load {
    int items;        /* in one launch */
    int launches;     /* of all the threads together; each is waited for */
    int thread_count; /* 0 for OpenMP */
    struct lane {
        struct sample sample;
        struct job job;
        int launches;
    } lanes[MOST_THREADS];
    cl_uint *host_results;
};

/* Set the first three members first. The sample may be NULL for OpenMP. */
void load_open(struct load *load, const struct sample *sample);
void load_run(struct load *load);
/* Whether every result of the last run equals the host's. */
bool load_is_right(const struct load *load);

#endif
