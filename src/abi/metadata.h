/* What the linker tells the driver about a program: one flat block that starts with a program_metadata.
 * It is derived from the bitcode and lives only in the cache, so its layout may change freely. */
#ifndef CLARION_ABI_METADATA_H
#define CLARION_ABI_METADATA_H

#include <stdint.h>

/* The distance in bytes from the start of the block to an array or a NUL-terminated string. */
typedef uint32_t metadata_offset;

/* A hidden kernel without arguments. One work-item of it gives the program-scope variables their first values. */
#define VARIABLE_INITIALISER_KERNEL "__clarion_initialise_variables"

/* A kernel's arguments are one block. This is its alignment, and that of program-scope and local memory. */
#define MAX_TYPE_ALIGNMENT 128

/* Each kind says what its slot in the argument block holds. */
enum argument_kind {
    ARGUMENT_VALUE,   /* the bytes of the value; for a pipe, its address */
    ARGUMENT_BUFFER,  /* a 64-bit address in global or constant memory */
    ARGUMENT_LOCAL,   /* a uint64_t: the size of the local memory to provide */
    ARGUMENT_IMAGE,   /* a struct image_descriptor */
    ARGUMENT_SAMPLER, /* a uint32_t of sampler_bits */
};

struct argument_metadata {
    uint32_t kind;
    uint32_t offset, size;      /* the slot in the argument block */
    uint32_t image_type;        /* cl_mem_object_type, for an image */
    uint32_t address_qualifier; /* cl_kernel_arg_address_qualifier */
    uint32_t access_qualifier;  /* cl_kernel_arg_access_qualifier */
    uint32_t type_qualifier;    /* cl_kernel_arg_type_qualifier */
    uint32_t is_queue;          /* its value is the handle of a device-side queue */
    uint32_t capture_offset;    /* of a block's argument: where its value is in the block's literal */
    metadata_offset type_name, name;
};

enum kernel_flag {
    KERNEL_USES_GROUPS = 1 << 0, /* it can tell how the range is divided into work-groups */
    KERNEL_USES_SUB_GROUPS = 1 << 1,
    KERNEL_USES_PRINTF = 1 << 2,
    KERNEL_NEEDS_UNIFORM_GROUPS = 1 << 3, /* the local size must divide the global size */
    KERNEL_HAS_ARGUMENT_NAMES = 1 << 4,
    KERNEL_SHARES_IN_GROUPS =
        1 << 5,               /* it has barriers, local variables or collectives, and does not only ask for ids */
    KERNEL_ENQUEUES = 1 << 6, /* it calls any builtin of device-side queues or their events */
};

#define MAX_SHAPING_INTEGERS 16

/* An integer in the argument block: a scalar argument, or a part of a vector or struct. */
struct integer_field {
    uint32_t offset, size;
};

struct kernel_metadata {
    metadata_offset name;
    metadata_offset attributes; /* the answer to CL_KERNEL_ATTRIBUTES */
    metadata_offset arguments;
    uint32_t argument_count;
    uint32_t argument_block_size;
    uint32_t flags;
    uint32_t required_sub_group_size; /* or 0 */
    uint64_t required_local_size[3];  /* zeros when the kernel requires none */
    uint64_t local_bytes;             /* variables declared local, without local arguments */
    uint64_t private_bytes;           /* per work-item, along the deepest chain of calls */
    uint64_t unwritten_arguments;     /* a bit for each of the first 64 that is a pointer through which it only reads */
    uint64_t instruction_count;       /* were every call inlined; the time to compile follows it */

    /* The integers that bound a loop, choose a branch, or scale or divide an index: code gains from knowing them. */
    uint32_t shaping_integer_count;
    struct integer_field shaping_integers[MAX_SHAPING_INTEGERS];
};

struct program_metadata {
    uint64_t variable_bytes; /* program-scope variables; when not zero, the initialiser kernel exists */
    metadata_offset kernels; /* without the initialiser */
    uint32_t kernel_count;
    uint32_t block_count; /* hidden kernels after the others: see compiler/link/blocks.h */
};

#endif
