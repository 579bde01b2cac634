#include "cli/profile/roofline.h"

#include "cli/bench/benchmarks.h"
#include "cli/support/terminal.h"
#include "trace/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double bytes_in(const struct counts_record *counts)
{
    return (double)counts->bytes_read + (double)counts->bytes_written;
}

static double operations_in(const struct counts_record *counts)
{
    return (double)counts->single_operations + (double)counts->double_operations;
}

/* The longest of those that were counted, with the kernel's main sizes if there is one. */
static const struct traced_command *counted_launch(const struct kernel_use *use)
{
    const struct traced_command *best = NULL;
    FOR_EACH (const struct traced_command, launch, use->commands) {
        if (!use->is_hot || !launch->counts || !launch->device || !command_duration(launch))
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
    bool is_typical = have_equal_sizes(counted, use->main.first) && use->main.median;
    FOR_EACH (const struct traced_command, launch, use->commands)
        if (launch->counts && have_equal_sizes(launch, counted))
            is_typical &= are_close(bytes_in(launch->counts), bytes_in(counted->counts)) &&
                          are_close(operations_in(launch->counts), operations_in(counted->counts));
    return is_typical ? use->main.median : command_duration(counted);
}

static uint64_t copy_bytes(const struct traced_command *launch)
{
    return round_up((size_t)fmin(fmax(bytes_in(launch->counts), 1), 512 * MIB), 2 * COPY_MULTIPLE);
}

static bool is_device(const struct traced_device *device, const char *name, const char *platform)
{
    return strcmp(name, device->name) == 0 && strcmp(platform, device->platform) == 0;
}

static const struct reference_record *find_copy(const struct recording *recording, const struct traced_command *launch)
{
    FOR_EACH (const struct traced_reference, copy, recording->references)
        if (copy->record.bytes == copy_bytes(launch) && copy->record.nanoseconds &&
            is_device(launch->device, copy->device, copy->platform))
            return &copy->record;
    return NULL;
}

static const struct peaks_record *find_peaks(const struct recording *recording, const struct traced_device *device)
{
    FOR_EACH (const struct traced_peaks, peaks, recording->peaks)
        if (peaks->record.single_operations && peaks->record.double_operations &&
            is_device(device, peaks->device, peaks->platform))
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
    const struct peaks_record *peaks = launch ? find_peaks(recording, launch->device) : NULL;
    if (!copy || !peaks)
        return NULL;
    const struct counts_record *counts = launch->counts;
    uint64_t time = time_of(use, launch), count = counts->single_operations + counts->double_operations;
    double seconds = (double)time * 1e-9, bytes = bytes_in(counts), operations = operations_in(counts);
    double memory_peak = (double)copy->bytes * 1e9 / (double)copy->nanoseconds;
    double arithmetic_seconds = (double)counts->single_operations / (double)peaks->single_operations +
                                (double)counts->double_operations / (double)peaks->double_operations;
    return json_pack("{s:I, s:I, s:I, s:I, s:f, s:f, s:f, s:f, s:f, s:f, s:s}", "time_ns", (json_int_t)time,
                     "bytes_read", (json_int_t)counts->bytes_read, "bytes_written", (json_int_t)counts->bytes_written,
                     "operations", (json_int_t)count, "bytes_per_second", bytes / seconds, "operations_per_second",
                     operations / seconds, "memory_peak", memory_peak, "arithmetic_peak",
                     operations ? operations / arithmetic_seconds : (double)peaks->single_operations, "memory_share",
                     bytes / seconds / memory_peak, "arithmetic_share", arithmetic_seconds / seconds, "limit",
                     limit_of(bytes / seconds / memory_peak, arithmetic_seconds / seconds));
}

static bool same_name(const char *listed, const char *recorded)
{
    char *printable = string_printable(recorded);
    bool same = strcmp(listed, string_trim(printable)) == 0;
    free(printable);
    return same;
}

static json_t *time_copy(struct session *session, size_t step, void *bytes)
{
    (void)step;
    return json_pack("{s:I}", "nanoseconds",
                     (json_int_t)(plain_copy_seconds(session, (size_t)*(uint64_t *)bytes / 2) * 1e9));
}

static json_int_t arithmetic_peak(struct session *session, int type)
{
    struct bench bench = {.session = session, .trial_seconds = 0.05};
    bench_arithmetic(&bench, type);
    json_int_t peak = bench.wrong ? 0 : (json_int_t)bench.best.highest;
    free(bench.method);
    free(bench.wrong);
    free(bench.skipped);
    return peak;
}

static json_t *time_arithmetic(struct session *session, size_t step, void *context)
{
    (void)step, (void)context;
    return json_pack("{s:I, s:I}", "single", arithmetic_peak(session, TYPE_FLOAT), "double",
                     arithmetic_peak(session, TYPE_DOUBLE));
}

/* NULL if the device is not among them. */
static json_t *measure(const struct device_list *list, const struct traced_device *traced, struct steps steps)
{
    steps.seconds = 60;
    steps.queue_properties = CL_QUEUE_PROFILING_ENABLE;
    for (const struct device *device = list->devices; device < list->devices + list->count; device++)
        if (same_name(device->name, traced->name) && same_name(device->platform, traced->platform))
            return session_run_one(device, steps);
    return NULL;
}

static void add_copy(struct recording *recording, struct writer *writer, const struct device_list *list,
                     const struct traced_command *launch)
{
    struct traced_reference *copy = allocate(1, sizeof *copy);
    *copy = (struct traced_reference){{copy_bytes(launch), 0}, launch->device->name, launch->device->platform};
    json_t *result = measure(list, launch->device, (struct steps){.run = time_copy, .context = &copy->record.bytes});
    copy->record.nanoseconds = (uint64_t)member_integer(result, "nanoseconds");
    json_decref(result);
    writer_append(writer, 0, RECORD(RECORD_REFERENCE, copy->record, copy->device, copy->platform));
    list_add(&recording->references, copy);
}

static void add_peaks(struct recording *recording, struct writer *writer, const struct device_list *list,
                      const struct traced_device *device)
{
    json_t *result = measure(list, device, (struct steps){.run = time_arithmetic});
    struct traced_peaks *peaks = allocate(1, sizeof *peaks);
    *peaks =
        (struct traced_peaks){{(uint64_t)member_integer(result, "single"), (uint64_t)member_integer(result, "double")},
                              device->name,
                              device->platform};
    json_decref(result);
    writer_append(writer, 0, RECORD(RECORD_PEAKS, peaks->record, peaks->device, peaks->platform));
    list_add(&recording->peaks, peaks);
}

void roofline_measure(struct recording *recording, const char *path, const struct list *uses)
{
    struct writer writer = {.path = path};
    struct device_list devices = {0};
    FOR_EACH (const struct kernel_use, use, *uses) {
        const struct traced_command *launch = counted_launch(use);
        if (!launch)
            continue;
        progress("measuring the device's limits for %s", use->label);
        if (!devices.problems)
            devices = devices_find(drivers_find(SYSTEM_VENDORS));
        if (!find_peaks(recording, launch->device))
            add_peaks(recording, &writer, &devices, launch->device);
        if (!find_copy(recording, launch))
            add_copy(recording, &writer, &devices, launch);
    }
    progress_clear();
    writer_close(&writer);
    if (devices.problems)
        devices_free(&devices);
}
