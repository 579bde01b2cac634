#include "cli/profile/reference.h"

#include "cli/bench/benchmarks.h"
#include "cli/profile/advice.h"
#include "cli/support/terminal.h"
#include "trace/writer.h"

#include <stdlib.h>
#include <string.h>

static uint64_t reference_bytes(const struct traced_command *launch)
{
    return round_up(min_size(saturating_size(launch->record->bytes), 512 * MIB), 2 * COPY_MULTIPLE);
}

const struct traced_reference *reference_find(const struct recording *recording, const struct traced_command *launch)
{
    FOR_EACH (const struct traced_reference, reference, recording->references)
        if (launch->device && reference->record.bytes == reference_bytes(launch) &&
            strcmp(reference->device, launch->device->name) == 0 &&
            strcmp(reference->platform, launch->device->platform) == 0)
            return reference;
    return NULL;
}

static bool same_name(const char *listed, const char *recorded)
{
    char *printable = string_printable(recorded);
    bool same = strcmp(listed, string_trim(printable)) == 0;
    free(printable);
    return same;
}

static json_t *time_copy(struct session *session, size_t step, void *context)
{
    (void)step;
    const struct reference_record *record = context;
    return json_pack("{s:I}", "nanoseconds",
                     (json_int_t)(plain_copy_seconds(session, (size_t)record->bytes / 2) * 1e9));
}

static void measure(struct reference_record *record, const struct device_list *list, const struct traced_device *traced)
{
    for (const struct device *device = list->devices; device < list->devices + list->count; device++) {
        if (!same_name(device->name, traced->name) || !same_name(device->platform, traced->platform))
            continue;
        json_t *result = session_run_one(device, (struct steps){.run = time_copy,
                                                                .context = record,
                                                                .seconds = 60,
                                                                .queue_properties = CL_QUEUE_PROFILING_ENABLE});
        record->nanoseconds = (uint64_t)member_integer(result, "nanoseconds");
        json_decref(result);
        return;
    }
}

void references_measure(struct recording *recording, const char *path, const struct list *uses)
{
    struct writer writer = {.path = path};
    struct device_list devices = {0};
    FOR_EACH (const struct kernel_use, use, *uses) {
        const struct traced_command *launch = use->main.first;
        const struct traced_device *device = launch->device;
        if (!device || !launch->record->bytes || !use->main.median || reference_find(recording, launch))
            continue;
        progress("timing a plain copy, to compare with %s", command_name(launch));
        if (!devices.problems)
            devices = devices_find(drivers_find(SYSTEM_VENDORS));
        struct reference_record record = {.bytes = reference_bytes(launch)};
        measure(&record, &devices, device);
        if (!record.nanoseconds)
            continue;
        writer_append(&writer, 0, RECORD(RECORD_REFERENCE, record, device->name, device->platform));
        struct traced_reference *reference = allocate(1, sizeof *reference);
        *reference = (struct traced_reference){record, device->name, device->platform};
        list_add(&recording->references, reference);
    }
    progress_clear();
    writer_close(&writer);
    if (devices.problems)
        devices_free(&devices);
}
