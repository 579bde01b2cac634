/* The fake's GPUs, contexts and kernels. */
#include "parts.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define GPU_COUNT 3
#define OLD_GPU 1
#define MOST_CONTEXTS 4
#define USUAL_SHARED_BYTES (48 << 10)

struct fake_cuda fake;

static struct cuda_context contexts[GPU_COUNT] = {{.gpu = 0}, {.gpu = 1}, {.gpu = 2}};
static _Thread_local cuda_context stack[MOST_CONTEXTS];
static _Thread_local int depth, capture_mode;
static _Thread_local bool is_exiting_thread;
static _Atomic bool is_torn_down;

int fake_context_depth(void)
{
    return depth;
}

cuda_context current_context(void)
{
    insist(depth, "a context is current");
    return stack[depth - 1];
}

static cuda_result count_call(enum fake_function function)
{
    insist(!is_torn_down || is_exiting_thread, "no other thread calls while the process exits");
    fake.calls[function]++;
    return atomic_exchange(&fake.next_result[function], CUDA_SUCCESS);
}

cuda_result begin_call(enum fake_function function)
{
    insist(capture_mode == CUDA_CAPTURE_RELAXED, "a call spoils no capture of a graph");
    cuda_result result = count_call(function);
    return current_context()->fault ? current_context()->fault : result;
}

