#include "device/vulkan/launch.h"

#include "device/vulkan/pipeline.h"
#include "device/vulkan/textures.h"

#include <string.h>

/* More than a compute unit holds at once. A smaller part would take as long, and work-groups that wait for each other
 * count on running together. */
#define LEAST_THREADS_FOR_A_UNIT 4096

/* The first groups may be the quickest, as at the edge of a fractal. */
#define MOST_GROWTH_OF_PARTS 8

#define SIZES_FOR_EACH_DOUBLING 8 /* of local memory, so that there are few pipelines */
#define ALWAYS_TIMED_NANOSECONDS 1000000

/* Groups of one size. A launch has up to eight such boxes, by the dimensions in which they are cut short. */
enum { BOX_COUNT = 8 };
struct box {
    uint64_t first[3], count[3]; /* by the axes of the dispatch */
    struct specialisation specialisation;
};

/* A launch as it is recorded. */
struct recorder {
    struct vulkan_gpu *gpu;
    struct timeline *timeline;
    const struct launch_work *launch;
    struct vulkan_code *code;
    bool waits;    /* for each part */
    uint64_t part; /* the most groups in the next dispatch */
    bool is_first;
};

static const struct gpu_variant *variant_of(const struct launch_work *launch)
{
    return launch->code;
}

static struct vulkan_code *code_of(const struct launch_work *launch)
{
    return variant_of(launch)->code;
}

static size_t local_bytes_of(const struct launch_work *launch)
{
    return (size_t)code_of(launch)->kernel.static_local_bytes + launch->shared_bytes;
}

static uint32_t local_units_of(const struct launch_work *launch)
{
    size_t units = max_size(divide_up(local_bytes_of(launch), VULKAN_LOCAL_UNIT), 1);
    size_t most = variant_of(launch)->gpu->base.device.description.local_memory_size / VULKAN_LOCAL_UNIT;
    size_t step = launch->shared_bytes ? max_size(power_of_two_below(units) / SIZES_FOR_EACH_DOUBLING, 1) : 1;
    return (uint32_t)min_size(round_up(units, step), most);
}

static unsigned box_count(const struct launch_work *launch)
{
    return variant_of(launch)->kernel.block[0] ? 1 : BOX_COUNT;
}

/* False if it is empty. */
static bool find_box(const struct launch_work *launch, unsigned short_axes, struct box *box)
{
    const struct gpu_kernel *kernel = &variant_of(launch)->kernel;
    const struct launch *range = &launch->range;
    uint64_t threads = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t dimension = kernel->axis[axis];
        uint64_t side = range->local_size[dimension],
                 rest = kernel->block[0] ? 0 : range->global_size[dimension] % side;
        uint64_t whole = range->group_count[dimension] - (rest != 0);
        bool is_short = short_axes >> axis & 1;
        box->first[axis] = is_short ? whole : 0;
        box->count[axis] = is_short ? rest != 0 : whole;
        threads *= is_short ? rest : side;
    }
    box->specialisation =
        (struct specialisation){kernel->block[0] ? kernel->block[0] : (uint32_t)threads, local_units_of(launch)};
    return size_product(box->count) != 0;
}

static bool prepare(const struct launch_work *launch, struct text *log)
{
    const struct gpu_variant *variant = variant_of(launch);
    size_t most = variant->gpu->base.device.description.local_memory_size;
    if (local_bytes_of(launch) > most) {
        text_print(
            log,
            "error: kernel %s needs %zu bytes of local memory, with its padding and work-group functions, but the GPU has %zu\n",
            variant->base.request.name, local_bytes_of(launch), most);
        return false;
    }
    gpu_result result = GPU_SUCCESS;
    struct box box;
    for (unsigned index = 0; index < box_count(launch) && result == GPU_SUCCESS; index++)
        if (find_box(launch, index, &box))
            result = pipeline_provide(vulkan_gpu_of(variant->gpu), code_of(launch), box.specialisation);
    if (result != GPU_SUCCESS)
        text_print(log, "error: the GPU's driver cannot compile kernel %s: %s\n", variant->base.request.name,
                   vulkan_describe(result).text);
    return result == GPU_SUCCESS;
}

const struct gpu_loader vulkan_loader = {sizeof(struct gpu_variant), code_load, prepare, vulkan_texture_suits,
                                         vulkan_textures_provide};

static uint64_t least_part(const struct launch_work *launch)
{
    const struct gpu_variant *variant = variant_of(launch);
    const uint32_t *block = variant->kernel.block;
    uint64_t threads = block[0] ? (uint64_t)block[0] * block[1] * block[2] : size_product(launch->range.local_size);
    return (uint64_t)variant->gpu->base.device.description.compute_units * LEAST_THREADS_FOR_A_UNIT /
           max_size(threads, WARP_SIZE);
}

bool vulkan_may_run_long(const struct launch_work *launch)
{
    const struct gpu_variant *variant = variant_of(launch);
    struct pace *pace = &code_of(launch)->pace;
    uint64_t longest = vulkan_gpu_of(variant->gpu)->longest_submission,
             groups = size_product(launch->range.group_count);
    if (variant->metadata->shaping_integer_count)
        pace_note_arguments(pace, variant->metadata, launch->arguments);
    return longest && groups > least_part(launch) && pace_estimate(pace, groups) > longest;
}

static size_t argument_bytes_of(const struct launch_work *launch)
{
    return variant_of(launch)->metadata ? variant_of(launch)->metadata->argument_block_size : 0;
}

