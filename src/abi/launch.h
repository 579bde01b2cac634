/* A launch's range, on any device, and how the CPU device calls a compiled kernel. */
#ifndef CLARION_ABI_LAUNCH_H
#define CLARION_ABI_LAUNCH_H

#include "os/machine_code.h"

#include <stdint.h>

#define MAX_WORK_GROUP_SIZE 4096

/* Dimensions beyond work_dim have offset 0, and sizes and counts of 1. */
struct launch {
    uint64_t global_offset[3];
    uint64_t global_size[3];
    uint64_t local_size[3];  /* as enqueued: the last group in a dimension may be smaller */
    uint64_t group_count[3]; /* global_size / local_size, rounded up */
    void *variables;         /* the program-scope variables */
    void *printf_buffer;
    uint32_t work_dim;
    uint32_t has_private_sums; /* on a CPU: no other thread uses the summed buffer that this call is given */
};

/* Runs the groups first_group to end_group - 1, counted with dimension 0 fastest. Local and private memory are on
 * the stack, so the caller provides a stack of the size that cpu_kernel asks for, whose lowest address is stack_limit.
 */
typedef SYSTEM_V void cpu_kernel_entry(const void *arguments, const struct launch *launch, uint64_t first_group,
                                       uint64_t end_group, const void *stack_limit);

/* An argument that a kernel only adds integers to: see compiler/cpu/private_sums.h. */
struct summed_buffer {
    uint32_t argument, offset;   /* its number, and its place in the argument block */
    uint32_t element_bytes;      /* 0 if there is none */
    uint32_t additions_per_item; /* a guess */
};

/* What the driver needs of a kernel's image: see cpu_image.h. */
struct cpu_kernel {
    cpu_kernel_entry *entry;

    /* If this is not null, the argument block must have table_end bytes, and this must first run once on it. It writes
     * tables after the arguments, and ignores the numbers of groups. */
    cpu_kernel_entry *fill_tables;
    uint64_t table_end;

    const char *explanation; /* lines of text: what the compiler did to the kernel, and why */

    /* The stack must hold stack_bytes, plus stack_bytes_per_item for each work-item of an enqueued group and
     * stack_bytes_per_packet for each vector of them, plus the size and twice MAX_TYPE_ALIGNMENT for each local
     * argument. */
    uint64_t stack_bytes;
    uint64_t stack_bytes_per_item;
    uint64_t stack_bytes_per_packet;

    /* A kernel that ignores groups accepts any local_size, however large: its groups are mere tiles of the
     * range. This is the shape that suits it; cut it down to the range, or to have enough tiles for every core. */
    uint32_t tile[3];
    uint32_t step[3];        /* work-items that run together; a tile is best a multiple of them */
    uint32_t lane_dimension; /* along which neighbouring work-items share a vector */

    /* A work-item may wait for an earlier one, so no group may start before every earlier group has. */
    uint32_t keeps_order;
    uint32_t ignores_groups;
    struct summed_buffer summed;
};

/* A short buffer is this much under 2^31 bytes, so that an offset a little outside it still fits a signed word. */
#define SHORT_BUFFER_MARGIN (1ULL << 22)

#endif
