/* How the CUDA device calls a compiled kernel. */
#ifndef CLARION_ABI_GPU_LAUNCH_H
#define CLARION_ABI_GPU_LAUNCH_H

#include "abi/launch.h"

#include <stdbool.h>

/* Each row: name, compute capability, the first version of PTX that knows it. A GPU takes the last row that is not
 * beyond its own capability. */
#define GPU_TARGETS(ROW)                                                                                               \
    ROW("sm_70", 70, 63)                                                                                               \
    ROW("sm_75", 75, 63)                                                                                               \
    ROW("sm_80", 80, 70)                                                                                               \
    ROW("sm_86", 86, 71)                                                                                               \
    ROW("sm_89", 89, 78)                                                                                               \
    ROW("sm_90", 90, 78)

#define OLDEST_GPU_MAJOR 7 /* of the first row */
#define OLDEST_CUDA_VERSION 11070

#define WARP_SIZE 32
#define MAX_GPU_GROUP_SIZE 1024

/* Local memory deals out its words to its banks in turn. */
enum { BANKS = 32, BANK_BYTES = 4, BANK_ROW_BYTES = BANKS * BANK_BYTES };

/* A round argument is an address or an integer that is a multiple of this. */
#define ROUND_MULTIPLE 16

#define SLIGHT_LOCAL_BYTES 4096

/* With these, the largest block of arguments still fits the parameters of every driver. */
#define MAX_TEXTURES 13

/* How much work a launch has, against what the GPU holds at once. */
enum range_scale {
    SCALE_FILLS, /* none of the others */
    SCALE_SMALL, /* under 256 work-items for each multiprocessor, which small blocks spread better */
    SCALE_LARGE, /* 4096 or more for each, so the GPU stays full if a thread runs several */
    SCALE_TINY,  /* under 32 for each, so whole warps would leave some of them idle */
};

static inline bool leaves_gpu_idle(enum range_scale scale)
{
    return scale == SCALE_SMALL || scale == SCALE_TINY;
}

/* An entry's first parameter is this, and then a uint64_t for each of its textures. Its second is the argument block of
 * abi/metadata.h, unless that is empty. Along the grid's axis a, blocks take the groups of dimension axis[a] in order,
 * from first_group[axis[a]] on. */
struct gpu_launch {
    struct launch range;
    uint64_t first_group[3]; /* zeros, but for the further grids of a range that is beyond CUDA's limits */
    void *switchboard;       /* for a kernel that enqueues others: see abi/switchboard.h */
};

struct texture_use {
    uint32_t argument, sampler; /* the image's number, and sampler_bits */
};

/* What the compiler writes for a GPU: this, then its texts, each ending in a NUL. */
struct gpu_kernel {
    uint32_t ptx, entry_name, explanation; /* distances in bytes from the start of this structure */

    /* The threads of a block. Zeros: along x, as many as an enqueued group has work-items. */
    uint32_t block[3];

    /* For a kernel without KERNEL_USES_GROUPS, the part of the range that a block runs. It takes the place of
     * local_size, and need not divide the range. */
    uint32_t tile[3];

    uint32_t axis[3]; /* the dimension of the range that each of the grid's x, y and z counts */

    /* Dynamic shared memory must hold shared_bytes, plus shared_bytes_per_item for each work-item of an enqueued group,
     * plus the size of each local argument that the variant does not know, rounded up to MAX_TYPE_ALIGNMENT. */
    uint32_t shared_bytes, shared_bytes_per_item;

    /* A block runs this many groups more than one, along each axis of the grid. Each needs that shared memory. */
    uint32_t further_groups[3];

    uint32_t texture_count;
    struct texture_use textures[MAX_TEXTURES];
};

#endif
