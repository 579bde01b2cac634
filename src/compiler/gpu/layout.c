#include "compiler/gpu/layout.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"
#include "compiler/gpu/banks/windows.h"
#include "util/numbers.h"

enum {
    BLOCK_THREADS = 256,
    TINY_BLOCK_THREADS = 8,
    TINY_BLOCK_WALKERS = 2,
    MOST_THREADS_ALONG_Z = 64,
    SQUARE_WARP_WIDTH = 8,
    USUAL_COPIES = 4,
    STENCIL_ACCESSES = 6,
    MANY_PARTINGS = 6,
    ENOUGH_BYTES_IN_FLIGHT = 48,
    LEAST_SHARED_SIZE = 64,
    STREAM_SIZE_LIMIT = 400, /* longer code has enough to do while it waits for memory */
    MOST_REGISTERS_IN_LARGE_BLOCK = 48,
    COPIED_SIZE_LIMIT = 4000,
    COPIED_REGISTER_LIMIT = 96,
    MOST_COPIED_PRIVATE_BYTES = 64 << 10, /* A width that was asked for must not pass a thread's limit. */
};

unsigned threads_per_group(const struct layout *layout)
{
    return layout->threads[0] * layout->threads[1] * layout->threads[2];
}

unsigned items_per_thread(const struct layout *layout)
{
    return layout->copies[0].count * layout->copies[1].count * layout->copies[2].count;
}

/* Passes leave empty statements. */
bool has_assembly(const struct item *item)
{
    size_t length;
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (is_assembly(instruction) && *LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length))
                return true;
    return false;
}

/* Code that was written for NVIDIA's GPUs counts on the make-up of a warp in volatile accesses and inline PTX. */
bool can_tell_warps(const struct item *item)
{
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (address_of(instruction) && !is_atomic(instruction) && LLVMGetVolatile(instruction))
                return true;
    return uses_sub_groups(item) || has_assembly(item);
}

/* A dimension that the kernel ignores is surely not launched, whatever the hint. */
static unsigned extent_of(const struct item *item, unsigned dimension)
{
    const unsigned *extent = item->variant->extent;
    if (uses_groups(item))
        return extent[dimension];
    if (dimension && !LLVMGetFirstUse(LLVMGetParam(item->function, ITEM_GLOBAL_ID + dimension)))
        return 1;
    return extent[dimension];
}

static void choose_axes(const struct item *item, struct layout *layout, struct survey surveys[3])
{
    unsigned first = 0;
    for (unsigned dimension = 0; dimension < 3; dimension++)
        if (!dimension || extent_of(item, dimension) > 1)
            surveys[dimension] = survey_along(item, dimension);
    bool may_swap =
        item->variant->optimise && !can_tell_warps(item) && (!uses_groups(item) || item->variant->knows_local_size);
    for (unsigned dimension = 1; may_swap && dimension < 3; dimension++) {
        unsigned extent = extent_of(item, dimension), old_extent = extent_of(item, first);
        bool is_cheaper = surveys[dimension].transactions < 0.7 * surveys[first].transactions;
        if (extent > 1 && (old_extent == 1 || (is_cheaper && extent >= smaller(old_extent, SQUARE_WARP_WIDTH))))
            first = dimension;
    }
    unsigned second = first == 0, third = first == 2 ? 1 : 2;
    bool skips_second = may_swap && extent_of(item, second) == 1 && extent_of(item, third) > 1;
    layout->dimension[0] = first;
    layout->dimension[1] = skips_second ? third : second;
    layout->dimension[2] = skips_second ? second : third;
}

/* For another work-item, which takes an atomic operation whose result is used. */
static bool may_wait(const struct item *item)
{
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (LLVMIsAFenceInst(instruction) || (is_atomic(instruction) && LLVMGetFirstUse(instruction)))
                return true;
    return false;
}

const char *reason_for_one_item(const struct item *item)
{
    if (!item->variant->optimise)
        return "optimisation is off";
    if (uses_groups(item) && !item->variant->knows_local_size)
        return "the size of a group is not known";
    if (can_tell_warps(item))
        return "the kernel can tell which work-items share a warp";
    uint64_t private_bytes = 0;
    FOR_EACH_INSTRUCTION_IN (instruction, item->function)
        private_bytes += LLVMIsAAllocaInst(instruction) ? lane_stride(instruction) : 0;
    if (private_bytes && (!item->variant->width || private_bytes * item->variant->width > MOST_COPIED_PRIVATE_BYTES))
        return "it keeps private arrays in memory";
    if (may_wait(item))
        return "it uses atomic operations";
    return item->variant->width || !leaves_gpu_idle(item->variant->scale) ? NULL : "the range is small";
}

