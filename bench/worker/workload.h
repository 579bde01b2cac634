/* Kernels whose data needs a structure, such as a graph or a mesh. A function gives each its range and arguments. */
#ifndef CLARION_BENCH_WORKLOAD_H
#define CLARION_BENCH_WORKLOAD_H

#include "job.h"

struct workload {
    const char *name; /* NULL ends a list */
    void (*prepare)(struct job *job);
};

#define WORKLOAD(name) {#name, name}

extern const struct workload simulation_workloads[], image_workloads[], signal_workloads[], graph_workloads[],
    ray_workloads[];

/* NULL if there is none of that name. */
const struct workload *find_workload(const char *name);

#endif