static void tear_down(void)
{
    is_exiting_thread = is_torn_down = true;
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

cuda_result cuInit(unsigned flags)
{
    insist(!flags, "cuInit takes no flags");
    atexit(tear_down);
    return count_call(FAKE_cuInit);
}

cuda_result cuGetErrorName(cuda_result error, const char **name)
{
    *name = error == FAKE_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_OUT_OF_MEMORY";
    return error == FAKE_ILLEGAL_ADDRESS || error == CUDA_OUT_OF_MEMORY ? CUDA_SUCCESS : CUDA_INVALID_VALUE;
}

cuda_result cuGetErrorString(cuda_result error, const char **text)
{
    *text = error == FAKE_ILLEGAL_ADDRESS ? "a stray access" : "no room";
    return CUDA_SUCCESS;
}

cuda_result cuDriverGetVersion(int *version)
{
    *version = getenv("FAKE_CUDA_OLD_DRIVER") ? 11040 : 12060;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetCount(int *count)
{
    *count = getenv("FAKE_CUDA_ONE_GPU") ? 1 : GPU_COUNT;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "Fake GPU %d", device);
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetUuid_v2(unsigned char *uuid, int device)
{
    memset(uuid, 'a' + device, 16);
    return CUDA_SUCCESS;
}

cuda_result cuDeviceTotalMem_v2(size_t *size, int device)
{
    (void)device;
    *size = FAKE_MEMORY_SIZE;
    return CUDA_SUCCESS;
}

/* Those without a value of their own answer with their number. The last GPU is like one under Windows. */
cuda_result cuDeviceGetAttribute(int *value, enum cuda_attribute attribute, int device)
{
    switch ((int)attribute) {
    case CUDA_MAX_GRID_X: *value = FAKE_MAX_GRID_X; break;
    case CUDA_MAX_GRID_X + 1:
    case CUDA_MAX_GRID_X + 2: *value = FAKE_MAX_GRID_Y_AND_Z; break;
    case CUDA_MAX_PITCH: *value = 1 << 20; break;
    case CUDA_TEXTURE_ALIGNMENT: *value = FAKE_TEXTURE_ALIGNMENT; break;
    case CUDA_TEXTURE_PITCH_ALIGNMENT: *value = FAKE_PITCH_ALIGNMENT; break;
    case CUDA_MAX_PLANE_WIDTH ... CUDA_MAX_PLANE_WIDTH + 2:
    case CUDA_MAX_VOLUME_WIDTH ... CUDA_MAX_VOLUME_WIDTH + 2: *value = 1 << 16; break;
    case CUDA_KILOHERTZ: *value = 1500000; break;
    case CUDA_CAPABILITY_MAJOR: *value = device == OLD_GPU ? 6 : 8; break;
    case CUDA_CAPABILITY_MINOR: *value = 7; break;
    case CUDA_HAS_CONCURRENT_MANAGED_MEMORY: *value = device == 0; break;
    case CUDA_MAX_SHARED_BYTES_ON_REQUEST: *value = 2 * USUAL_SHARED_BYTES; break;
    default: *value = (int)attribute; break;
    }
    return CUDA_SUCCESS;
}

cuda_result cuDevicePrimaryCtxRetain(cuda_context *context, int device)
{
    *context = &contexts[device];
    return count_call(FAKE_cuDevicePrimaryCtxRetain);
}

cuda_result cuCtxPushCurrent_v2(cuda_context context)
{
    insist(context && depth < MOST_CONTEXTS, "each context that is pushed is popped");
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

cuda_result cuCtxPopCurrent_v2(cuda_context *context)
{
    *context = current_context();
    depth--;
    return CUDA_SUCCESS;
}

cuda_result cuThreadExchangeStreamCaptureMode(int *mode)
{
    int old = capture_mode;
    capture_mode = *mode;
    *mode = old;
    return CUDA_SUCCESS;
}

/* A module has one function, and they share their handle. */
struct cuda_function {
    cuda_context context;
    _Atomic unsigned most_shared_bytes;
    bool reads_textures;
};

cuda_result cuModuleLoadDataEx(cuda_module *module, const void *image, unsigned option_count,
                               const enum cuda_load_option *options, void **values)
{
    insist(strstr(image, ".entry"), "a module is PTX");
    insist(option_count == 2 && options[0] == CUDA_ERROR_LOG && options[1] == CUDA_ERROR_LOG_SIZE, "there is a log");
    cuda_result result = begin_call(FAKE_cuModuleLoadDataEx);
    if (strstr(image, "\n.version 8.6\n"))
        return CUDA_UNKNOWN_PTX_VERSION;
    if (strstr(image, "unheard_of") ||
        (strstr(image, "newest") && !strstr(image, "\n.version 8.5\n.target sm_87\n.addr")))
        result = CUDA_INVALID_PTX;
    if (result != CUDA_SUCCESS) {
        snprintf(values[0], (size_t)values[1], FAKE_LOAD_LOG);
        return result;
    }
    static pthread_mutex_t ptx_mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&ptx_mutex);
    snprintf(fake.last_ptx, sizeof fake.last_ptx, "%s", (const char *)image);
    pthread_mutex_unlock(&ptx_mutex);
    struct cuda_function *function = malloc(sizeof *function);
    *function = (struct cuda_function){current_context(), USUAL_SHARED_BYTES, strstr(image, "\ttex.") != NULL};
    *module = (cuda_module)function;
    return CUDA_SUCCESS;
}

cuda_result cuModuleUnload(cuda_module module)
{
    free(module);
    return begin_call(FAKE_cuModuleUnload);
}

cuda_result cuModuleGetFunction(cuda_function *function, cuda_module module, const char *name)
{
    insist(*name, "an entry has a name");
    *function = (cuda_function)module;
    return begin_call(FAKE_cuModuleGetFunction);
}

cuda_result cuFuncGetAttribute(int *value, enum cuda_function_attribute attribute, cuda_function function)
{
    insist(function && attribute == CUDA_STATIC_SHARED_BYTES, "the fake knows the attribute");
    *value = 0;
    return begin_call(FAKE_cuFuncGetAttribute);
}

cuda_result cuFuncSetAttribute(cuda_function function, enum cuda_function_attribute attribute, int value)
{
    BEGIN(cuFuncSetAttribute);
    insist(attribute == CUDA_MAX_DYNAMIC_SHARED_BYTES && value <= 2 * USUAL_SHARED_BYTES, "a block can have that much");
    function->most_shared_bytes = (unsigned)value;
    return CUDA_SUCCESS;
}

static cuda_result run_kernel(void *launch)
{
    return fake.kernel ? fake.kernel(launch) : CUDA_SUCCESS;
}

cuda_result add_launch(cuda_stream stream, const struct fake_launch *launch)
{
    return stream_add(stream, run_kernel, launch, sizeof *launch);
}

struct fake_launch launch_of(const struct cuda_grid *grid)
{
    const unsigned *blocks = grid->blocks, *threads = grid->threads;
    insist(grid->function->context == current_context() && !grid->extra, "a function runs in its own context");
    insist(blocks[0] - 1 < FAKE_MAX_GRID_X && blocks[1] - 1 < FAKE_MAX_GRID_Y_AND_Z &&
               blocks[2] - 1 < FAKE_MAX_GRID_Y_AND_Z,
           "a grid is within the limits");
    insist(threads[0] * threads[1] * threads[2] - 1 < MAX_GPU_GROUP_SIZE && threads[2] <= 64,
           "a block is within the limits");
    insist(grid->shared_bytes <= grid->function->most_shared_bytes, "much shared memory is asked for first");
    struct fake_launch launch = {current_context()->gpu,
                                 {blocks[0], blocks[1], blocks[2]},
                                 {threads[0], threads[1], threads[2]},
                                 grid->shared_bytes,
                                 .header = *(const struct gpu_launch *)grid->parameters[0]};
    if (grid->function->reads_textures)
        memcpy((void *)&launch.texture, (const struct gpu_launch *)grid->parameters[0] + 1, sizeof(uint64_t));
    if (fake.argument_size && grid->parameters[1])
        memcpy((void *)launch.arguments, grid->parameters[1], fake.argument_size);
    return launch;
}

cuda_result cuLaunchKernel(cuda_function function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                           unsigned block_y, unsigned block_z, unsigned shared_bytes, cuda_stream stream,
                           void **parameters, void **extra)
{
    BEGIN(cuLaunchKernel);
    struct fake_launch launch = launch_of(&(struct cuda_grid){
        function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, parameters, extra});
    return add_launch(stream, &launch);
}
