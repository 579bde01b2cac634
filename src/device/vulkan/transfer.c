#include "device/vulkan/transfer.h"

#include "device/gpu/copies.h"
#include "device/vulkan/timeline.h"

#include <string.h>

#define ROWS_IN_A_STEP 64
#define WORD sizeof(uint32_t)

/* Guesses, for a slow bus. */
#define BYTES_IN_A_NANOSECOND 8
#define NANOSECONDS_FOR_A_ROW 500

struct recorder {
    struct vulkan_gpu *gpu;
    struct timeline *timeline;
    bool is_ordered; /* for the next step */
};

static gpu_result enter(struct recorder *recorder, struct step *step, size_t bytes, size_t rows)
{
    step->stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    step->is_ordered = recorder->is_ordered;
    step->nanoseconds = rows * (bytes / BYTES_IN_A_NANOSECOND + NANOSECONDS_FOR_A_ROW);
    recorder->is_ordered = false;
    return timeline_enter(recorder->timeline, step);
}

static VkDeviceSize row_offset(const struct placement *placement, const struct region *region, size_t row)
{
    return row / region->rows * placement->slice_pitch + row % region->rows * placement->row_pitch;
}

/* It follows all that came before. */
static gpu_result record_copy(struct recorder *recorder, struct copy_work copy)
{
    const struct region *region = &copy.region;
    size_t total = region->rows * region->slices;
    struct place to, from;
    if (!total)
        return GPU_SUCCESS;
    if (!memory_find(recorder->gpu, copy.to.start, &to) || !memory_find(recorder->gpu, copy.from.start, &from))
        return result_of(VK_ERROR_UNKNOWN);
    recorder->is_ordered = true;
    for (size_t first = 0; first < total; first += ROWS_IN_A_STEP) {
        VkBufferCopy rows[ROWS_IN_A_STEP];
        size_t count = min_size(total - first, ROWS_IN_A_STEP);
        for (size_t index = 0; index < count; index++)
            rows[index] = (VkBufferCopy){from.offset + row_offset(&copy.from, region, first + index),
                                         to.offset + row_offset(&copy.to, region, first + index), region->row_bytes};
        struct step step = {0};
        gpu_result result = enter(recorder, &step, region->row_bytes, count);
        if (result != GPU_SUCCESS)
            return result;
        recorder->gpu->vk.CmdCopyBuffer(step.commands, from.buffer, to.buffer, (uint32_t)count, rows);
        timeline_leave(recorder->timeline, &step);
    }
    return GPU_SUCCESS;
}

gpu_result vulkan_copy(struct gpu *gpu, void *timeline, struct copy_work copy)
{
    /* A program may read an object into its own host_ptr, in which the GPU may be working. */
    if (memcmp(&copy.to, &copy.from, sizeof copy.to) == 0)
        return GPU_SUCCESS;
    return record_copy(&(struct recorder){vulkan_gpu_of(gpu), timeline, true}, copy_simplified(copy));
}

gpu_result vulkan_copy_to_image(struct vulkan_gpu *gpu, struct timeline *timeline, VkBuffer from, VkImage to,
                                const VkBufferImageCopy *copy, size_t bytes)
{
    struct step step = {0};
    gpu_result result = enter(&(struct recorder){gpu, timeline, true}, &step, bytes, 1);
    if (result != GPU_SUCCESS)
        return result;
    VkImageMemoryBarrier before = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                   .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .image = to,
                                   .subresourceRange = WHOLE_IMAGE};
    VkImageMemoryBarrier after = before;
    after.srcAccessMask = before.dstAccessMask;
    after.dstAccessMask = VK_ACCESS_SHADER_READ_BIT;
    after.oldLayout = before.newLayout;
    after.newLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const VkPipelineStageFlags computing = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    gpu->vk.CmdPipelineBarrier(step.commands, step.stage | computing, step.stage, 0, 0, NULL, 0, NULL, 1, &before);
    gpu->vk.CmdCopyBufferToImage(step.commands, from, to, before.newLayout, 1, copy);
    gpu->vk.CmdPipelineBarrier(step.commands, step.stage, computing, 0, 0, NULL, 0, NULL, 1, &after);
    timeline_leave(timeline, &step);
    return GPU_SUCCESS;
}

