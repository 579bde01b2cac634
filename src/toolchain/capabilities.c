#include "toolchain/capabilities.h"

#include "abi/extensions.h"

#include <CL/cl_ext.h>
#include <string.h>

#define OFFER(name, major, minor, patch) {#name, CL_MAKE_VERSION(major, minor, patch)},
#define OFFERS(...) ((const struct offer[]){__VA_ARGS__{0}})
#define NUMBER(name, number) number,
#define NAME(name) {#name, 0},

#define UNIFIED_ACCESS (CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL)
#define CONCURRENT_ACCESS                                                                                              \
    (CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)

/* Loads and stores, additions, and extremes: in global memory, and then in local. */
#define ALL_FLOAT_ATOMICS (7 | 7 << 16)

#define DOUBLE_ARITHMETIC (HALF_ARITHMETIC | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF)
#define SINGLE_ARITHMETIC (DOUBLE_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)

/* The device, a work-group and a sub-group. */
#define ALL_CLOCK_SCOPES 7

const struct capabilities cpu_capabilities = {
    .has_command_buffers = true,
    .has_pipes = true,
    .has_device_queues = true,
    .language_extensions = OFFERS(LANGUAGE_EXTENSIONS(OFFER)),
    .api_extensions = OFFERS(API_EXTENSIONS(OFFER) CPU_API_EXTENSIONS(OFFER)),
    .language_features = OFFERS(LANGUAGE_FEATURES(OFFER)),
    .spirv_extensions = OFFERS(SPIRV_EXTENSIONS(NAME)),
    .spirv_capabilities = (const cl_uint[]){SPIRV_CAPABILITIES(NUMBER) 0},
    .sub_group_sizes = SUB_GROUP_SIZES,
    .sub_groups_progress_apart = CL_TRUE,
    .execution = CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL,
    .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM |
           CL_DEVICE_SVM_ATOMICS,
    .unified_memory = UNIFIED_ACCESS | CONCURRENT_ACCESS,
    .unified_system_memory = UNIFIED_ACCESS | CONCURRENT_ACCESS,
    .clock_scopes = ALL_CLOCK_SCOPES,
    .float_atomics = ALL_FLOAT_ATOMICS,
    .double_atomics = ALL_FLOAT_ATOMICS,
    .single_arithmetic = SINGLE_ARITHMETIC,
    .double_arithmetic = DOUBLE_ARITHMETIC,
};

const struct capabilities cuda_capabilities = {
    .is_gpu = true,
    .has_inline_ptx = true,
    .has_command_buffers = true,
    .has_pipes = true,
    .has_device_queues = true,
    .language_extensions = OFFERS(LANGUAGE_EXTENSIONS(OFFER)),
    .api_extensions = OFFERS(API_EXTENSIONS(OFFER) GPU_API_EXTENSIONS(OFFER)),
    .language_features = OFFERS(LANGUAGE_FEATURES(OFFER)),
    .spirv_extensions = OFFERS(SPIRV_EXTENSIONS(NAME)),
    .spirv_capabilities = (const cl_uint[]){SPIRV_CAPABILITIES(NUMBER) 0},
    .sub_group_sizes = SUB_GROUP_SIZES,
    .sub_groups_progress_apart = CL_TRUE,
    .execution = CL_EXEC_KERNEL,
    .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
    .unified_memory = UNIFIED_ACCESS,
    .clock_scopes = ALL_CLOCK_SCOPES,
    .float_atomics = ALL_FLOAT_ATOMICS,
    .double_atomics = ALL_FLOAT_ATOMICS,
    .single_arithmetic = SINGLE_ARITHMETIC,
    .double_arithmetic = DOUBLE_ARITHMETIC,
};

bool is_offered(const struct offer *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->name != NULL;
}
