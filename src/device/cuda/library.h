/* The part of CUDA's driver API that Clarion uses, declared here so that building needs no toolkit. Addresses on the
 * device are pointers, which on a 64-bit host are passed as CUDA's integers are. */
#ifndef CLARION_DEVICE_CUDA_LIBRARY_H
#define CLARION_DEVICE_CUDA_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cuda_context *cuda_context;
typedef struct cuda_stream *cuda_stream;
typedef struct cuda_event *cuda_event;
typedef struct cuda_module *cuda_module;
typedef struct cuda_function *cuda_function;
typedef struct cuda_array *cuda_array;
typedef struct cuda_graph *cuda_graph;
typedef struct cuda_node *cuda_node;
typedef struct cuda_executable *cuda_executable;

typedef int cuda_result;
enum {
    CUDA_SUCCESS = 0,
    CUDA_INVALID_VALUE = 1,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_INVALID_PTX = 218,
    CUDA_UNKNOWN_PTX_VERSION = 222,
    CUDA_NOT_READY = 600,
    CUDA_FIRST_CAPTURE_ERROR = 900,
    CUDA_LAST_CAPTURE_ERROR = 908,
};

enum cuda_attribute {
    CUDA_MAX_GRID_X = 5, /* y and z follow */
    CUDA_MAX_PITCH = 11,
    CUDA_REGISTERS_PER_BLOCK = 12,
    CUDA_KILOHERTZ = 13,
    CUDA_TEXTURE_ALIGNMENT = 14,
    CUDA_OVERLAPS_COPIES = 15,
    CUDA_MULTIPROCESSORS = 16,
    CUDA_HAS_TIME_LIMIT = 17,
    CUDA_IS_INTEGRATED = 18,
    CUDA_MAX_VOLUME_WIDTH = 24, /* the height and the depth follow */
    CUDA_CORRECTS_ERRORS = 32,
    CUDA_PCI_BUS = 33,
    CUDA_PCI_DEVICE = 34,
    CUDA_CACHE_BYTES = 38,
    CUDA_COPY_ENGINES = 40,
    CUDA_HAS_UNIFIED_ADDRESSES = 41,
    CUDA_PCI_DOMAIN = 50,
    CUDA_TEXTURE_PITCH_ALIGNMENT = 51,
    CUDA_MAX_PLANE_WIDTH = 70, /* the height and the pitch follow */
    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76,
    CUDA_HAS_CONCURRENT_MANAGED_MEMORY = 89,
    CUDA_MAX_SHARED_BYTES_ON_REQUEST = 97,
};

enum cuda_function_attribute { CUDA_STATIC_SHARED_BYTES = 1, CUDA_MAX_DYNAMIC_SHARED_BYTES = 8 };
enum cuda_load_option { CUDA_ERROR_LOG = 5, CUDA_ERROR_LOG_SIZE = 6 };

#define CUDA_STREAM_NON_BLOCKING 1
#define CUDA_EVENT_DISABLE_TIMING 2
#define CUDA_CAPTURE_RELAXED 2
#define CUDA_ATTACH_GLOBAL 1
#define CUDA_PINNED_PORTABLE 1 /* pinned for every context */
#define CUDA_PINNED_MAPPED 2   /* kernels can use it */
#define CUDA_NORMALISED_COORDINATES 2
#define CUDA_MEMORY_DEVICE 2
#define CUDA_MEMORY_ARRAY 3
#define CUDA_MEMORY_UNIFIED 4 /* the address tells which kind it is */

struct cuda_rectangle {
    size_t column, row;
    int memory_type;
    void *host, *unified, *array;
    size_t pitch;
};

struct cuda_copy_2d {
    struct cuda_rectangle from, to;
    size_t row_bytes, rows;
};

struct cuda_box {
    size_t column, row, slice, level;
    int memory_type;
    void *host, *device;
    cuda_array array;
    void *reserved;
    size_t pitch, rows;
};