void limit_copies(const struct item *item, const struct survey *survey, unsigned registers, unsigned counts[2])
{
    unsigned size = count_instructions(item->function);
    unsigned most_registers = registers / (item->variant->vulkan.bits & VULKAN_FEW_REGISTERS ? 4U : 1U);
    while (counts[0] * counts[1] > 1 && (counts[0] * counts[1] * size > COPIED_SIZE_LIMIT ||
                                         counts[0] * counts[1] * survey->registers > most_registers))
        counts[counts[1] > counts[0]] /= 2;
}

static bool shares_loads(const struct survey *survey)
{
    return 4 * survey->shared_in_loops > survey->accesses && !survey->has_divergent_loop;
}

static const char *count_copies_in_range(const struct item *item, const struct survey *along,
                                         const struct survey *across, unsigned counts[2])
{
    bool is_large = item->variant->scale == SCALE_LARGE;
    if (along->has_loop) {
        unsigned few = across ? 2 : 1, wanted = is_large ? USUAL_COPIES : few;
        counts[0] = shares_loads(along) && along->far_accesses == 0 ? wanted : 1;
        counts[1] = across && shares_loads(across) ? wanted : 1;
        return counts[0] * counts[1] > 1 ? "they share what their loop loads" : "its loops keep the GPU busy";
    }
    if (!is_large)
        return "the GPU has room for nearly all";
    if (across && along->accesses >= STENCIL_ACCESSES && 2 * along->far_accesses < along->accesses &&
        along->widest < ROUND_MULTIPLE) {
        counts[1] = USUAL_COPIES;
        return "neighbouring rows may share loads";
    }
    if (along->shared_size >= LEAST_SHARED_SIZE && 4 * along->shared_size > along->size) {
        counts[0] = USUAL_COPIES;
        return "much of their work is the same";
    }
    if (along->partings >= MANY_PARTINGS)
        return "more would take different paths";
    if (count_instructions(item->function) > STREAM_SIZE_LIMIT || along->global_bytes > ENOUGH_BYTES_IN_FLIGHT)
        return "it has enough to do while it waits for memory";
    counts[0] = smaller(ROUND_MULTIPLE / along->narrowest,
                        along->is_aligned ? smaller(ROUND_MULTIPLE, SECTOR_BYTES / along->widest) : 2 * USUAL_COPIES);
    counts[0] = (unsigned)power_of_two_below(counts[0]);
    return counts[0] > 1 ? "its accesses are narrow" : "its accesses are wide enough";
}

static unsigned block_size(const struct item *item, const struct survey *survey, bool is_one_row)
{
    /* A warp serves its scattered accesses one by one, so a few work-items are better spread over all the GPU. */
    if (is_one_row && item->variant->scale == SCALE_TINY && !can_tell_warps(item))
        return survey->own_walks > 0 ? TINY_BLOCK_WALKERS : TINY_BLOCK_THREADS;
    /* Blocks of one warp halve the threads in a multiprocessor, so that its cache can hold the lines that they walk. */
    if (is_one_row && 2 * survey->own_walks >= survey->accesses && survey->own_walks > 0)
        return WARP_SIZE;
    if (survey->has_arrays) /* Their shared memory must fit a block. */
        return SMALL_BLOCK_THREADS;
    /* A multiprocessor holds only whole blocks, so large ones with many registers leave much of it idle. */
    bool is_heavy = is_one_row && survey->registers > MOST_REGISTERS_IN_LARGE_BLOCK;
    return leaves_gpu_idle(item->variant->scale) || is_heavy ? SMALL_BLOCK_THREADS : BLOCK_THREADS;
}

/* For a range of several rows. */
static unsigned most_threads_in_row(const struct survey *along, unsigned items)
{
    /* Work-items that are near in both dimensions tend to loop alike, and to gather from the same lines. */
    if (along->loops_on_data && 2 * along->contiguous_in_loops <= along->accesses)
        return SQUARE_WARP_WIDTH;
    if (2 * along->apart_accesses >= along->accesses && along->has_divergent_loop == along->loops_on_data)
        return 2 * SQUARE_WARP_WIDTH;
    return items > USUAL_COPIES && along->has_loop ? WARP_SIZE / 2 : 2 * WARP_SIZE;
}

static void shape_block(const struct item *item, struct layout *layout, const struct survey *along,
                        const unsigned extents[3], const unsigned counts[3])
{
    bool is_one_row = extents[1] == 1;
    /* A warp of threads that each stream through more than a sector would use half of each that it fetches. */
    bool takes_neighbours = along->is_aligned && (along->has_loop || counts[0] * along->widest <= SECTOR_BYTES);
    unsigned room = block_size(item, along, is_one_row);
    const unsigned most[] = {is_one_row ? room : most_threads_in_row(along, counts[0] * counts[1]), room,
                             MOST_THREADS_ALONG_Z};
    for (unsigned axis = 0; axis < 3; axis++) {
        layout->threads[axis] = smaller(smaller(room, most[axis]), max_size(extents[axis] / counts[axis], 1));
        layout->copies[axis] = (struct copies){counts[axis], axis == 0 && !takes_neighbours ? layout->threads[0] : 1};
        room /= layout->threads[axis];
    }
}

