/* The twenty kernels: how to give each its data, and how closely two drivers' outputs must agree. */
#ifndef CLARION_BENCH_WORKLOAD_H
#define CLARION_BENCH_WORKLOAD_H

#include "job.h"

enum element { FLOATS, INTS, BYTES };

struct workload {
    const char *name; /* NULL ends a family */
    void (*prepare)(struct job *job);
    enum element element;
    double tolerance; /* absolute, but relative for floats beyond 1 */
    double outliers;  /* the share of elements that may exceed it, where a rounding can decide a branch */
};

#define WORKLOAD(name, element, tolerance, outliers) {#name, name, element, tolerance, outliers}

extern const struct workload simulation_workloads[], image_workloads[], signal_workloads[], graph_workloads[],
    ray_workloads[];

const struct workload *find_workload(const char *name);
/* Calls the function for each, in order. */
void list_workloads(void (*function)(const char *family, const char *name));

/* Whether the outputs in two files agree. One that is all zeros agrees with nothing. */
bool outputs_agree(const struct workload *workload, const char *first_path, const char *second_path);

#endif
