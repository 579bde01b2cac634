/* clarion verify: does this driver compute correctly? */
#include "cli/commands.h"
#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "cli/verify/habits.h"
#include "cli/verify/probe.h"
#include "cli/verify/reproducer.h"
#include "os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1, MAX_HANGS = 2, MAX_PROBES = 64, DETAIL_INDENT = 11 };

static const struct probe *const probe_groups[] = {group_probes, memory_probes, arithmetic_probes, image_probes,
                                                   runtime_probes};
static const char *reproducer_folder = "clarion-reproducers";
static bool list_only;

struct examination {
    const struct device *device;
    const struct probe *probes[MAX_PROBES];
    size_t probe_count;
    char **names; /* what the user asked for */
    size_t hangs;
    json_t *results;
};

static bool is_wanted(char **names, const char *name)
{
    for (char **wanted = names; *wanted; wanted++)
        if (strcasestr(name, *wanted))
            return true;
    return !*names;
}

/* Returns a table of what was chosen. */
static json_t *choose_probes(struct examination *examination, char **names)
{
    json_t *rows = json_pack("[[s, s]]", "Probe", "What must hold");
    *examination = (struct examination){.names = names};
    for (size_t group = 0; group < ARRAY_LENGTH(probe_groups); group++) {
        for (const struct probe *probe = probe_groups[group]; probe->name; probe++) {
            if (is_wanted(names, probe->name) && examination->probe_count < MAX_PROBES) {
                examination->probes[examination->probe_count++] = probe;
                json_array_append_new(rows, json_pack("[s, s]", probe->name, probe->requirement));
            }
        }
    }
    for (const struct habit *habit = habits; habit->name; habit++)
        if (is_wanted(names, habit->name))
            json_array_append_new(rows, json_pack("[s, s]", habit->name, habit->requirement));
    return rows;
}

static void check_names(char **names)
{
    for (; *names; names++) {
        struct examination examination;
        json_t *rows = choose_probes(&examination, (char *[]){*names, NULL});
        if (json_array_size(rows) == 1)
            fail(STATUS_USAGE, "no probe has '%s' in its name; `clarion verify --list` shows them", *names);
        json_decref(rows);
    }
}

static json_t *save_reproducer(const struct device *device, const json_t *entry, const char *body)
{
    char *path = string_format("%s/device%lld-%s.c", reproducer_folder, member_integer(device->summary, "index"),
                               member_text(entry, "probe"));
    char *finding = string_format("%s\n\nOn this driver: %s\n%s", member_text(entry, "requirement"),
                                  member_text(entry, "reason"), member_text(entry, "details"));
    char *program = reproducer_program(device, string_trim(finding), body);
    bool saved = os_make_folder(reproducer_folder) && write_whole_file(path, program, strlen(program));
    if (!saved)
        warn("cannot write %s: %s", path, strerror(errno));
    json_t *name = saved ? json_text(path) : NULL;
    free(program);
    free(finding);
    free(path);
    return name;
}

static void print_entry(const json_t *entry)
{
    if (has_status(entry, "failed"))
        print_coloured(COLOUR_RED, "  FAILED   ");
    else
        print_coloured(has_status(entry, "warning") ? COLOUR_YELLOW : COLOUR_DIM, "  %-9s",
                       member_text(entry, "status"));
    printf("%s: %s\n", member_text(entry, "probe"), member_text(entry, "reason"));
    print_indented(DETAIL_INDENT, member_text(entry, "details"));
    if (!has_status(entry, "skipped"))
        print_indented(DETAIL_INDENT, member_text(entry, "requirement"));
    if (json_object_get(entry, "reproducer"))
        printf("%*sReproducer: %s\n", DETAIL_INDENT, "", member_text(entry, "reproducer"));
}

static void record(struct examination *examination, const char *name, const char *requirement, json_t *result)
{
    json_t *entry = json_pack("{s:s, s:s}", "probe", name, "requirement", requirement);
    json_object_update(entry, result);
    json_object_del(entry, "reproducer");
    examination->hangs += has_status(result, "hung");
    if (has_status(result, "crashed hung"))
        json_object_set_new(entry, "reason", json_format("the driver %s", member_text(result, "reason")));
    if (has_status(result, "error crashed hung")) {
        const char *body = member_text(result, "reproducer");
        json_object_set_new(entry, "status", json_string("failed"));
        if (*body)
            json_object_set_new(entry, "reproducer", save_reproducer(examination->device, entry, body));
    }
    progress_clear();
    if (!shared_options.json && !has_status(entry, "passed"))
        print_entry(entry);
    json_array_append_new(examination->results, entry);
}

/* Waiting for every probe of a driver that always hangs would take many minutes. */
static json_t *given_up(const struct examination *examination)
{
    if (examination->hangs < MAX_HANGS)
        return NULL;
    return json_pack("{s:s, s:s}", "status", "skipped", "reason", "the driver keeps hanging");
}