struct cuda_copy_3d {
    struct cuda_box from, to;
    size_t row_bytes, rows, slices;
};

enum cuda_channel_type {
    CUDA_UNSIGNED_8 = 0x01,
    CUDA_UNSIGNED_16 = 0x02,
    CUDA_SIGNED_8 = 0x08,
    CUDA_SIGNED_16 = 0x09,
    CUDA_HALF = 0x10,
    CUDA_FLOAT = 0x20,
};

struct cuda_format {
    enum cuda_channel_type type;
    unsigned channels;
};

struct cuda_array_shape {
    size_t width, height, depth;
    struct cuda_format format;
    unsigned flags;
};

/* An array has only its memory. */
struct cuda_resource {
    enum { CUDA_RESOURCE_ARRAY = 0, CUDA_RESOURCE_ROWS = 3 } kind;
    void *memory;
    struct cuda_format format;
    size_t width, height, pitch;
    unsigned zeros[24];
};

enum cuda_addressing { CUDA_REPEAT, CUDA_CLAMP_TO_EDGE, CUDA_MIRROR, CUDA_CLAMP_TO_BORDER };

struct cuda_sampler {
    enum cuda_addressing addressing[3];
    unsigned is_linear, flags;
    unsigned zeros[21];
};

struct cuda_grid {
    cuda_function function;
    unsigned blocks[3], threads[3], shared_bytes;
    void **parameters, **extra;
};

