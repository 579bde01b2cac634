/* All accesses to a local array, each as a varying offset plus a constant. */
#ifndef CLARION_COMPILER_GPU_BANKS_USES_H
#define CLARION_COMPILER_GPU_BANKS_USES_H

#include "abi/gpu_launch.h"
#include "compiler/analysis/array_offsets.h"

enum { WIDEST_ACCESS = 16, MOST_SAMPLES = 8, MOST_ACCESSES_IN_BATCH = 512 };

struct local_access {
    LLVMValueRef instruction;
    uint32_t constant;
};

/* A warp's varying offsets at one time. */
struct sample {
    uint32_t offsets[WARP_SIZE], threads;
    bool is_noise;
    double weight;
};

/* Accesses of one kind and size, with one varying offset and no barrier or branch between them. */
struct batch {
    ARRAY(struct local_access) accesses;
    struct array_offset offset; /* of the first */
    uint32_t bits;              /* that its terms may add up to */
    unsigned access_bytes;
    bool can_join;
    struct sample samples[MOST_SAMPLES];
    unsigned visits;
};

struct local_array {
    LLVMValueRef start;
    uint64_t bytes;
    unsigned unit; /* No access crosses a multiple of these bytes. */
    ARRAY(struct batch *) batches;
};

/* False if the array must stay as it is, as when its address escapes. It finds no size, and takes no samples. */
bool find_uses(LLVMValueRef function, LLVMValueRef start, struct local_array *array);

#endif
