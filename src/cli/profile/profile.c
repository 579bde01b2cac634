/* clarion profile: where an unchanged program's OpenCL time goes, and what to do about it. */
#include "cli/commands.h"
#include "cli/opencl/devices.h"
#include "cli/profile/advice.h"
#include "cli/profile/compare.h"
#include "cli/profile/launch.h"
#include "cli/profile/measure.h"
#include "cli/profile/roofline.h"
#include "cli/profile/sources.h"
#include "cli/profile/summary.h"
#include "cli/profile/timeline.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"
#include "os/opencl.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RECORDING_SUFFIX ".recording"
#define USUAL_COUNTING_SECONDS 4

static const char *output_name, *saved_recording, *old_recording, *sources_folder, *hook;
static bool omits_roofline, omits_lines;
static double max_mebibytes = 1024, counting_seconds;

static bool wants_hook(const char *which)
{
    if (hook && strcmp(hook, "layer") != 0 && strcmp(hook, "preload") != 0)
        fail(STATUS_USAGE, "--hook takes layer or preload, not '%s'", hook);
    if (hook && strcmp(hook, "preload") == 0 && !os_can_preload)
        fail(STATUS_USAGE, "this system cannot preload a library, so --hook takes only layer");
    return !hook || strcmp(hook, which) == 0;
}

static void offer_chosen_driver(void)
{
    struct device_list list = devices_choose();
    for (size_t i = 1; i < list.count; i++)
        if (list.devices[i].driver != list.devices[0].driver)
            fail(STATUS_USAGE, "--device %s matches devices of several drivers; choose one", shared_options.device);
    if (list.devices[0].driver->library)
        offer_only_driver(list.devices[0].driver->library);
    devices_free(&list);
}

static int record(char **program, const char *path)
{
    double counting = counting_seconds > 0 ? fmin(fmax(counting_seconds, 1e-3), 1e6) : USUAL_COUNTING_SECONDS;
    struct launch launch = {.program = program,
                            .path = path,
                            .limit = (uint64_t)(fmin(fmax(max_mebibytes, 0.25), 1e9) * MIB),
                            .as_layer = wants_hook("layer"),
                            .preloaded = os_can_preload && wants_hook("preload"),
                            .samples_lines = !omits_lines,
                            .counting_milliseconds = omits_roofline ? 0 : (uint32_t)(counting * 1e3),
                            .divert_output = shared_options.json};
    if (shared_options.device)
        offer_chosen_driver();
    int status = launch_recorded(&launch);
    if (!omits_roofline)
        measure_for_rooflines(path, (uint64_t)(counting * 1e9));
    return status;
}

static json_t *make_report(const struct recording *recording)
{
    struct list uses = kernel_uses_find(recording);
    json_t *report = summarise(recording, &uses);
    note_missing_rooflines(json_object_get(report, "notes"), recording, &uses);
    progress("analysing the kernels");
    kernel_uses_analyse(&uses, json_object_get(report, "notes"));
    progress_clear();
    json_object_set_new(report, "advice", advice_gather(recording, &uses, json_object_get(report, "totals_ns")));
    kernel_uses_free(&uses);
    return report;
}

static json_t *summarise_file(const char *path)
{
    struct recording recording = recording_read(path);
    struct list uses = kernel_uses_find(&recording);
    json_t *summary = summarise(&recording, &uses);
    kernel_uses_free(&uses);
    recording_free(&recording);
    return summary;
}

/* Returns the path, or NULL after a warning: the report is still worth printing. */
static json_t *save(char *path, void (*write)(FILE *, const struct timeline *, const json_t *),
                    const struct timeline *timeline, const json_t *report)
{
    FILE *file = fopen(path, "wb");
    if (file)
        write(file, timeline, report);
    if (file && (ferror(file) | fclose(file)) == 0)
        return json_take_text(path);
    warn("cannot write %s: %s", path, strerror(errno));
    free(path);
    return NULL;
}

/* Returns whether both were written. */
static bool save_views(const struct recording *recording, json_t *report, const char *name, const char *path)
{
    struct timeline timeline = timeline_make(recording);
    json_t *html = save(string_format("%s.html", name), write_html, &timeline, report);
    json_t *perfetto = save(string_format("%s.perfetto.json", name), write_perfetto, &timeline, report);
    timeline_free(&timeline);
    json_object_set_new(
        report, "files",
        json_pack("{s:o*, s:o*, s:o}", "html", html, "perfetto", perfetto, "recording", json_text(path)));
    return html && perfetto;
}

