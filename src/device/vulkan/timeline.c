#include "device/vulkan/timeline.h"

#include "device/gpu/backoff.h"
#include "os/clock.h"

#include <stdlib.h>

#define USUAL_STEPS 128 /* in a submission, unless one command has more */
#define MOST_STEPS 1024
#define MOST_RUNNING 256 /* submissions; a thread that is further ahead of the GPU waits */
#define SCRATCH_SIZE (64 * KIB)
#define SCRATCH_ALIGNMENT 256
#define DESCRIPTOR_SET_COUNT 64
#define STAMP_COUNT 128
#define STAMPS_RESET_TOGETHER 4
#define NANOSECONDS_BETWEEN_LOOKS 50000 /* On some systems each is a call to the kernel. */
#define LOOKS_FOR_EACH_CHECK 256

struct submission {
    struct submission *next;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool queries;
    VkDescriptorPool descriptors;
    char *scratch;
    struct place scratch_place;
    bool is_begun; /* while it is spare */

    struct contents {
        VkPipelineStageFlags stages;
        size_t steps, scratch_bytes;
        uint64_t nanoseconds;
        VkPipeline pipeline;
        uint32_t stamp_count, descriptor_sets;
        struct sample sample;
        uint64_t sample_start, sample_end, submitted_at;
    } contents;
    uint64_t *stamps[STAMP_COUNT]; /* where each timestamp goes */
};

struct timeline {
    struct timeline *next;
    struct vulkan_gpu *gpu;
    struct vulkan_queue *queue;

    struct lock lock;
    struct submission *recording, *first_running, *last_running, *spare;
    uint64_t submitted, completed;  /* counts of submissions */
    VkPipelineStageFlags unordered; /* the stages that have had work since the last barrier */
    uint64_t last_look, last_delivery;
    unsigned looks;
};

struct fence {
    struct timeline *timeline;
    uint64_t submissions; /* that must complete */
    bool is_timed;
    uint64_t ticks;
};

gpu_result timeline_create(struct gpu *gpu, void **created)
{
    struct vulkan_gpu *owner = vulkan_gpu_of(gpu);
    struct timeline *timeline = *created = malloc(sizeof *timeline);
    if (!timeline)
        return GPU_OUT_OF_MEMORY;
    *timeline = (struct timeline){.next = owner->timelines,
                                  .gpu = owner,
                                  .queue = &owner->queues[owner->timeline_count++ % owner->survey.queue_count]};
    while (!atomic_compare_exchange_weak(&owner->timelines, &timeline->next, timeline)) {
    }
    return GPU_SUCCESS;
}

gpu_result timeline_create_fence(struct gpu *gpu, bool is_timed, void **created)
{
    (void)gpu;
    struct fence *fence = *created = malloc(sizeof *fence);
    if (fence)
        *fence = (struct fence){.is_timed = is_timed};
    return fence ? GPU_SUCCESS : GPU_OUT_OF_MEMORY;
}

static bool has_succeeded(struct vulkan_gpu *gpu, VkResult result)
{
    if (result < 0)
        atomic_compare_exchange_strong(&gpu->failure, &(gpu_result){GPU_SUCCESS}, result_of(result));
    return result == VK_SUCCESS;
}

static uint64_t nanoseconds_between(const struct vulkan_gpu *gpu, uint64_t start, uint64_t end)
{
    uint32_t bits = gpu->survey.timestamp_bits;
    if (!bits)
        return end > start ? end - start : 0;
    uint64_t mask = UINT64_MAX >> (64 - bits), ticks = (end - start) & mask;
    return ticks > mask / 2 ? 0 : (uint64_t)((double)ticks * gpu->survey.properties.limits.timestampPeriod);
}

uint64_t timeline_nanoseconds_between(struct gpu *gpu, void *start, void *end)
{
    return nanoseconds_between(vulkan_gpu_of(gpu), ((struct fence *)start)->ticks, ((struct fence *)end)->ticks);
}

