#include "device/cpu/profile/rehearsal.h"

#include "abi/printf.h"
#include "device/cpu/loader.h"
#include "device/cpu/profile/mirror.h"
#include "device/cpu/stack.h"
#include "device/cpu/tiling.h"
#include "os/clock.h"
#include "util/numbers.h"

#include <math.h>
#include <stdlib.h>

/* A kernel that ignores groups is cut up as if for this many threads, so that a sample has many small parts. */
enum { SAMPLE_THREADS = 512, ENOUGH_GROUPS = 32, CALLS_PER_CLOCK = 4096 };

#define MOST_COPIED_BYTES (256 * MIB)
#define GOLDEN_SECTION 0.6180339887

/* The memory of some arguments that overlap, or the gap between two such. */
struct zone {
    uintptr_t first, end;
    uint64_t earlier_bytes[2]; /* read and written, by the earlier groups */
};

struct rehearsal {
    struct launch_work launch;
    const struct loaded_kernel *code;
    const struct kernel_metadata *metadata;
    struct mirror mirror;
    struct memory_range stack; /* once it is known */
    uint64_t single_operations, double_operations;
    uint64_t deadline, calls;
    enum counting_outcome stopped_by; /* COUNTING_DONE while it may go on */
    uint64_t groups_done, earlier_groups;
    size_t zone_count;
    struct zone zones[];
};

static _Thread_local struct rehearsal *this_rehearsal;

static bool may_go_on(struct rehearsal *rehearsal)
{
    if (++rehearsal->calls % CALLS_PER_CLOCK == 0 && !rehearsal->stopped_by &&
        (clock_nanoseconds() > rehearsal->deadline || rehearsal->mirror.copied_bytes > MOST_COPIED_BYTES))
        rehearsal->stopped_by = COUNTING_OUT_OF_TIME;
    return !rehearsal->stopped_by;
}

static bool lies_in(uintptr_t address, const void *start, size_t size)
{
    return address - (uintptr_t)start < size;
}

static inline uint64_t redirect(uintptr_t address, uint64_t bytes, bool writes)
{
    struct rehearsal *rehearsal = this_rehearsal;
    if (!may_go_on(rehearsal))
        return 0;
    if (!bytes)
        return MAX_TYPE_ALIGNMENT;
    if (!rehearsal->stack.size)
        rehearsal->stack = kernel_stack();
    /* Local and private memory, constants and arguments, through pointers that the compiler could not follow. */
    if (lies_in(address, rehearsal->stack.start, rehearsal->stack.size) ||
        lies_in(address, rehearsal->code->pages, rehearsal->code->size) ||
        (!writes && lies_in(address, rehearsal->launch.arguments, rehearsal->metadata->argument_block_size)))
        return address;
    void *mirrored = address ? mirror_access(&rehearsal->mirror, address, bytes, writes) : NULL;
    if (!mirrored)
        rehearsal->stopped_by = COUNTING_FAILED;
    return (uintptr_t)mirrored;
}

/* A kernel calls these four: see abi/cpu_imports.h. */

__attribute__((used)) SYSTEM_V uint64_t clarion_count_read(uint64_t address, uint64_t bytes)
{
    return redirect(address, bytes, false);
}

__attribute__((used)) SYSTEM_V uint64_t clarion_count_write(uint64_t address, uint64_t bytes)
{
    return redirect(address, bytes, true);
}

__attribute__((used)) SYSTEM_V uint64_t clarion_count_operations(uint64_t singles, uint64_t doubles)
{
    struct rehearsal *rehearsal = this_rehearsal;
    rehearsal->single_operations += singles;
    rehearsal->double_operations += doubles;
    return may_go_on(rehearsal);
}

__attribute__((used)) SYSTEM_V uint64_t clarion_count_give_up(uint64_t outcome,
                                                              __attribute__((unused)) uint64_t nothing)
{
    if (!this_rehearsal->stopped_by)
        this_rehearsal->stopped_by = (enum counting_outcome)outcome;
    return 0;
}

