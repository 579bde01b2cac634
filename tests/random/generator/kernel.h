/* A random valid kernel with its launch and its data: all that a seed stands for. */
#ifndef CLARION_RANDOM_KERNEL_H
#define CLARION_RANDOM_KERNEL_H

#include <stdint.h>

#include "types.h"

/* Seeds with the same quotient by this have the same build options, so their kernels can share a program. */
#define SEEDS_PER_PROGRAM 8

#define MAX_PARAMETERS 24
#define MAX_GROUP_ITEMS 256

/* Buffers are whole multiples of this, so that inaccessible pages can lie right before and after them. */
#define BUFFER_GRANULE 4096

enum parameter_kind { PARAMETER_VALUE, PARAMETER_BUFFER, PARAMETER_LOCAL };

struct parameter {
    enum parameter_kind kind;
    const char *name;
    const char *declared_type;
    struct type type; /* of its elements */
    size_t size;
    void *contents; /* before the launch; null for local memory */
};

/* Unused dimensions have sizes of 1. */
struct range {
    unsigned dimensions;
    bool has_local_size;
    size_t global[3], local[3], offset[3];
};

struct kernel {
    uint64_t seed;
    const char *name;
    const char *source; /* with the marks of text.h */
    const char *options;
    struct range range;
    struct parameter parameters[MAX_PARAMETERS];
    unsigned parameter_count;
};

/* The result is in the pool of text.h. */
struct kernel *generate_kernel(uint64_t seed, bool is_for_cpu);

#endif