static void push_parameters(const struct recorder *recorder, const struct step *step,
                            const struct vulkan_launch *header)
{
    const struct vulkan_kernel *kernel = &recorder->code->kernel;
    size_t argument_bytes = argument_bytes_of(recorder->launch);
    uint32_t words[VULKAN_PUSHED_WORDS] = {0};
    for (uint32_t index = 0; index < kernel->pushed_count; index++) {
        size_t offset = kernel->pushed[index] * sizeof *words, in_block = offset - VULKAN_ARGUMENTS_OFFSET;
        if (offset < sizeof *header)
            memcpy(&words[index], (const char *)header + offset, sizeof *words);
        else if (in_block < argument_bytes)
            memcpy(&words[index], recorder->launch->arguments + in_block,
                   min_size(sizeof *words, argument_bytes - in_block));
    }
    if (kernel->pushed_count)
        recorder->gpu->vk.CmdPushConstants(step->commands, recorder->gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                           kernel->pushed_count * (uint32_t)sizeof *words, words);
    if (!step->scratch)
        return;
    memcpy(step->scratch, header, sizeof *header);
    if (argument_bytes)
        memcpy(step->scratch + VULKAN_ARGUMENTS_OFFSET, recorder->launch->arguments, argument_bytes);
}

/* What has never been timed may be long. */
static struct step plan_step(const struct recorder *recorder, uint64_t groups)
{
    struct pace *pace = &recorder->code->pace;
    uint64_t time = pace_estimate(pace, groups);
    bool reads_parameters = recorder->code->kernel.reads_parameters;
    struct step step = {.stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                        .is_ordered = recorder->is_first,
                        .has_textures = variant_of(recorder->launch)->kernel.texture_count != 0,
                        .scratch_bytes =
                            reads_parameters ? VULKAN_ARGUMENTS_OFFSET + argument_bytes_of(recorder->launch) : 0,
                        .nanoseconds = time == UNKNOWN_TIME ? WORTH_SUBMITTING : time};
    if (recorder->is_first || recorder->waits)
        step.sample = pace_count_launch(pace, groups, recorder->waits || time >= ALWAYS_TIMED_NANOSECONDS);
    return step;
}

static gpu_result dispatch(struct recorder *recorder, const struct box *part)
{
    const struct launch_work *launch = recorder->launch;
    struct vulkan_launch header = {.common.range = launch->range, .tables = recorder->code->tables_address};
    header.common.range.variables = (void *)(uintptr_t)memory_address(recorder->gpu, launch->range.variables);
    header.common.range.printf_buffer = (void *)(uintptr_t)memory_address(recorder->gpu, launch->range.printf_buffer);
    for (unsigned axis = 0; axis < 3; axis++)
        header.common.first_group[variant_of(launch)->kernel.axis[axis]] = part->first[axis];
    struct step step = plan_step(recorder, size_product(part->count));
    gpu_result result = timeline_enter(recorder->timeline, &step);
    if (result != GPU_SUCCESS)
        return result;
    header.parameters = step.scratch_place.address;
    timeline_bind(recorder->timeline, pipeline_find(recorder->code, part->specialisation));
    push_parameters(recorder, &step, &header);
    if (step.has_textures)
        vulkan_textures_bind(&step, launch);
    recorder->gpu->vk.CmdDispatch(step.commands, (uint32_t)part->count[0], (uint32_t)part->count[1],
                                  (uint32_t)part->count[2]);
    timeline_leave(recorder->timeline, &step);
    recorder->is_first = false;
    return GPU_SUCCESS;
}

/* The largest box that starts so many groups into another: a part of a row, or whole rows, or whole planes. */
static struct box next_part(const struct recorder *recorder, const struct box *box, uint64_t done)
{
    const uint32_t *limits = recorder->gpu->survey.properties.limits.maxComputeWorkGroupCount;
    struct box part = *box;
    uint64_t room = recorder->part;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t start = done % box->count[axis];
        part.first[axis] += start;
        part.count[axis] = min_size(min_size(box->count[axis] - start, limits[axis]), room);
        room = part.count[axis] == box->count[axis] ? room / box->count[axis] : 1;
        done /= box->count[axis];
    }
    return part;
}

static void size_next_part(struct recorder *recorder)
{
    uint64_t groups = pace_groups_within(&recorder->code->pace, recorder->gpu->longest_submission);
    recorder->part = max_size(min_size(groups, saturating_multiply(recorder->part, MOST_GROWTH_OF_PARTS)),
                              least_part(recorder->launch));
}

static gpu_result record_box(struct recorder *recorder, const struct box *box)
{
    gpu_result result = GPU_SUCCESS;
    for (uint64_t done = 0; done < size_product(box->count) && result == GPU_SUCCESS;) {
        if (recorder->waits)
            size_next_part(recorder);
        struct box part = next_part(recorder, box, done);
        done += size_product(part.count);
        result = dispatch(recorder, &part);
        if (result == GPU_SUCCESS && recorder->waits)
            result = timeline_finish(recorder->timeline);
    }
    return result;
}

static gpu_result record(struct gpu *gpu, void *timeline, const struct launch_work *launch, bool waits)
{
    struct recorder recorder = {vulkan_gpu_of(gpu), timeline, launch, code_of(launch), waits, UINT64_MAX, true};
    gpu_result result = vulkan_textures_update(timeline, launch);
    struct box box;
    for (unsigned index = 0; index < box_count(launch) && result == GPU_SUCCESS; index++)
        if (find_box(launch, index, &box))
            result = record_box(&recorder, &box);
    return result;
}

gpu_result vulkan_launch(struct gpu *gpu, void *timeline, const struct launch_work *launch)
{
    return record(gpu, timeline, launch, false);
}

gpu_result vulkan_launch_in_parts(struct gpu *gpu, void *timeline, const struct launch_work *launch)
{
    return record(gpu, timeline, launch, true);
}