/* Without a clock on the GPU, the first has all the time that the host saw pass. */
static void deliver_stamps(struct timeline *timeline, struct submission *submission)
{
    struct vulkan_gpu *gpu = timeline->gpu;
    const struct contents *contents = &submission->contents;
    uint64_t ticks[STAMP_COUNT], start = max_size(contents->submitted_at, timeline->last_delivery);
    timeline->last_delivery = clock_nanoseconds();
    for (uint32_t index = 0; index < contents->stamp_count; index++)
        ticks[index] = index && submission->stamps[index] != &contents->sample_start ? timeline->last_delivery : start;
    if (gpu->survey.timestamp_bits &&
        !has_succeeded(gpu, gpu->vk.GetQueryPoolResults(gpu->device, submission->queries, 0, contents->stamp_count,
                                                        sizeof ticks, ticks, sizeof *ticks,
                                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)))
        return;
    for (uint32_t index = 0; index < contents->stamp_count; index++)
        *submission->stamps[index] = ticks[index];
    if (contents->sample.pace)
        pace_learn(contents->sample, nanoseconds_between(gpu, contents->sample_start, contents->sample_end));
}

/* Some drivers find out that the GPU was reset only in a wait. */
static bool has_completed(struct timeline *timeline, const struct submission *submission)
{
    struct vulkan_gpu *gpu = timeline->gpu;
    if (gpu->failure || (!has_succeeded(gpu, gpu->vk.GetFenceStatus(gpu->device, submission->fence)) &&
                         ++timeline->looks % LOOKS_FOR_EACH_CHECK))
        return false;
    return has_succeeded(gpu, gpu->vk.WaitForFences(gpu->device, 1, &submission->fence, VK_TRUE, 0));
}

static void look(struct timeline *timeline)
{
    for (struct submission *oldest; (oldest = timeline->first_running) && has_completed(timeline, oldest);) {
        if (oldest->contents.stamp_count)
            deliver_stamps(timeline, oldest);
        timeline->first_running = oldest->next;
        struct submission **link =
            timeline->spare ? &timeline->spare->next : &timeline->spare; /* The first may be begun. */
        oldest->next = *link;
        *link = oldest;
        timeline->completed++;
    }
}

static VkAccessFlags accesses_of(VkPipelineStageFlags stages)
{
    return (stages & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT ? VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT
                                                          : 0) |
           (stages & VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT : 0) |
           (stages & VK_PIPELINE_STAGE_HOST_BIT ? VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT : 0);
}

/* Barriers form a chain, so each need only name what came since the last. They reach across submissions. */
static void record_barrier(const struct timeline *timeline, VkPipelineStageFlags next)
{
    VkAccessFlags writes =
        accesses_of(timeline->unordered) & (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes, accesses_of(next)};
    if (timeline->unordered)
        timeline->gpu->vk.CmdPipelineBarrier(timeline->recording->commands, timeline->unordered, next, 0, 1, &barrier,
                                             0, NULL, 0, NULL);
}

static void submit(struct timeline *timeline)
{
    struct vulkan_gpu *gpu = timeline->gpu;
    struct submission *submission = timeline->recording;
    VkSubmitInfo request = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &submission->commands};
    bool may_write_host =
        submission->contents.stages & VK_PIPELINE_STAGE_TRANSFER_BIT || gpu->common.base.description.shares_memory;
    if (!gpu->failure && may_write_host)
        record_barrier(timeline, VK_PIPELINE_STAGE_HOST_BIT);
    if (!gpu->failure && has_succeeded(gpu, gpu->vk.EndCommandBuffer(submission->commands))) {
        lock_acquire(&timeline->queue->lock);
        has_succeeded(gpu, gpu->vk.QueueSubmit(timeline->queue->handle, 1, &request, submission->fence));
        lock_release(&timeline->queue->lock);
    }
    submission->contents.submitted_at = timeline->last_look = clock_nanoseconds();
    submission->next = NULL;
    *(timeline->first_running ? &timeline->last_running->next : &timeline->first_running) = submission;
    timeline->last_running = submission;
    timeline->recording = NULL;
    timeline->submitted++;
}

