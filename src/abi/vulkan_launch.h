/* What the compiler may use of a Vulkan device, and how that device calls a compiled kernel. */
#ifndef CLARION_ABI_VULKAN_LAUNCH_H
#define CLARION_ABI_VULKAN_LAUNCH_H

#include "abi/gpu_launch.h"

/* A variant's `gpu`. Every such device has Vulkan 1.1, buffer device addresses and 64-bit integers. */
enum { VULKAN_GPU = 1 };

/* Each feature that is named here must be enabled on the device. */
enum vulkan_trait {
    VULKAN_FLOAT_64 = 1 << 0,        /* shaderFloat64 */
    VULKAN_FLOAT_16 = 1 << 1,        /* shaderFloat16, and all three float controls for 16 bits, set independently */
    VULKAN_STORAGE_8 = 1 << 2,       /* storageBuffer8BitAccess */
    VULKAN_STORAGE_16 = 1 << 3,      /* storageBuffer16BitAccess */
    VULKAN_ATOMICS_64 = 1 << 4,      /* shaderBufferInt64Atomics and shaderSharedInt64Atomics */
    VULKAN_FLOAT_ADDITION = 1 << 5,  /* shaderBufferFloat32AtomicAdd and shaderSharedFloat32AtomicAdd */
    VULKAN_EXPLICIT_LAYOUT = 1 << 6, /* SPIR-V 1.4, and workgroupMemoryExplicitLayout with its 8 and 16 bits */
    VULKAN_MEMORY_MODEL = 1 << 7,    /* vulkanMemoryModel and vulkanMemoryModelDeviceScope */
    VULKAN_SUB_GROUPS = 1 << 8,      /* basic, ballot and shuffle, at the one size that the traits give */
    VULKAN_FUSED_EXTENSION = 1 << 9, /* shaderFmaFloat32, and shaderFmaFloat64 if there are doubles */

    /* Float controls, for 32 bits and for 64 if there are doubles. */
    VULKAN_KEEPS_SPECIALS = 1 << 10, /* shaderSignedZeroInfNanPreserve */
    VULKAN_ROUNDS_TO_EVEN = 1 << 11, /* shaderRoundingModeRTE */
    VULKAN_DENORMALS_32 = 1 << 12,   /* shaderDenormPreserve, set independently of the other width */
    VULKAN_DENORMALS_64 = 1 << 13,

    /* Vulkan promises none of these, so the self-test measures them. The compiler makes up for what is missing. */
    VULKAN_FUSES_32 = 1 << 16, /* Its multiply-add rounds once. */
    VULKAN_FUSES_64 = 1 << 17,
    VULKAN_EXACT_32 = 1 << 18, /* Its division and square root are correctly rounded. */
    VULKAN_EXACT_64 = 1 << 19,
    VULKAN_TEXTURES = 1 << 20,      /* Its texture units are as exact as OpenCL demands, and have weights of 8 bits. */
    VULKAN_FILTERS_BYTES = 1 << 21, /* They do not round a blend of 8-bit channels to 8 bits again. */

    VULKAN_FEW_REGISTERS = 1 << 23, /* A thread has about 64 words or fewer, where NVIDIA's and AMD's have 256. */

    /* Faults of a driver, which the compiler works around. */
    VULKAN_LOADS_WHEN_IDLE = 1 << 24, /* see compiler/gpu/vulkan/idle_loads.c */
    VULKAN_MISROUNDS_64 = 1 << 25,    /* Its floor, ceil, trunc or rint of a double can be wrong. */
};

struct vulkan_traits {
    uint32_t bits;
    uint16_t sub_group_size; /* the hardware's. OpenCL's is that or WARP_SIZE, whichever is less; without any, 1. */
    uint16_t most_threads;   /* in a block: a power of two, up to MAX_GPU_GROUP_SIZE */
};

/* The numbers of a module's specialisation constants. It need not have them all. */
enum vulkan_constant {
    VULKAN_BLOCK_THREADS, /* where gpu_kernel's `block` is zeros: exactly as many as each group has work-items */
    VULKAN_LOCAL_UNITS,   /* of VULKAN_LOCAL_UNIT bytes: static_local_bytes, plus gpu_kernel's dynamic shared memory */
};

enum { VULKAN_LOCAL_UNIT = 16, VULKAN_PUSHED_WORDS = 32, VULKAN_ARGUMENTS_OFFSET = 256 };

/* A launch's parameters are this, and from VULKAN_ARGUMENTS_OFFSET on the argument block of abi/metadata.h. No
 * work-item may leave before a barrier, so groups that the range cuts short need a dispatch of their own. */
struct vulkan_launch {
    struct gpu_launch common;
    uint64_t tables;     /* the GPU's address of the kernel's tables, a multiple of 256 */
    uint64_t parameters; /* likewise of a copy of all the parameters, if the kernel reads_parameters */
    uint32_t zero;
};

/* A part of what the compiler writes, by its distance in bytes from the start. */
struct vulkan_part {
    uint32_t offset, bytes;
};

/* What the compiler writes for Vulkan: this, then its parts. The entry point is "main". Its only descriptors
 * are its textures: combined images and samplers, with their indexes as bindings of set 0. */
struct vulkan_kernel {
    struct gpu_kernel common; /* without ptx and entry_name. The grid's axes are the dispatch's. */
    struct vulkan_part spirv;
    struct vulkan_part tables;      /* constant data, which the device copies to the GPU */
    struct vulkan_part relocations; /* uint32_t offsets in the tables of uint64_t's to which their address is added */
    uint32_t static_local_bytes;
    uint32_t private_bytes; /* in each thread's arrays */
    uint32_t reads_parameters;

    /* Word i of the push constants is word pushed[i] of the parameters. */
    uint32_t pushed_count, pushed[VULKAN_PUSHED_WORDS];
};

#endif
