#include "device/gpu/work.h"

#include "device/gpu/children.h"
#include "device/gpu/memory.h"
#include "device/gpu/sequence.h"
#include "device/printf.h"
#include "device/variants.h"

#include <string.h>

const char *launch_kernel_name(const struct launch_work *launch)
{
    return ((const struct loaded_variant *)launch->code)->request.name;
}

bool launch_needs_host(struct gpu *gpu, const struct launch_work *launch)
{
    return launch->enqueues || (gpu->backend->may_run_long && gpu->backend->may_run_long(launch));
}

bool work_has_effect(const struct work *work)
{
    switch (work->kind) {
    case WORK_NONE: return false;
    case WORK_COPY: return region_size(&((const struct copy_work *)work->details)->region);
    case WORK_FILL: return region_size(&((const struct fill_work *)work->details)->region);
    default: return true;
    }
}

/* An upload reads the application's memory as it is issued, which is too soon if a download ahead may write that. */
static bool plan_copy(struct gpu *gpu, const struct copy_work *copy, struct progress *progress, struct ahead ahead)
{
    enum route route = progress->route = route_of(gpu, copy, ahead.has_work);
    progress->writes_host = route == ROUTE_DOWNLOAD ||
                            (route == ROUTE_DIRECT && memory_kind_of(gpu, &copy->to, &copy->region) == MEMORY_PINNED);
    if (route == ROUTE_DIRECT)
        return true;
    if (route == ROUTE_HOST || region_size(&copy->region) > SLOT_SIZE || (route == ROUTE_UPLOAD && ahead.writes_host))
        return false;
    progress->slot = slot_take(gpu);
    return progress->slot != NULL;
}

bool work_plan(struct gpu *gpu, struct work *work, struct ahead ahead)
{
    struct progress *progress = progress_of(work);
    const struct fill_work *fill = work->details;
    switch (work->kind) {
    case WORK_COPY: return plan_copy(gpu, work->details, progress, ahead);
    case WORK_FILL: return memory_kind_of(gpu, &fill->to, &fill->region) >= MEMORY_DEVICE;
    case WORK_LAUNCH: /* One that prints waits for the last such, so that a stream needs one buffer. */
        progress->writes_host = ((const struct launch_work *)work->details)->prints;
        return (!progress->writes_host || !ahead.writes_host) && !launch_needs_host(gpu, work->details);
    case WORK_SEQUENCE: return sequence_can_be_issued(gpu, work->details);
    default: return false;
    }
}

static gpu_result issue_staged(struct gpu *gpu, void *timeline, struct copy_work copy, const struct progress *progress)
{
    if (progress->route == ROUTE_DOWNLOAD) {
        copy.to = packed(progress->slot, copy.region);
    } else if (progress->route == ROUTE_UPLOAD) {
        copy_on_host(gpu, (struct copy_work){packed(progress->slot, copy.region), copy.from, copy.region});
        copy.from = packed(progress->slot, copy.region);
    }
    return gpu->backend->copy(gpu, timeline, copy);
}

gpu_result issue_fill(struct gpu *gpu, void *timeline, void *start, size_t size, const void *pattern,
                      size_t pattern_size)
{
    struct region region = {size, 1, 1};
    struct fill_work fill = {packed(start, region), region, .pattern_size = pattern_size};
    memcpy(fill.pattern, pattern, pattern_size);
    return gpu->backend->fill(gpu, timeline, &fill);
}

static gpu_result provide_printf_buffer(struct gpu *gpu, void *timeline, struct launch *range)
{
    _Static_assert(offsetof(struct printf_buffer, capacity) == 0, "the header's first word is the low half of this");
    range->printf_buffer = gpu_allocate(&gpu->base.device, sizeof(struct printf_buffer) + PRINTF_BUFFER_SIZE, false);
    if (!range->printf_buffer)
        return GPU_OUT_OF_MEMORY;
    const uint32_t zero = 0, capacity = PRINTF_BUFFER_SIZE / sizeof(uint64_t);
    gpu_result result =
        issue_fill(gpu, timeline, range->printf_buffer, sizeof(struct printf_buffer), &zero, sizeof zero);
    if (result != GPU_SUCCESS)
        return result;
    return issue_fill(gpu, timeline, range->printf_buffer, sizeof capacity, &capacity, sizeof capacity);
}