static gpu_result add_spare(struct timeline *timeline)
{
    struct vulkan_gpu *gpu = timeline->gpu;
    struct submission *submission = calloc(1, sizeof *submission);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, gpu->survey.family};
    VkResult result = submission ? gpu->vk.CreateCommandPool(gpu->device, &pool, NULL, &submission->pool)
                                 : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS) {
        VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, submission->pool,
                                                VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        result = gpu->vk.AllocateCommandBuffers(gpu->device, &commands, &submission->commands);
        if (result == VK_SUCCESS)
            result = gpu->vk.CreateFence(gpu->device, &fence, NULL, &submission->fence);
        if (result != VK_SUCCESS)
            gpu->vk.DestroyCommandPool(gpu->device, submission->pool, NULL);
    }
    if (result == VK_SUCCESS)
        timeline->spare = submission;
    else
        free(submission);
    return result_of(result);
}

static gpu_result provide_spare(struct timeline *timeline)
{
    for (struct backoff backoff = {0}; !timeline->spare && !timeline->gpu->failure; backoff_pause(&backoff)) {
        look(timeline);
        if (!timeline->spare && timeline->submitted - timeline->completed < MOST_RUNNING)
            return add_spare(timeline);
    }
    return timeline->gpu->failure;
}

static gpu_result begin(struct vulkan_gpu *gpu, struct submission *submission)
{
    static const VkCommandBufferBeginInfo once = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                                  .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (submission->is_begun)
        return GPU_SUCCESS;
    VkResult result = gpu->vk.ResetFences(gpu->device, 1, &submission->fence);
    if (result == VK_SUCCESS)
        result = gpu->vk.ResetCommandPool(gpu->device, submission->pool, 0);
    if (result == VK_SUCCESS && submission->contents.descriptor_sets)
        result = gpu->vk.ResetDescriptorPool(gpu->device, submission->descriptors, 0);
    if (result == VK_SUCCESS)
        result = gpu->vk.BeginCommandBuffer(submission->commands, &once);
    submission->is_begun = result == VK_SUCCESS;
    return result_of(result);
}

/* While a thread has only to wait, it does what would delay the next command. A failure can wait for that. */
static void prepare_ahead(struct timeline *timeline)
{
    if (!timeline->spare && timeline->first_running == timeline->last_running)
        add_spare(timeline);
    if (timeline->spare)
        begin(timeline->gpu, timeline->spare);
}

static gpu_result start_recording(struct timeline *timeline)
{
    gpu_result result = provide_spare(timeline);
    struct submission *submission = timeline->spare;
    if (result != GPU_SUCCESS || (result = begin(timeline->gpu, submission)) != GPU_SUCCESS)
        return result;
    submission->is_begun = false;
    submission->contents = (struct contents){0};
    timeline->spare = submission->next;
    timeline->recording = submission;
    if (!timeline->first_running)
        timeline->unordered = 0;
    return GPU_SUCCESS;
}

/* Leaves a submission that is being recorded, and has room for these. */
static gpu_result make_room(struct timeline *timeline, size_t scratch_bytes, uint32_t stamps)
{
    struct vulkan_gpu *gpu = timeline->gpu;
    const struct contents *contents = timeline->recording ? &timeline->recording->contents : NULL;
    if (contents &&
        (contents->scratch_bytes + scratch_bytes > SCRATCH_SIZE || contents->stamp_count + stamps > STAMP_COUNT))
        submit(timeline);
    gpu_result result = timeline->recording ? gpu->failure : start_recording(timeline);
    struct submission *submission = timeline->recording;
    if (result == GPU_SUCCESS && scratch_bytes && !submission->scratch) {
        result = memory_allocate(gpu, FOR_PARAMETERS, SCRATCH_SIZE, (void **)&submission->scratch);
        memory_find(gpu, submission->scratch, &submission->scratch_place);
    }
    if (result == GPU_SUCCESS && stamps && gpu->survey.timestamp_bits && !submission->queries) {
        VkQueryPoolCreateInfo request = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = STAMP_COUNT};
        VkQueryPool queries;
        result = result_of(gpu->vk.CreateQueryPool(gpu->device, &request, NULL, &queries));
        submission->queries = result == GPU_SUCCESS ? queries : VK_NULL_HANDLE;
    }
    return result;
}