/* The first row of a fill. */
struct row {
    struct place place;
    const char *pattern;
    size_t period;
};

static void repeat_pattern(const struct row *row, size_t first, size_t count, char *to)
{
    for (size_t index = 0; index < count; index++)
        to[index] = row->pattern[(first + index) & (row->period - 1)];
}

static gpu_result fill_from_scratch(struct recorder *recorder, const struct row *row, size_t first, size_t count)
{
    struct step step = {.scratch_bytes = count};
    gpu_result result = count ? enter(recorder, &step, count, 1) : GPU_SUCCESS;
    if (!count || result != GPU_SUCCESS)
        return result;
    repeat_pattern(row, first, count, step.scratch);
    VkBufferCopy part = {step.scratch_place.offset, row->place.offset + first, count};
    recorder->gpu->vk.CmdCopyBuffer(step.commands, step.scratch_place.buffer, row->place.buffer, 1, &part);
    timeline_leave(recorder->timeline, &step);
    return GPU_SUCCESS;
}

/* Vulkan fills only whole, aligned words. */
static gpu_result fill_with_words(struct recorder *recorder, const struct row *row, size_t size)
{
    size_t head = min_size(-row->place.offset % WORD, size), body = (size - head) / WORD * WORD;
    gpu_result result = fill_from_scratch(recorder, row, 0, head);
    if (result == GPU_SUCCESS)
        result = fill_from_scratch(recorder, row, head + body, size - head - body);
    struct step step = {0};
    if (result != GPU_SUCCESS || !body || (result = enter(recorder, &step, body, 1)) != GPU_SUCCESS)
        return result;
    uint32_t word;
    repeat_pattern(row, head, WORD, (char *)&word);
    recorder->gpu->vk.CmdFillBuffer(step.commands, row->place.buffer, row->place.offset + head, body, word);
    timeline_leave(recorder->timeline, &step);
    return GPU_SUCCESS;
}

static gpu_result fill_by_doubling(struct recorder *recorder, const struct row *row, char *start, size_t size)
{
    size_t filled = min_size(size, MOST_SCRATCH);
    gpu_result result = fill_from_scratch(recorder, row, 0, filled);
    for (; filled < size && result == GPU_SUCCESS; filled *= 2) {
        struct region region = {min_size(filled, size - filled), 1, 1};
        result =
            record_copy(recorder, (struct copy_work){packed(start + filled, region), packed(start, region), region});
    }
    return result;
}

gpu_result vulkan_fill(struct gpu *gpu, void *timeline, const struct fill_work *fill)
{
    struct recorder recorder = {vulkan_gpu_of(gpu), timeline, true};
    struct copy_work shape = copy_simplified((struct copy_work){fill->to, fill->to, fill->region});
    struct region whole = shape.region;
    struct row row = {.pattern = fill->pattern, .period = fill->pattern_size};
    while (row.period > 1 && memcmp(row.pattern, row.pattern + row.period / 2, row.period / 2) == 0)
        row.period /= 2;
    if (!memory_find(recorder.gpu, fill->to.start, &row.place))
        return result_of(VK_ERROR_UNKNOWN);
    gpu_result result = row.period <= WORD ? fill_with_words(&recorder, &row, whole.row_bytes)
                                           : fill_by_doubling(&recorder, &row, fill->to.start, whole.row_bytes);
    struct copy_work rows = {shape.to, {.start = fill->to.start}, {whole.row_bytes, whole.rows - 1, 1}}, slices = rows;
    rows.to.start += shape.to.row_pitch;
    slices.to.start += shape.to.slice_pitch;
    slices.region = (struct region){whole.row_bytes, whole.rows, whole.slices - 1};
    if (result == GPU_SUCCESS)
        result = record_copy(&recorder, rows);
    return result == GPU_SUCCESS ? record_copy(&recorder, slices) : result;
}