static void carry_examination(struct parcel *parcel, void *value)
{
    struct examination *examination = value;
    CARRY(parcel, examination->hangs);
    for (size_t i = 0; i < MAX_PROBES; i++)
        carry_static(parcel, (void *)&examination->probes[i]);
}

static json_t *run_probe(struct session *session, size_t step, void *context)
{
    const struct examination *examination = context;
    json_t *result = given_up(examination);
    return result ? result : probe_run(session, examination->probes[step]);
}

static void show_progress(const struct examination *examination, size_t step)
{
    if (step < examination->probe_count)
        progress("  %s (%zu of %zu)", examination->probes[step]->name, step + 1, examination->probe_count);
}

static void finish_probe(size_t step, json_t *result, void *context)
{
    struct examination *examination = context;
    record(examination, examination->probes[step]->name, examination->probes[step]->requirement, result);
    show_progress(examination, step + 1);
}

static json_t *summarise(const struct examination *examination)
{
    static const char *const statuses[][2] = {
        {"passed", "passed"}, {"failed", "failed"}, {"warning", "warnings"}, {"skipped", "skipped"}};
    json_t *summary = json_pack("{s:O}", "device", examination->device->summary), *entry;
    for (size_t kind = 0; kind < ARRAY_LENGTH(statuses); kind++) {
        size_t i;
        json_int_t count = 0;
        json_array_foreach (examination->results, i, entry)
            count += has_status(entry, statuses[kind][0]);
        json_object_set_new(summary, statuses[kind][1], json_integer(count));
    }
    json_object_set_new(summary, "probes", examination->results);
    return summary;
}

static void print_summary(const json_t *summary)
{
    long long failed = member_integer(summary, "failed"), warnings = member_integer(summary, "warnings");
    print_coloured(failed ? COLOUR_RED : COLOUR_GREEN, "  %lld passed, %lld failed", member_integer(summary, "passed"),
                   failed);
    printf(", %lld warning%s, %lld skipped\n", warnings, plural((size_t)warnings), member_integer(summary, "skipped"));
}

static json_t *examine(struct examination examination, const struct device *device)
{
    examination.device = device;
    examination.results = json_array();
    if (!shared_options.json)
        print_coloured(COLOUR_BOLD, "Device %s (driver %s)\n", device->label,
                       member_text(device->summary, "driver_version"));
    show_progress(&examination, 0);
    struct steps steps = {examination.probe_count, run_probe, finish_probe,
                          .context = CARGO(examination, carry_examination), .seconds = PROBE_SECONDS};
    json_decref(session_run(device, &steps));
    for (const struct habit *habit = habits; habit->name; habit++) {
        if (!is_wanted(examination.names, habit->name))
            continue;
        progress("  %s", habit->name);
        json_t *result = given_up(&examination);
        result = result ? result : habit->examine(device);
        record(&examination, habit->name, habit->requirement, result);
        json_decref(result);
    }
    json_t *summary = summarise(&examination);
    if (!shared_options.json)
        print_summary(summary);
    return summary;
}

static int verify(int count, char **names)
{
    (void)count;
    check_names(names);
    struct examination examination;
    json_t *rows = choose_probes(&examination, names);
    if (list_only)
        print_table(rows);
    json_decref(rows);
    if (list_only)
        return STATUS_OK;

    struct device_list list = devices_choose();
    json_t *report = report_new("verify", REPORT_VERSION), *devices = json_array();
    bool failed = false;
    for (size_t i = 0; i < list.count; i++) {
        fputs(i && !shared_options.json ? "\n" : "", stdout);
        json_t *summary = examine(examination, &list.devices[i]);
        failed |= member_integer(summary, "failed") > 0;
        json_array_append_new(devices, summary);
    }
    json_object_set_new(report, "devices", devices);
    json_object_set(report, "problems", list.problems);
    if (shared_options.json)
        report_print(report);
    /* Without --device the user asked about every driver, so one that never got as far as a probe has failed. */
    failed |= !shared_options.device && devices_broken(&list);
    json_decref(report);
    devices_free(&list);
    return failed ? STATUS_FAULT : STATUS_OK;
}

static const struct option options[] = {
    OPTION_DEVICE,
    {"output", 'o', "FOLDER", "where to save reproducers (clarion-reproducers)", .text = &reproducer_folder},
    {"list", 0, NULL, "list the probes and run none", .flag = &list_only},
    OPTION_JSON,
    OPTION_TIMEOUT,
    {0},
};

static const struct example examples[] = {
    {"clarion verify", "every probe on every device"},
    {"clarion verify --device gpu image linear", "only the probes with those words in their names"},
    {0},
};

const struct command verify_command = {
    .name = "verify",
    .summary = "test whether a driver computes correctly",
    .operands = "[PROBE...]",
    .description = "Runs small kernels and compares their results with the host's. For each failure it shows the "
                   "expected and actual values, and saves a C program that repeats it, to send to the vendor.",
    .options = options,
    .examples = examples,
    .run = verify,
};