static void record_stamp(const struct timeline *timeline, uint64_t *ticks)
{
    struct submission *submission = timeline->recording;
    uint32_t index = submission->contents.stamp_count++;
    submission->stamps[index] = ticks;
    if (!submission->queries)
        return;
    if (index % STAMPS_RESET_TOGETHER == 0)
        timeline->gpu->vk.CmdResetQueryPool(submission->commands, submission->queries, index, STAMPS_RESET_TOGETHER);
    timeline->gpu->vk.CmdWriteTimestamp(submission->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, submission->queries,
                                        index);
}

/* A command of many steps must not keep the GPU for too long either. */
static bool is_overfull(const struct timeline *timeline)
{
    const struct contents *contents = &timeline->recording->contents;
    uint64_t longest = timeline->gpu->longest_submission;
    return contents->steps >= MOST_STEPS || contents->descriptor_sets == DESCRIPTOR_SET_COUNT ||
           (longest && contents->nanoseconds > longest / 2);
}

static gpu_result allocate_descriptors(struct timeline *timeline, VkDescriptorSet *set)
{
    struct vulkan_gpu *gpu = timeline->gpu;
    struct submission *submission = timeline->recording;
    if (!submission->descriptors) {
        VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, DESCRIPTOR_SET_COUNT * MAX_TEXTURES};
        VkDescriptorPoolCreateInfo request = {
            VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, DESCRIPTOR_SET_COUNT, 1, &size};
        VkDescriptorPool pool;
        VkResult result = gpu->vk.CreateDescriptorPool(gpu->device, &request, NULL, &pool);
        if (result != VK_SUCCESS)
            return result_of(result);
        submission->descriptors = pool;
    }
    VkDescriptorSetAllocateInfo request = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                           submission->descriptors, 1, &gpu->textures.layout};
    submission->contents.descriptor_sets++;
    return result_of(gpu->vk.AllocateDescriptorSets(gpu->device, &request, set));
}

gpu_result timeline_enter(struct timeline *timeline, struct step *step)
{
    lock_acquire(&timeline->lock);
    if (timeline->recording && is_overfull(timeline))
        submit(timeline);
    if (timeline->recording && timeline->recording->contents.sample.pace)
        step->sample.pace = NULL;
    size_t scratch_bytes = round_up(step->scratch_bytes, SCRATCH_ALIGNMENT);
    gpu_result result = make_room(timeline, scratch_bytes, step->sample.pace ? 2 : 0);
    if (result == GPU_SUCCESS && step->has_textures)
        result = allocate_descriptors(timeline, &step->descriptors);
    if (result != GPU_SUCCESS) {
        lock_release(&timeline->lock);
        return result;
    }
    struct submission *submission = timeline->recording;
    struct contents *contents = &submission->contents;
    if (step->is_ordered) {
        record_barrier(timeline, step->stage);
        timeline->unordered = 0;
    }
    timeline->unordered |= step->stage;
    if (step->sample.pace) {
        contents->sample = step->sample;
        record_stamp(timeline, &contents->sample_start);
    }
    step->commands = submission->commands;
    if (scratch_bytes) {
        step->scratch = submission->scratch + contents->scratch_bytes;
        step->scratch_place = submission->scratch_place;
        step->scratch_place.offset += contents->scratch_bytes;
        step->scratch_place.address += contents->scratch_bytes;
    }
    contents->scratch_bytes += scratch_bytes;
    contents->nanoseconds = saturating_add(contents->nanoseconds, step->nanoseconds);
    contents->stages |= step->stage;
    contents->steps++;
    return GPU_SUCCESS;
}

