/* What one kind of device offers. Its queries, the options of its compiler and the checks of calls follow from this. */
#ifndef CLARION_TOOLCHAIN_CAPABILITIES_H
#define CLARION_TOOLCHAIN_CAPABILITIES_H

#include <CL/cl.h>
#include <stdbool.h>

/* A list of these ends with a null name. */
struct offer {
    const char *name;
    cl_version version;
};

#define HALF_ARITHMETIC (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA)

struct capabilities {
    bool is_gpu, has_inline_ptx, has_command_buffers, has_pipes, has_device_queues;
    const struct offer *language_extensions, *api_extensions, *language_features; /* see abi/extensions.h */
    const struct offer *spirv_extensions;
    const cl_uint *spirv_capabilities; /* ends with 0 */
    cl_uint sub_group_sizes;           /* the sum of the powers of two that a kernel may require */
    cl_bool sub_groups_progress_apart;
    cl_device_exec_capabilities execution;
    cl_device_svm_capabilities svm;
    cl_bitfield unified_memory, unified_system_memory; /* Intel's bits, for what is allocated by the driver and not */
    cl_bitfield clock_scopes;
    cl_bitfield float_atomics, double_atomics; /* the first is for halves too */
    cl_device_fp_config single_arithmetic, double_arithmetic;
};

extern const struct capabilities cpu_capabilities, cuda_capabilities;

bool is_offered(const struct offer *list, const char *name);

#endif