static void print_files(json_t *files)
{
    const char *kind;
    json_t *path;
    print_coloured(COLOUR_BOLD, "\nFiles\n");
    json_object_foreach (files, kind, path)
        printf("  %s\n", json_string_value(path));
}

static char *choose_name(void)
{
    if (output_name || !saved_recording)
        return string_format("%s", output_name ? output_name : "clarion-profile");
    size_t suffix = string_ends_with(saved_recording, RECORDING_SUFFIX) ? strlen(RECORDING_SUFFIX) : 0;
    return string_format("%.*s", (int)(strlen(saved_recording) - suffix), saved_recording);
}

/* Returns whether its files were written. */
static bool report_on(const struct recording *recording, const json_t *old, const char *name, const char *path)
{
    json_t *report = make_report(recording);
    if (old)
        json_object_set_new(report, "against", compare_reports(old, report));
    bool is_saved = save_views(recording, report, name, path);
    if (sources_folder) {
        sources_save(recording, sources_folder);
        json_object_set_new(json_object_get(report, "files"), "sources", json_text(sources_folder));
    }
    if (shared_options.json) {
        report_print(report);
    } else {
        fputs(saved_recording ? "" : "\n", stdout);
        print_summary(report);
        print_files(json_object_get(report, "files"));
    }
    json_decref(report);
    return is_saved;
}

static int profile(int count, char **program)
{
    if (!count && !saved_recording)
        fail(STATUS_USAGE, "profile needs a program, as in `clarion profile -- ./app`, or --from and a recording");
    if (saved_recording &&
        (count || hook || shared_options.device || omits_roofline || counting_seconds > 0 || omits_lines))
        fail(STATUS_USAGE,
             "--from reports on a saved recording, so it takes no program, nor an option for running one");
    char *name = choose_name();
    char *path = saved_recording ? string_format("%s", saved_recording) : string_format("%s" RECORDING_SUFFIX, name);
    json_t *old = old_recording ? summarise_file(old_recording) : NULL; /* before a run can replace it */
    int status = saved_recording ? STATUS_OK : record(program, path);

    struct recording recording = recording_read(path);
    if (!recording_has_calls(&recording) && recording.exit && !recording.lost && !recording.cut_short)
        fail(STATUS_FAULT, "%s holds no OpenCL call", path);
    if (!report_on(&recording, old, name, path) && status == STATUS_OK)
        status = STATUS_USAGE;
    json_decref(old);
    recording_free(&recording);
    free(path);
    free(name);
    return status;
}

static const struct option options[] = {
    {"output", 'o', "NAME", "write NAME.recording, NAME.html and NAME.perfetto.json (clarion-profile)",
     .text = &output_name},
    {"from", 0, "FILE", "report on a saved recording, and run nothing", .text = &saved_recording},
    {"against", 0, "FILE", "show what has changed since this recording", .text = &old_recording},
    {"sources", 0, "FOLDER", "save the source of each program there", .text = &sources_folder},
    {"counting", 0, "SECONDS", "what counting for the roofline may add to a short run (4)",
     .number = &counting_seconds},
    {"no-roofline", 0, NULL, "do not count what kernels do, nor measure the device's limits", .flag = &omits_roofline},
    {"no-lines", 0, NULL, "do not sample source lines, so that Clarion builds as it usually does",
     .flag = &omits_lines},
    {"hook", 0, "layer|preload", "catch calls in this way alone", .text = &hook},
    {"max-size", 0, "MIB", "stop recording at this size (1024)", .number = &max_mebibytes},
    OPTION_DEVICE,
    OPTION_JSON,
    {0},
};

static const struct example examples[] = {
    {"clarion profile -- ./app input.dat", "time by kernel, transfer, build and wait, and advice"},
    {"clarion profile -d clarion -o run1 -- python3 train.py", "show the program that device's driver alone"},
    {"clarion profile --from run1.recording --json", "report again, as JSON"},
    {"clarion profile --from run2.recording --against run1.recording", "what a change did"},
    {0},
};

const struct command profile_command = {
    .name = "profile",
    .summary = "find where a program's OpenCL time goes, and why",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .description = "Runs an unchanged program, on any vendor's driver, and records its OpenCL calls and those of its "
                   "child processes. Prints times, failed calls, leaks and advice, and writes an HTML report and a "
                   "Perfetto timeline. The exit status is the program's, or 1 if that is 0 and it made no OpenCL call.",
    .options = options,
    .examples = examples,
    .runs_program = true,
    .run = profile,
};
