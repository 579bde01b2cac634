#include "cli/profile/roofline.h"

#include "cli/bench/benchmarks.h"
#include "cli/support/report.h"

#include <math.h>
#include <string.h>

#define LARGEST_REFERENCE (512 * MIB)

static double bytes_in(const struct launch_counts *counts)
{
    return (double)counts->bytes_read + (double)counts->bytes_written;
}

static double operations_in(const struct launch_counts *counts)
{
    return (double)counts->single_operations + (double)counts->double_operations;
}

static bool was_counted(const struct traced_command *launch)
{
    return launch->counts && launch->counts->outcome == COUNTING_DONE;
}

/* The longest of those that were counted, with the kernel's main sizes if there is one. */
const struct traced_command *counted_launch(const struct kernel_use *use)
{
    const struct traced_command *best = NULL;
    FOR_EACH (const struct traced_command, launch, use->commands) {
        if (!use->is_hot || !was_counted(launch) || !launch->device || !command_duration(launch))
            continue;
        int order = best ? have_equal_sizes(launch, use->main.first) - have_equal_sizes(best, use->main.first) : 1;
        if (order > 0 || (!order && command_duration(launch) > command_duration(best)))
            best = launch;
    }
    return best;
}

static bool are_close(double a, double b)
{
    return fabs(a - b) <= a / 10;
}

/* A launch that follows its rehearsal finds the caches cold. So if all do the same work, the median speaks for them. */
static uint64_t time_of(const struct kernel_use *use, const struct traced_command *counted)
{
    bool is_typical = have_equal_sizes(counted, use->main.first) && use->main.median && ran_on_own_cpu(counted);
    FOR_EACH (const struct traced_command, launch, use->commands)
        if (was_counted(launch) && have_equal_sizes(launch, counted))
            is_typical &= are_close(bytes_in(launch->counts), bytes_in(counted->counts)) &&
                          are_close(operations_in(launch->counts), operations_in(counted->counts));
    return is_typical ? use->main.median : command_duration(counted);
}

/* A power of two, so that kernels share their measurements. */
uint64_t reference_bytes(const struct traced_command *counted)
{
    return (uint64_t)exp2(round(log2(fmin(fmax(bytes_in(counted->counts), 2 * COPY_MULTIPLE), LARGEST_REFERENCE))));
}

static bool is_device(const struct traced_device *device, const char *name, const char *platform)
{
    return strcmp(name, device->name) == 0 && strcmp(platform, device->platform) == 0;
}

const struct reference_record *find_copy(const struct recording *recording, const struct traced_command *counted)
{
    FOR_EACH (const struct traced_reference, copy, recording->references)
        if (copy->record.bytes == reference_bytes(counted) && is_device(counted->device, copy->device, copy->platform))
            return &copy->record;
    return NULL;
}

const struct peaks_record *find_peaks(const struct recording *recording, const struct traced_command *counted)
{
    FOR_EACH (const struct traced_peaks, peaks, recording->peaks)
        if ((peaks->record.double_operations || !counted->counts->double_operations) &&
            is_device(counted->device, peaks->device, peaks->platform))
            return &peaks->record;
    return NULL;
}

/* Far below both, it is held back by something else: gathers, divergence, integers or waiting for memory. */
static const char *limit_of(double memory_share, double arithmetic_share)
{
    if (fmax(memory_share, arithmetic_share) < 0.25)
        return "neither";
    return memory_share < arithmetic_share ? "arithmetic" : "memory";
}

json_t *roofline_of(const struct recording *recording, const struct kernel_use *use)
{
    const struct traced_command *launch = counted_launch(use);
    const struct reference_record *copy = launch ? find_copy(recording, launch) : NULL;
    const struct peaks_record *peaks = launch ? find_peaks(recording, launch) : NULL;
    if (!copy || !copy->nanoseconds || !peaks || !peaks->single_operations)
        return NULL;
    const struct launch_counts *counts = launch->counts;
    uint64_t time = time_of(use, launch), count = counts->single_operations + counts->double_operations;
    double seconds = (double)time * 1e-9, bytes = bytes_in(counts), operations = operations_in(counts);
    /* A kernel that works in place needs less of the cache than the copy, and may beat it. */
    double memory_peak = fmax((double)copy->bytes * 1e9 / (double)copy->nanoseconds, bytes / seconds);
    double arithmetic_seconds = (double)counts->single_operations / (double)peaks->single_operations +
                                (double)counts->double_operations / fmax((double)peaks->double_operations, 1);
    arithmetic_seconds = fmin(arithmetic_seconds, seconds);
    return json_pack("{s:I, s:I, s:I, s:I, s:f, s:f, s:f, s:f, s:f, s:f, s:s, s:b}", "time_ns", (json_int_t)time,
                     "bytes_read", (json_int_t)counts->bytes_read, "bytes_written", (json_int_t)counts->bytes_written,
                     "operations", (json_int_t)count, "bytes_per_second", bytes / seconds, "operations_per_second",
                     operations / seconds, "memory_peak", memory_peak, "arithmetic_peak",
                     operations > 0 ? operations / arithmetic_seconds : (double)peaks->single_operations,
                     "memory_share", bytes / seconds / memory_peak, "arithmetic_share", arithmetic_seconds / seconds,
                     "limit", limit_of(bytes / seconds / memory_peak, arithmetic_seconds / seconds), "is_estimate",
                     counts->is_estimate != 0);
}

static const char *why_missing(const struct recording *recording, const struct kernel_use *use)
{
    static const char *const reasons[COUNTING_OUTCOMES] = {
        [COUNTING_DONE] = "The device's limits could not be measured.",
        [COUNTING_FAILED] = "Clarion could not compile or run the code that counts.",
        [COUNTING_OUT_OF_TIME] = "Counting ran out of time; --counting allows it more.",
        [COUNTING_HAS_EFFECTS] = "A kernel that enqueues others, or holds assembly, cannot be rehearsed.",
        [COUNTING_NEEDS_DATA] = "Addresses or branches there depend on what the buffers hold, which only Clarion's CPU "
                                "device can see. Profile on that to count them.",
        [COUNTING_NEEDS_SOURCE] = "Only Clarion's CPU device counts what was not built from source in this run.",
        [COUNTING_NEEDS_ARGUMENTS] =
            "Only Clarion's CPU device counts a kernel that takes an image, a sampler, a pipe, "
            "a large struct or a pointer into shared memory.",
        [COUNTING_NEEDS_OWN_DRIVER] = "Counting needs Clarion's CPU device, which is not here.",
    };
    json_t *roofline = roofline_of(recording, use);
    bool is_missing = use->is_hot && !roofline;
    json_decref(roofline);
    if (is_missing && counted_launch(use))
        return reasons[COUNTING_DONE];
    FOR_EACH (const struct traced_command, launch, use->commands)
        if (is_missing && launch->counts && launch->counts->outcome)
            return reasons[launch->counts->outcome];
    return NULL;
}

void note_missing_rooflines(json_t *notes, const struct recording *recording, const struct list *uses)
{
    json_t *labels = json_object(), *list;
    const char *reason;
    FOR_EACH (const struct kernel_use, use, *uses) {
        if ((reason = why_missing(recording, use))) {
            const char *earlier = member_text(labels, reason);
            json_object_set_new(labels, reason, json_format("%s%s%s", earlier, *earlier ? ", " : "", use->label));
        }
    }
    json_object_foreach (labels, reason, list)
        json_array_append_new(notes, json_format("There is no roofline for %s. %s", json_string_value(list), reason));
    json_decref(labels);
}
