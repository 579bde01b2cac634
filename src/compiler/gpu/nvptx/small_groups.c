/* NVIDIA's barriers can hold a part of a warp. So a group may have very few threads, and a block several groups. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/gpu/banks/windows.h"
#include "util/numbers.h"

enum {
    MOST_WARP_GROUP_COPIES = 8,
    WARP_GROUP_REGISTER_LIMIT = 128,
    MOST_WARP_GROUP_LOCAL_BYTES = 16 << 10, /* more would leave a multiprocessor too few warps */
    MOST_THIN_GROUPS_LOCAL_BYTES = 4 << 10, /* of those that share a warp */
    SHARING_COPIES = 8,
    SLIDING_COPIES = 16,
    SHARING_REGISTER_LIMIT = 48, /* of one work-item. Most are addresses, which its copies do not need again. */
    MOST_SHARED_CARRIED_REGISTERS = 16,
    FEWEST_THREADS_IN_GROUP = 8,
    MOST_PACKED_LOCAL_BYTES = 24 << 10,
    SHARING_SIZE_LIMIT = 8000,
};

static unsigned outermost_axis(const struct layout *layout)
{
    unsigned axis = 2;
    while (axis && layout->threads[axis] * layout->copies[axis].count == 1)
        axis--;
    return axis;
}

/* At most. A variant with a crowded dimension has a bound for the local arguments whose sizes it does not know. */
static uint64_t local_bytes_of(const struct item *item)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < item->kernel->metadata.argument_count; i++) {
        uint64_t known = known_local_bytes(item->variant, i);
        if (item->kernel->arguments[i].kind == ARGUMENT_LOCAL)
            bytes += known ? known : UINT32_MAX;
    }
    if (item->variant->crowded_dimension)
        bytes = min_size(bytes, SLIGHT_LOCAL_BYTES);
    FOR_EACH (variable, item->local_variables)
        bytes += align_up(variable->bytes, max_size(variable->alignment, ROUND_MULTIPLE));
    return bytes;
}

static void fit_group_to_warp(const struct item *item, struct layout *layout)
{
    const struct variant *variant = item->variant;
    unsigned factor = threads_per_group(layout) / WARP_SIZE, axis = outermost_axis(layout);
    if (!item->has_barriers || variant->width || variant->scale != SCALE_LARGE || reason_for_one_item(item) ||
        factor < 2 || threads_per_group(layout) % WARP_SIZE || !is_power_of_two(factor) ||
        layout->threads[axis] % factor || local_bytes_of(item) > MOST_WARP_GROUP_LOCAL_BYTES)
        return;
    struct survey survey = survey_along(item, layout->dimension[axis]);
    unsigned wanted = factor * items_per_thread(layout), counts[] = {wanted, 1};
    limit_copies(item, &survey, WARP_GROUP_REGISTER_LIMIT, counts);
    if (wanted > MOST_WARP_GROUP_COPIES || counts[0] < wanted || survey.has_divergent_loop)
        return;
    layout->reason = "one warp then runs a group";
    share_out_axis(item, layout, axis, wanted);
}

static bool can_pack_groups(const struct item *item, unsigned threads)
{
    const struct variant *variant = item->variant;
    return variant->crowded_dimension && variant->knows_local_size && variant->optimise && !item->uses_group_scratch &&
           (!item->has_barriers || WARP_SIZE % threads == 0) && !has_assembly(item) &&
           (threads % WARP_SIZE == 0 || !can_tell_warps(item));
}

static bool keeps_warps_full(const struct item *item, unsigned threads)
{
    uint64_t most_bytes = threads < WARP_SIZE ? MOST_THIN_GROUPS_LOCAL_BYTES : MOST_WARP_GROUP_LOCAL_BYTES;
    if (threads % WARP_SIZE &&
        (threads < FEWEST_THREADS_IN_GROUP || WARP_SIZE % threads || !can_pack_groups(item, threads)))
        return false;
    return local_bytes_of(item) * WARP_SIZE / threads <= most_bytes;
}

/* What a thread's work-items have in common, it loads once. */
static void share_loads_in_thread(const struct item *item, struct layout *layout)
{
    const struct variant *variant = item->variant;
    if (!uses_groups(item) || variant->width || reason_for_one_item(item))
        return;
    unsigned axis = outermost_axis(layout), items = threads_per_group(layout) * items_per_thread(layout);
    struct survey survey = survey_along(item, layout->dimension[axis]);
    bool slides = has_sliding_windows(item, layout->dimension[axis]);
    if ((!slides && 4 * survey.shared_loads <= survey.accesses) || survey.has_divergent_loop ||
        survey.registers > SHARING_REGISTER_LIMIT)
        return;
    unsigned most = slides ? SLIDING_COPIES : SHARING_COPIES, size = count_instructions(item->function);
    for (unsigned count = variant->scale == SCALE_LARGE ? most : 1U + slides; count > items_per_thread(layout);
         count /= 2) {
        if (variant->extent[layout->dimension[axis]] % count == 0 && keeps_warps_full(item, items / count) &&
            count * size <= SHARING_SIZE_LIMIT && count * survey.carried_registers <= MOST_SHARED_CARRIED_REGISTERS) {
            layout->reason = "they share what they load";
            share_out_axis(item, layout, axis, count);
        }
    }
}

void thin_out_group(const struct item *item, struct layout *layout)
{
    fit_group_to_warp(item, layout);
    share_loads_in_thread(item, layout);
}

/* Small blocks leave lanes idle, cannot fill a multiprocessor, and may end faster than the GPU can start them. */
void pack_groups(const struct item *item, struct layout *layout)
{
    const struct variant *variant = item->variant;
    const unsigned wanted[] = {
        [SCALE_SMALL] = WARP_SIZE,
        [SCALE_FILLS] = SMALL_BLOCK_THREADS,
        [SCALE_LARGE] = 2 * SMALL_BLOCK_THREADS,
        [SCALE_TINY] = 0,
    };
    unsigned threads = threads_per_group(layout);
    if (!can_pack_groups(item, threads))
        return;
    unsigned groups =
        smaller(wanted[variant->scale] / threads, MOST_PACKED_LOCAL_BYTES / max_size(local_bytes_of(item), 1));
    layout->groups = (unsigned)max_size(groups, 1);
}