static int compare_zones(const void *left, const void *right)
{
    const struct zone *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

/* Divides all addresses at each end of an argument's memory. */
static void find_zones(struct rehearsal *rehearsal)
{
    struct zone *zones = rehearsal->zones;
    size_t count = 1;
    for (uint32_t index = 0; index < rehearsal->metadata->argument_count; index++) {
        struct memory_range memory = rehearsal->launch.argument_memory[index];
        if (memory.size) {
            zones[count++].first = (uintptr_t)memory.start;
            zones[count++].first = (uintptr_t)memory.start + memory.size;
        }
    }
    qsort(zones, count, sizeof *zones, compare_zones);
    for (size_t i = 0; i < count; i++)
        zones[i].end = i + 1 < count ? zones[i + 1].first : UINTPTR_MAX;
    rehearsal->zone_count = count;
}

static void end_earlier_groups(struct rehearsal *rehearsal)
{
    rehearsal->earlier_groups = rehearsal->groups_done;
    for (struct zone *zone = rehearsal->zones; zone < rehearsal->zones + rehearsal->zone_count; zone++)
        for (int writes = 0; writes < 2; writes++)
            zone->earlier_bytes[writes] = mirror_touched(&rehearsal->mirror, zone->first, zone->end, writes).bytes;
}

/* Steps of this size visit every group, and are spread evenly however soon they stop. */
static uint64_t scattering_step(uint64_t count)
{
    uint64_t step = (uint64_t)((double)count * GOLDEN_SECTION) + 1;
    while (common_divisor(step, count) != 1)
        step++;
    return step;
}

/* It stops after a quarter of its time if the sample is large by then. Only whole groups give operations. */
static void run_some_groups(struct rehearsal *rehearsal, uint64_t nanoseconds, struct launch_counts *counts)
{
    uint64_t count = size_product(rehearsal->launch.range.group_count), start = clock_nanoseconds();
    uint64_t step = rehearsal->code->kernel->keeps_order ? 1 : scattering_step(count);
    rehearsal->deadline = start + nanoseconds;
    for (uint64_t group = 0; rehearsal->groups_done < count; group = (group + step) % count) {
        double progress = fmax((double)(clock_nanoseconds() - start) * 4 / (double)nanoseconds,
                               (double)rehearsal->mirror.copied_bytes * 2 / MOST_COPIED_BYTES);
        if (progress > 1 && rehearsal->groups_done >= max_size(ENOUGH_GROUPS, rehearsal->earlier_groups / 2 * 3))
            return;
        if (progress > 0.5 && !rehearsal->earlier_groups)
            end_earlier_groups(rehearsal);
        rehearsal->stack.size = 0;
        if (!run_groups(rehearsal->code->kernel, &rehearsal->launch, group, group + 1))
            rehearsal->stopped_by = COUNTING_FAILED;
        if (rehearsal->stopped_by)
            return;
        rehearsal->groups_done++;
        counts->single_operations = rehearsal->single_operations;
        counts->double_operations = rehearsal->double_operations;
    }
}

/* Each group that is left would touch about as many new bytes as the later ones did, and no more than lie among the
 * addresses that were seen. So a table that all share counts once. */
static uint64_t estimate_bytes(const struct rehearsal *rehearsal, const struct zone *zone, bool writes)
{
    struct touched seen = mirror_touched(&rehearsal->mirror, zone->first, zone->end, writes);
    double done = (double)rehearsal->groups_done, all = (double)size_product(rehearsal->launch.range.group_count);
    if (!seen.bytes || done == all)
        return seen.bytes;
    bool has_later = rehearsal->groups_done > rehearsal->earlier_groups;
    double each = has_later
                      ? (double)(seen.bytes - zone->earlier_bytes[writes]) / (done - (double)rehearsal->earlier_groups)
                      : (double)seen.bytes / done;
    double most = (double)(zone->end - zone->first);
    if (!rehearsal->code->kernel->keeps_order && done > 1)
        most = fmin(most, (double)(seen.end - seen.first) * (done + 1) / (done - 1));
    return (uint64_t)fmin((double)seen.bytes + each * (all - done), most);
}

static struct launch_counts count_launch(struct rehearsal *rehearsal, uint64_t nanoseconds)
{
    struct launch_counts counts = {0};
    find_zones(rehearsal);
    this_rehearsal = rehearsal;
    run_some_groups(rehearsal, nanoseconds, &counts);
    this_rehearsal = NULL;
    uint64_t done = rehearsal->groups_done, all = size_product(rehearsal->launch.range.group_count);
    bool is_fair_sample = rehearsal->stopped_by == COUNTING_OUT_OF_TIME ? done > 1 : done >= ENOUGH_GROUPS;
    if (rehearsal->stopped_by > COUNTING_OUT_OF_TIME || (done < all && !is_fair_sample))
        return (struct launch_counts){.outcome = rehearsal->stopped_by};
    counts.is_estimate = done < all;
    counts.single_operations = (uint64_t)((double)counts.single_operations * ((double)all / (double)done));
    counts.double_operations = (uint64_t)((double)counts.double_operations * ((double)all / (double)done));
    for (size_t i = 0; i < rehearsal->zone_count; i++) {
        counts.bytes_read += estimate_bytes(rehearsal, &rehearsal->zones[i], false);
        counts.bytes_written += estimate_bytes(rehearsal, &rehearsal->zones[i], true);
    }
    return counts;
}

static struct loaded_kernel *load_counting_code(struct kernel_request request, bool lacks_data)
{
    request.variant.count = true;
    request.variant.lacks_data = lacks_data;
    request.variant.keeps_lines = request.variant.check = request.variant.debug = false;
    request.variant.width = 1;
    struct text log = {0};
    struct loaded_kernel *code = kernel_load(&request, &log);
    text_free(&log);
    return code;
}

struct launch_counts rehearse(const struct launch_work *launch, uint64_t nanoseconds, bool lacks_data)
{
    static struct printf_buffer without_room;
    if (launch->enqueues) /* Its time would include its children's. */
        return (struct launch_counts){.outcome = COUNTING_HAS_EFFECTS};
    uint64_t start = clock_nanoseconds();
    const struct kernel_request *request = &((const struct cpu_variant *)launch->code)->base.request;
    const struct kernel_metadata *metadata = &module_kernels(request->module)[launch->kernel_index];
    struct loaded_kernel *code = load_counting_code(*request, lacks_data);
    struct rehearsal *rehearsal =
        calloc(1, sizeof *rehearsal + (2 * metadata->argument_count + 1) * sizeof(struct zone));
    struct launch_counts counts = {.outcome = COUNTING_FAILED};
    if (code && rehearsal) {
        rehearsal->launch = *launch;
        rehearsal->launch.range.printf_buffer = &without_room;
        rehearsal->code = code;
        rehearsal->metadata = metadata;
        rehearsal->mirror.lacks_data = lacks_data;
        fit_launch(&rehearsal->launch, code->kernel, metadata, SAMPLE_THREADS);
        counts = count_launch(rehearsal, nanoseconds);
        mirror_close(&rehearsal->mirror);
    }
    free(rehearsal);
    kernel_unload(code);
    counts.start = start;
    counts.end = clock_nanoseconds();
    return counts;
}