static bool has_diagonal_edge(const struct survey *along, const struct survey *across)
{
    FOR_EACH (one, along->guards)
        FOR_EACH (other, across->guards)
            if (*one == *other)
                return true;
    return false;
}

static void lay_out_range(const struct item *item, struct layout *layout, const struct survey surveys[3])
{
    unsigned extents[3], counts[] = {1, 1, 1}, width = item->variant->width;
    for (unsigned axis = 0; axis < 3; axis++)
        extents[axis] = extent_of(item, layout->dimension[axis]);
    const struct survey *along = &surveys[layout->dimension[0]];
    bool has_rows = extents[1] > 1;
    if (!has_rows && extents[2] == 1)
        extents[0] = ROUND_MULTIPLE * BLOCK_THREADS;
    if (!layout->reason && width) {
        counts[0] = smaller(width, has_rows ? USUAL_COPIES : ROUND_MULTIPLE);
        counts[1] = has_rows ? smaller(width / counts[0], USUAL_COPIES) : 1;
        layout->reason = "that many were asked for";
    } else if (!layout->reason && has_rows && max_size(extents[0], extents[1]) <= WARP_SIZE &&
               has_diagonal_edge(along, &surveys[layout->dimension[1]])) {
        layout->reason = "an edge would cross the tiles of most warps";
    } else if (!layout->reason) {
        layout->reason = count_copies_in_range(item, along, has_rows ? &surveys[layout->dimension[1]] : NULL, counts);
        counts[0] = smaller(counts[0], max_size(extents[0] / (along->is_aligned ? 4 : WARP_SIZE), 1));
        counts[1] = smaller(counts[1], extents[1]);
        limit_copies(item, along, COPIED_REGISTER_LIMIT, counts);
    }
    shape_block(item, layout, along, extents, counts);
}

void share_out_axis(const struct item *item, struct layout *layout, unsigned axis, unsigned count)
{
    bool takes_neighbours = count > 1 && has_sliding_windows(item, layout->dimension[axis]);
    layout->threads[axis] = item->variant->extent[layout->dimension[axis]] / count;
    layout->copies[axis] = (struct copies){count, takes_neighbours ? 1 : layout->threads[axis]};
    if (takes_neighbours)
        layout->reason = "their windows in local memory overlap";
}

/* Fewer threads wait at each barrier, and each has several accesses in flight. */
static void lay_out_group(const struct item *item, struct layout *layout, const struct survey surveys[3])
{
    const struct variant *variant = item->variant;
    unsigned outer = 0, items = 1, counts[] = {variant->width ? variant->width : USUAL_COPIES, 1};
    for (unsigned axis = 0; variant->knows_local_size && axis < 3; axis++) {
        layout->threads[axis] = variant->extent[layout->dimension[axis]];
        items *= layout->threads[axis];
        outer = layout->threads[axis] > 1 ? axis : outer;
    }
    if (layout->reason)
        return;
    const struct survey *survey = &surveys[layout->dimension[outer]];
    layout->reason = variant->width ? "that many were asked for" : "fewer threads then wait for each other";
    if (!variant->width) {
        /* A loop that only shares out a tile among the work-items is nearly as long for each. */
        bool loops_unevenly = survey->has_divergent_loop && (survey->loops_on_data || survey->has_atomics);
        if (variant->scale != SCALE_LARGE || loops_unevenly ||
            (!item->has_barriers && survey->global_bytes > ENOUGH_BYTES_IN_FLIGHT))
            counts[0] = 1;
        limit_copies(item, survey, COPIED_REGISTER_LIMIT, counts);
    }
    while (counts[0] > 1 &&
           (layout->threads[outer] % counts[0] ||
            (!variant->width && (items / counts[0] < SMALL_BLOCK_THREADS || items / counts[0] % WARP_SIZE))))
        counts[0] /= 2;
    if (counts[0] > 1)
        share_out_axis(item, layout, outer, counts[0]);
    else
        layout->reason = "no more would gain";
}

struct layout choose_layout(const struct item *item)
{
    struct layout layout = {.copies = {{1, 1}, {1, 1}, {1, 1}}, .groups = 1, .reason = reason_for_one_item(item)};
    struct survey surveys[3] = {0};
    choose_axes(item, &layout, surveys);
    (uses_groups(item) ? lay_out_group : lay_out_range)(item, &layout, surveys);
    return layout;
}