gpu_result launch_issue(struct gpu *gpu, void *timeline, struct launch_work *launch)
{
    gpu_result result = launch->prints ? provide_printf_buffer(gpu, timeline, &launch->range) : GPU_SUCCESS;
    return result == GPU_SUCCESS ? gpu->backend->launch(gpu, timeline, launch) : result;
}

gpu_result work_issue(struct gpu *gpu, void *timeline, struct work *work)
{
    if (work->kind == WORK_COPY)
        return issue_staged(gpu, timeline, *(const struct copy_work *)work->details, progress_of(work));
    if (work->kind == WORK_FILL)
        return gpu->backend->fill(gpu, timeline, work->details);
    if (work->kind == WORK_SEQUENCE)
        return sequence_issue(gpu, timeline, work->details);
    return launch_issue(gpu, timeline, work->details);
}

static gpu_result issue_in_parts(struct gpu *gpu, void *timeline, void *data)
{
    struct launch_work *launch = data;
    gpu_result result = launch->prints ? provide_printf_buffer(gpu, timeline, &launch->range) : GPU_SUCCESS;
    return result == GPU_SUCCESS ? gpu->backend->launch_in_parts(gpu, timeline, launch) : result;
}

static gpu_result run_in_parts(struct gpu *gpu, struct launch_work *launch)
{
    gpu_result result = issue_and_wait(gpu, issue_in_parts, launch);
    gpu_result ending = launch_conclude(gpu, launch, result == GPU_SUCCESS);
    return result == GPU_SUCCESS ? ending : result;
}

gpu_result work_run_on_host(struct gpu *gpu, struct work *work, struct work *command)
{
    if (work->kind == WORK_LAUNCH && ((const struct launch_work *)work->details)->enqueues)
        return gpu_run_with_children(gpu, command, work->details);
    if (work->kind == WORK_LAUNCH)
        return run_in_parts(gpu, work->details);
    if (work->kind == WORK_COPY)
        return copy_and_wait(gpu, *(const struct copy_work *)work->details);
    if (work->kind == WORK_SEQUENCE)
        return sequence_run_on_host(gpu, work);
    fill_on_host(gpu, *(const struct fill_work *)work->details);
    return GPU_SUCCESS;
}

static gpu_result download(struct gpu *gpu, void *to, const void *from, size_t size)
{
    struct region region = {size, 1, 1};
    return copy_and_wait(gpu, (struct copy_work){packed(to, region), packed(from, region), region});
}

static gpu_result print(struct gpu *gpu, const struct launch_work *launch)
{
    const struct printf_buffer *on_gpu = launch->range.printf_buffer;
    struct printf_output output;
    if (!printf_output_open(&output, PRINTF_BUFFER_SIZE))
        return GPU_OUT_OF_MEMORY;
    struct printf_buffer *buffer = output.buffer;
    gpu_result result = download(gpu, buffer, on_gpu, sizeof *buffer);
    if (result == GPU_SUCCESS && buffer->written)
        result = download(gpu, buffer + 1, on_gpu + 1, min_size(buffer->written, output.capacity) * sizeof(uint64_t));
    if (result != GPU_SUCCESS)
        *buffer = (struct printf_buffer){0};
    printf_output_close(&output, launch_kernel_name(launch));
    return result;
}

gpu_result launch_conclude(struct gpu *gpu, const struct launch_work *launch, bool has_succeeded)
{
    if (!launch->range.printf_buffer)
        return GPU_SUCCESS;
    gpu_result result = has_succeeded ? print(gpu, launch) : GPU_SUCCESS;
    gpu_release(&gpu->base.device, launch->range.printf_buffer);
    return result;
}

gpu_result work_conclude(struct gpu *gpu, struct work *work, bool has_succeeded)
{
    const struct progress *progress = progress_of(work);
    if (progress->slot) {
        const struct copy_work *copy = work->details;
        if (has_succeeded && progress->route == ROUTE_DOWNLOAD)
            copy_on_host(gpu, (struct copy_work){copy->to, packed(progress->slot, copy->region), copy->region});
        slot_return(gpu, progress->slot);
    }
    return work->kind == WORK_LAUNCH ? launch_conclude(gpu, work->details, has_succeeded) : GPU_SUCCESS;
}
