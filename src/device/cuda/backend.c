/* What device/gpu asks of CUDA. A timeline is a stream, and a fence an event. */
#include "device/cuda/graph.h"
#include "device/cuda/program.h"
#include "device/cuda/textures.h"
#include "device/cuda/transfer.h"

static _Thread_local int usual_capture_mode;

/* While any thread captures a graph, CUDA refuses others' queries and allocations and spoils that graph, unless they
 * say that they have nothing to do with it. */
void cuda_enter(const struct gpu *gpu)
{
    usual_capture_mode = CUDA_CAPTURE_RELAXED;
    cuda.exchange_capture_mode(&usual_capture_mode);
    cuda.push_context(((const struct cuda_gpu *)gpu)->context);
}

static gpu_result as_gpu_result(cuda_result result)
{
    switch (result) {
    case CUDA_OUT_OF_MEMORY: return GPU_OUT_OF_MEMORY;
    case CUDA_NOT_READY: return GPU_NOT_READY;
    default: return result;
    }
}

gpu_result cuda_leave(cuda_result result)
{
    cuda_context context;
    cuda.pop_context(&context);
    cuda.exchange_capture_mode(&usual_capture_mode);
    return as_gpu_result(result);
}

static struct gpu_message describe(gpu_result error)
{
    return cuda_describe(error == GPU_OUT_OF_MEMORY ? CUDA_OUT_OF_MEMORY : error);
}

/* The primary context is the one that an application's own CUDA code uses, so the two share the GPU without taking
 * turns. It takes a large part of a second to make, and is kept until the process ends. */
static gpu_result start(struct gpu *common)
{
    struct cuda_gpu *gpu = (struct cuda_gpu *)common;
    cuda_result result = gpu->context ? CUDA_SUCCESS : cuda.retain_context(&gpu->context, gpu->handle);
    if (result != CUDA_SUCCESS)
        gpu->context = NULL;
    return as_gpu_result(result);
}

static gpu_result allocate(struct gpu *gpu, enum memory_kind kind, size_t size, void **bytes)
{
    cuda_enter(gpu);
    switch (kind) {
    case MEMORY_PINNED: return cuda_leave(cuda.allocate_pinned(bytes, size, CUDA_PINNED_PORTABLE | CUDA_PINNED_MAPPED));
    case MEMORY_MANAGED: return cuda_leave(cuda.allocate_managed(bytes, size, CUDA_ATTACH_GLOBAL));
    default: return cuda_leave(cuda.allocate(bytes, size));
    }
}

static gpu_result pin(struct gpu *gpu, void *bytes, size_t size)
{
    cuda_enter(gpu);
    return cuda_leave(cuda.pin(bytes, size, CUDA_PINNED_PORTABLE));
}

static void release(struct gpu *gpu, enum memory_kind kind, void *bytes)
{
    cuda_enter(gpu);
    textures_before_release((struct cuda_gpu *)gpu, bytes);
    cuda_leave((kind == MEMORY_PINNED ? cuda.release_pinned : cuda.release)(bytes));
}

static void unpin(struct gpu *gpu, void *bytes)
{
    cuda_enter(gpu);
    cuda_leave(cuda.unpin(bytes));
}

static void unload(struct gpu *gpu, void *code)
{
    cuda_enter(gpu);
    cuda_leave(cuda.unload_module(code));
}

static gpu_result create_timeline(struct gpu *gpu, void **timeline)
{
    cuda_stream stream = NULL;
    cuda_enter(gpu);
    gpu_result result = cuda_leave(cuda.create_stream(&stream, CUDA_STREAM_NON_BLOCKING));
    *timeline = result == GPU_SUCCESS ? stream : NULL;
    return result;
}

static gpu_result create_fence(struct gpu *gpu, bool is_timed, void **fence)
{
    cuda_event event = NULL;
    cuda_enter(gpu);
    gpu_result result = cuda_leave(cuda.create_event(&event, is_timed ? 0 : CUDA_EVENT_DISABLE_TIMING));
    *fence = result == GPU_SUCCESS ? event : NULL;
    return result;
}

static gpu_result issue_signal(struct gpu *gpu, void *timeline, void *fence)
{
    cuda_enter(gpu);
    return cuda_leave(cuda.record_event(fence, timeline));
}

static gpu_result write_word(struct gpu *gpu, void *timeline, void *word, uint32_t value)
{
    cuda_enter(gpu);
    return cuda_leave(cuda.write_word(timeline, word, value, 0));
}

static gpu_result query(struct gpu *gpu, void *timeline, void *fence)
{
    cuda_enter(gpu);
    cuda_result result = fence ? cuda.query_event(fence) : cuda.query_stream(timeline);
    bool passes = result >= CUDA_FIRST_CAPTURE_ERROR && result <= CUDA_LAST_CAPTURE_ERROR;
    return cuda_leave(passes ? CUDA_NOT_READY : result);
}

static uint64_t nanoseconds_between(struct gpu *gpu, void *start_fence, void *end_fence)
{
    float milliseconds = 0;
    cuda_enter(gpu);
    cuda_leave(cuda.time_between(&milliseconds, start_fence, end_fence));
    return milliseconds > 0 ? (uint64_t)((double)milliseconds * 1e6) : 0;
}

const struct gpu_backend cuda_backend = {
    .loader = &cuda_loader,
    .shares_addresses = true,
    .start = start,
    .describe = describe,
    .allocate = allocate,
    .pin = pin,
    .release = release,
    .unpin = unpin,
    .unload = unload,
    .create_timeline = create_timeline,
    .create_fence = create_fence,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .launch = cuda_launch,
    .signal = issue_signal,
    .write_word = write_word,
    .create_batch = graph_create,
    .launch_batch = graph_launch,
    .destroy_batch = graph_destroy,
    .poll = query,
    .nanoseconds_between = nanoseconds_between,
};
