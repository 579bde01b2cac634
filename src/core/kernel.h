/* Kernels and their arguments. */
#ifndef CLARION_CORE_KERNEL_H
#define CLARION_CORE_KERNEL_H

#include "core/memory.h"
#include "core/program.h"

/* The kernel as built for one of its program's slots. Both are NULL where there is no executable. */
struct kernel_build {
    struct build *build;
    const struct kernel_metadata *metadata;
};

struct kernel_argument {
    bool is_set;
    bool is_shared; /* shared virtual memory, to which any other pointer may also lead */
    cl_mem memory;  /* not retained, as the specification demands */
};

struct _cl_kernel {
    struct object object;
    cl_context context;
    cl_program program;
    const struct module *module; /* This and the next two are of the first executable: all agree on the arguments. */
    const struct kernel_metadata *metadata;
    const struct argument_metadata *parameters;
    struct kernel_argument *arguments;
    char *block; /* the arguments, as the kernel reads them */
    bool follows_pointers;
    bool needs_host_memory; /* all of it, by fine-grained sharing */
    struct kernel_build builds[];
};

/* The status is CL_SUCCESS or the error that clCreateKernel gives. */
cl_kernel kernel_create(cl_program program, const char *name, cl_int *status);

/* NULL when out of memory. */
cl_kernel kernel_clone(cl_kernel source);

static inline const char *kernel_name(cl_kernel kernel)
{
    return metadata_at(kernel->module, kernel->metadata->name);
}

/* NULL if the program has no executable for the device. */
const struct kernel_build *kernel_build_for(cl_kernel kernel, cl_device_id device);

/* The value has the size of the argument's slot. */
void kernel_set_argument(cl_kernel kernel, cl_uint index, const void *value, struct kernel_argument argument);

/* Saturates. */
uint64_t kernel_local_argument_bytes(cl_kernel kernel);

/* A bit for each buffer argument whose memory the kernel can reach in no other way. */
uint64_t kernel_distinct_arguments(cl_kernel kernel);

/* Whether every buffer argument is known to be shorter than 2^31 bytes. */
bool kernel_has_short_buffers(cl_kernel kernel);

struct group_limits kernel_group_limits(const struct kernel_build *built);

#endif
