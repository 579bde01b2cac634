#include "cli/profile/measure.h"

#include "cli/bench/benchmarks.h"
#include "cli/profile/replay.h"
#include "cli/profile/roofline.h"
#include "cli/support/terminal.h"
#include "trace/writer.h"

#include <stdlib.h>
#include <string.h>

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

static json_t *time_arithmetic(struct session *session, size_t step, void *needs_doubles)
{
    (void)step;
    return json_pack("{s:I, s:I}", "single", arithmetic_peak(session, TYPE_FLOAT), "double",
                     *(bool *)needs_doubles ? arithmetic_peak(session, TYPE_DOUBLE) : 0);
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
    *copy = (struct traced_reference){{reference_bytes(launch), 0}, launch->device->name, launch->device->platform};
    json_t *result =
        measure(list, launch->device, (struct steps){.run = time_copy, .context = CARGO(copy->record.bytes, NULL)});
    copy->record.nanoseconds = (uint64_t)member_integer(result, "nanoseconds");
    json_decref(result);
    writer_append(writer, 0, RECORD(RECORD_REFERENCE, copy->record, copy->device, copy->platform));
    list_add(&recording->references, copy);
}

static void add_peaks(struct recording *recording, struct writer *writer, const struct device_list *list,
                      const struct traced_command *launch)
{
    const struct traced_device *device = launch->device;
    bool needs_doubles = launch->counts->double_operations;
    json_t *result =
        measure(list, device, (struct steps){.run = time_arithmetic, .context = CARGO(needs_doubles, NULL)});
    struct traced_peaks *peaks = allocate(1, sizeof *peaks);
    *peaks =
        (struct traced_peaks){{(uint64_t)member_integer(result, "single"), (uint64_t)member_integer(result, "double")},
                              device->name,
                              device->platform};
    json_decref(result);
    writer_append(writer, 0, RECORD(RECORD_PEAKS, peaks->record, peaks->device, peaks->platform));
    list_add(&recording->peaks, peaks);
}

/* The median of those with the main sizes. NULL if the kernel's device has tried to count any. */
static struct traced_command *launch_to_count(const struct kernel_use *use)
{
    struct traced_command *typical = NULL;
    FOR_EACH (struct traced_command, launch, use->commands) {
        if (launch->counts)
            return NULL;
        if (have_equal_sizes(launch, use->main.first) && command_duration(launch) == use->main.median)
            typical = launch;
    }
    return typical;
}

void measure_for_rooflines(const char *path, uint64_t nanoseconds)
{
    struct recording recording = recording_read(path);
    struct list uses = kernel_uses_find(&recording);
    struct writer writer = {.path = path};
    struct device_list devices = {0};
    FOR_EACH (const struct kernel_use, use, uses) {
        if (!use->is_hot || recording.lost)
            continue;
        progress("measuring the roofline of %s", use->label);
        if (!devices.problems)
            devices = devices_find(drivers_find(os_vendors_folder));
        struct traced_command *uncounted = launch_to_count(use);
        struct counts_record record = {.counts.outcome = COUNTING_OUT_OF_TIME};
        if (uncounted) {
            record.command = uncounted->record->id;
            record.stream = uncounted->origin.process->stream;
            if (!ran_on_own_cpu(uncounted))
                record.counts = replay_launch(&devices, uncounted, nanoseconds);
            writer_append(&writer, 0, RECORD(RECORD_COUNTS, record, NULL));
            uncounted->counts = &record.counts;
        }
        const struct traced_command *launch = counted_launch(use);
        if (launch && !find_peaks(&recording, launch))
            add_peaks(&recording, &writer, &devices, launch);
        if (launch && !find_copy(&recording, launch))
            add_copy(&recording, &writer, &devices, launch);
        if (uncounted)
            uncounted->counts = NULL;
    }
    progress_clear();
    writer_close(&writer);
    if (devices.problems)
        devices_free(&devices);
    kernel_uses_free(&uses);
    recording_free(&recording);
}