void timeline_bind(struct timeline *timeline, VkPipeline pipeline)
{
    struct submission *submission = timeline->recording;
    if (submission->contents.pipeline != pipeline)
        timeline->gpu->vk.CmdBindPipeline(submission->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    submission->contents.pipeline = pipeline;
}

void timeline_leave(struct timeline *timeline, const struct step *step)
{
    if (step->sample.pace)
        record_stamp(timeline, &timeline->recording->contents.sample_end);
    lock_release(&timeline->lock);
}

static uint64_t submissions_so_far(const struct timeline *timeline)
{
    return timeline->submitted + (timeline->recording != NULL);
}

gpu_result timeline_signal(struct gpu *gpu, void *handle, void *fence_handle)
{
    (void)gpu;
    struct timeline *timeline = handle;
    struct fence *fence = fence_handle;
    lock_acquire(&timeline->lock);
    gpu_result result = fence->is_timed ? make_room(timeline, 0, 1) : GPU_SUCCESS;
    if (result == GPU_SUCCESS && fence->is_timed)
        record_stamp(timeline, &fence->ticks);
    fence->timeline = timeline;
    fence->submissions = submissions_so_far(timeline);
    lock_release(&timeline->lock);
    return result;
}

/* The last test leaves room for the next command's stamps, so that they do not time the gap between submissions. */
static bool is_due(struct timeline *timeline)
{
    const struct contents *contents = &timeline->recording->contents;
    if (contents->nanoseconds >= WORTH_SUBMITTING || contents->steps >= USUAL_STEPS ||
        contents->stamp_count + STAMPS_RESET_TOGETHER > STAMP_COUNT)
        return true;
    uint64_t now = timeline->first_running ? clock_nanoseconds() : timeline->last_look;
    if (now - timeline->last_look > NANOSECONDS_BETWEEN_LOOKS) {
        timeline->last_look = now;
        look(timeline);
    }
    return !timeline->first_running;
}

void timeline_flush(struct gpu *gpu, void *handle, bool is_urgent)
{
    (void)gpu;
    struct timeline *timeline = handle;
    lock_acquire(&timeline->lock);
    if (timeline->recording && (is_urgent || is_due(timeline)))
        submit(timeline);
    lock_release(&timeline->lock);
}

gpu_result timeline_poll(struct gpu *gpu, void *handle, void *fence_handle)
{
    const struct fence *fence = fence_handle;
    struct timeline *timeline = fence ? fence->timeline : handle;
    lock_acquire(&timeline->lock);
    uint64_t awaited = fence ? fence->submissions : submissions_so_far(timeline);
    if (awaited > timeline->submitted)
        submit(timeline);
    if (awaited > timeline->completed)
        look(timeline);
    if (timeline->recording && !timeline->first_running)
        submit(timeline);
    gpu_result result = awaited > timeline->completed ? GPU_NOT_READY : GPU_SUCCESS;
    gpu_result failure = vulkan_gpu_of(gpu)->failure;
    if (result == GPU_NOT_READY && !failure)
        prepare_ahead(timeline);
    lock_release(&timeline->lock);
    return failure ? failure : result;
}

uint64_t timeline_position(struct timeline *timeline)
{
    struct fence fence = {0};
    timeline_signal(&timeline->gpu->common, timeline, &fence);
    return fence.submissions;
}

gpu_result timeline_await(struct timeline *timeline, uint64_t position)
{
    struct fence fence = {.timeline = timeline, .submissions = position};
    gpu_result result;
    for (struct backoff backoff = {0};
         (result = timeline_poll(&timeline->gpu->common, timeline, &fence)) == GPU_NOT_READY;)
        backoff_pause(&backoff);
    return result;
}

gpu_result timeline_finish(struct timeline *timeline)
{
    return timeline_await(timeline, timeline_position(timeline));
}

void timelines_finish(struct vulkan_gpu *gpu)
{
    for (struct timeline *timeline = gpu->timelines; timeline; timeline = timeline->next)
        timeline_finish(timeline);
}