/* Each row: our name, the symbol, and the parameters. */
#define CUDA_FUNCTIONS(ROW)                                                                                            \
    ROW(initialise, cuInit, unsigned flags)                                                                            \
    ROW(error_name, cuGetErrorName, cuda_result error, const char **name)                                              \
    ROW(error_text, cuGetErrorString, cuda_result error, const char **text)                                            \
    ROW(driver_version, cuDriverGetVersion, int *version)                                                              \
    ROW(device_count, cuDeviceGetCount, int *count)                                                                    \
    ROW(device_at, cuDeviceGet, int *device, int ordinal)                                                              \
    ROW(device_name, cuDeviceGetName, char *name, int size, int device)                                                \
    ROW(device_uuid, cuDeviceGetUuid_v2, unsigned char *uuid, int device)                                              \
    ROW(device_memory, cuDeviceTotalMem_v2, size_t *size, int device)                                                  \
    ROW(device_attribute, cuDeviceGetAttribute, int *value, enum cuda_attribute attribute, int device)                 \
    ROW(retain_context, cuDevicePrimaryCtxRetain, cuda_context *context, int device)                                   \
    ROW(push_context, cuCtxPushCurrent_v2, cuda_context context)                                                       \
    ROW(pop_context, cuCtxPopCurrent_v2, cuda_context *context)                                                        \
    ROW(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, int *mode)                                           \
    ROW(allocate, cuMemAlloc_v2, void **bytes, size_t size)                                                            \
    ROW(allocate_managed, cuMemAllocManaged, void **bytes, size_t size, unsigned flags)                                \
    ROW(release, cuMemFree_v2, void *bytes)                                                                            \
    ROW(allocate_pinned, cuMemHostAlloc, void **bytes, size_t size, unsigned flags)                                    \
    ROW(release_pinned, cuMemFreeHost, void *bytes)                                                                    \
    ROW(pin, cuMemHostRegister_v2, void *bytes, size_t size, unsigned flags)                                           \
    ROW(unpin, cuMemHostUnregister, void *bytes)                                                                       \
    ROW(copy, cuMemcpyAsync, void *to, const void *from, size_t size, cuda_stream stream)                              \
    ROW(copy_2d, cuMemcpy2DAsync_v2, const struct cuda_copy_2d *copy, cuda_stream stream)                              \
    ROW(copy_3d, cuMemcpy3DAsync_v2, const struct cuda_copy_3d *copy, cuda_stream stream)                              \
    ROW(create_array, cuArray3DCreate_v2, cuda_array *array, const struct cuda_array_shape *shape)                     \
    ROW(destroy_array, cuArrayDestroy, cuda_array array)                                                               \
    ROW(create_texture, cuTexObjectCreate, uint64_t *texture, const struct cuda_resource *resource,                    \
        const struct cuda_sampler *sampler, const void *view)                                                          \
    ROW(destroy_texture, cuTexObjectDestroy, uint64_t texture)                                                         \
    ROW(set_8, cuMemsetD8Async, void *to, unsigned char value, size_t count, cuda_stream stream)                       \
    ROW(set_16, cuMemsetD16Async, void *to, unsigned short value, size_t count, cuda_stream stream)                    \
    ROW(set_32, cuMemsetD32Async, void *to, unsigned value, size_t count, cuda_stream stream)                          \
    ROW(set_32_2d, cuMemsetD2D32Async, void *to, size_t pitch, unsigned value, size_t count, size_t rows,              \
        cuda_stream stream)                                                                                            \
    ROW(create_stream, cuStreamCreate, cuda_stream *stream, unsigned flags)                                            \
    ROW(query_stream, cuStreamQuery, cuda_stream stream)                                                               \
    ROW(write_word, cuStreamWriteValue32_v2, cuda_stream stream, void *word, unsigned value, unsigned flags)           \
    ROW(create_event, cuEventCreate, cuda_event *event, unsigned flags)                                                \
    ROW(destroy_event, cuEventDestroy_v2, cuda_event event)                                                            \
    ROW(wait_for_event, cuStreamWaitEvent, cuda_stream stream, cuda_event event, unsigned flags)                       \
    ROW(record_event, cuEventRecord, cuda_event event, cuda_stream stream)                                             \
    ROW(query_event, cuEventQuery, cuda_event event)                                                                   \
    ROW(time_between, cuEventElapsedTime, float *milliseconds, cuda_event start, cuda_event end)                       \
    ROW(load_module, cuModuleLoadDataEx, cuda_module *module, const void *image, unsigned option_count,                \
        const enum cuda_load_option *options, void **values)                                                           \
    ROW(unload_module, cuModuleUnload, cuda_module module)                                                             \
    ROW(find_function, cuModuleGetFunction, cuda_function *function, cuda_module module, const char *name)             \
    ROW(function_attribute, cuFuncGetAttribute, int *value, enum cuda_function_attribute attribute,                    \
        cuda_function function)                                                                                        \
    ROW(set_function_attribute, cuFuncSetAttribute, cuda_function function, enum cuda_function_attribute attribute,    \
        int value)                                                                                                     \
    ROW(create_graph, cuGraphCreate, cuda_graph *graph, unsigned flags)                                                \
    ROW(add_node, cuGraphAddKernelNode, cuda_node *node, cuda_graph graph, const cuda_node *earlier,                   \
        size_t earlier_count, const struct cuda_grid *grid)                                                            \
    ROW(instantiate, cuGraphInstantiateWithFlags, cuda_executable *executable, cuda_graph graph,                       \
        unsigned long long flags)                                                                                      \
    ROW(destroy_graph, cuGraphDestroy, cuda_graph graph)                                                               \
    ROW(launch_executable, cuGraphLaunch, cuda_executable executable, cuda_stream stream)                              \
    ROW(destroy_executable, cuGraphExecDestroy, cuda_executable executable)                                            \
    ROW(launch, cuLaunchKernel, cuda_function function, unsigned grid_x, unsigned grid_y, unsigned grid_z,             \
        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, cuda_stream stream,               \
        void **parameters, void **extra)

struct cuda_library {
#define CUDA_MEMBER(name, symbol, ...) cuda_result (*name)(__VA_ARGS__);
    CUDA_FUNCTIONS(CUDA_MEMBER)
};

/* Filled once cuda_is_installed has said so. */
extern struct cuda_library cuda;

#endif
