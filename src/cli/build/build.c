/* clarion build: the offline compiler and kernel analyser. */
#include "cli/build/analysis.h"
#include "cli/build/on_device.h"
#include "cli/build/print.h"
#include "cli/commands.h"
#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1 };

static struct {
    const char *output, *target, *emit, *kernel;
    struct word_list definitions, include_folders, options;
    bool quiet;
} settings;

static bool emits_spirv(void)
{
    return settings.emit && !strcmp(settings.emit, "spirv");
}

static void check_settings(char **paths, const char *targets)
{
    if (!*paths)
        fail(STATUS_USAGE, "build needs a source file, as in `clarion build kernel.cl`");
    if ((settings.target || settings.emit) && !targets)
        fail(STATUS_USAGE, "--target and --emit need Clarion's compiler, and this command was built without it");
    if ((settings.target || settings.emit) && shared_options.device)
        fail(STATUS_USAGE, "--target and --emit use Clarion's compiler with no device; leave out --device");
    if (settings.target && (strchr(settings.target, ' ') || !string_has_word(targets, settings.target)))
        fail(STATUS_USAGE, "there is no target '%s'; the targets are: %s", settings.target, targets);
    if (settings.emit && (strchr(settings.emit, ' ') || !string_has_word("ir asm ptx spirv", settings.emit)))
        fail(STATUS_USAGE, "--emit takes ir, asm, ptx or spirv, not '%s'", settings.emit);
    if (settings.emit && !strcmp(settings.emit, "ptx") &&
        !string_starts_with(settings.target ? settings.target : "", "sm_"))
        fail(STATUS_USAGE, "--emit ptx needs a GPU's target, as in --target sm_90");
    bool is_for_vulkan = settings.target && !strcmp(settings.target, "vulkan");
    if (emits_spirv() && (!is_for_vulkan || !settings.output))
        fail(STATUS_USAGE, "--emit spirv needs --target vulkan, and -o for the module's file");
    if (is_for_vulkan && settings.emit && !strcmp(settings.emit, "asm"))
        fail(STATUS_USAGE, "the assembly is up to each GPU's driver; --target vulkan has --emit ir and --emit spirv");
    for (; settings.output && *paths; paths++)
        if (os_is_same_file(*paths, settings.output))
            fail(STATUS_USAGE, "-o %s would overwrite a source file", settings.output);
}

/* As with a C compiler, a file finds the headers beside it. */
static char *gather_options(char **paths)
{
    char *options = allocate(1, 1);
    for (; *paths; paths++) {
        char *folder = folder_of(*paths);
        source_add_option(&options, "-I", folder);
        free(folder);
    }
    for (size_t i = 0; i < settings.include_folders.count; i++)
        source_add_option(&options, "-I", settings.include_folders.words[i]);
    for (size_t i = 0; i < settings.definitions.count; i++)
        source_add_option(&options, "-D", settings.definitions.words[i]);
    for (size_t i = 0; i < settings.options.count; i++)
        string_append(&options, " %s", settings.options.words[i]);
    return string_trim(options);
}

static json_t *find_kernel(const json_t *build, const char *name)
{
    size_t i;
    json_t *kernel;
    json_array_foreach (json_object_get(build, "kernels"), i, kernel) {
        if (strcmp(member_text(kernel, "kernel"), name) == 0)
            return kernel;
    }
    return NULL;
}

static bool has_built(const json_t *build)
{
    return has_status(build, "built");
}

static bool wants_report(void)
{
    return !settings.emit && !settings.quiet;
}

/* How Clarion would use its lanes says nothing of another driver. A required group size can still have made it swap
 * dimensions. */
static void keep_only_facts_of_source(json_t *report)
{
    static const char *const own_choices[] = {"target", "width", "lane_dimension", "reason", "stack_bytes"};
    bool swapped = member_integer(report, "lane_dimension") != 0;
    for (size_t i = 0; i < ARRAY_LENGTH(own_choices); i++)
        json_object_del(report, own_choices[i]);
    size_t i;
    json_t *access;
    json_array_foreach (swapped ? json_object_get(report, "accesses") : NULL, i, access) {
        json_object_set(access, "pattern", json_array_get(json_object_get(access, "by_dimension"), 0));
        json_object_del(access, "stride");
    }
}

static void add_analysis(json_t *build, struct source source, bool is_other_driver)
{
    source.for_other_driver = is_other_driver;
    json_t *analysis = analyse_source(&source, settings.target), *kernel;
    if (!has_built(analysis))
        warn("there is no report by line, since Clarion's compiler says: %.*s",
             (int)strcspn(member_text(analysis, "log"), "\n"), member_text(analysis, "log"));
    size_t i;
    json_array_foreach (json_object_get(build, "kernels"), i, kernel) {
        json_t *report = find_kernel(analysis, member_text(kernel, "kernel"));
        if (is_other_driver)
            keep_only_facts_of_source(report);
        json_object_update_missing(kernel, report);
    }
    json_decref(analysis);
}

static json_t *build_with_own_compiler(const struct source *source)
{
    if (wants_report() && !settings.output)
        return json_pack("[o]", analyse_source(source, settings.target));
    json_t *build = build_offline(
        source, &(struct offline_build){.target = settings.target,
                                        .emit = settings.emit,
                                        .kernel = settings.kernel,
                                        .binary_path = settings.emit && !emits_spirv() ? NULL : settings.output});
    if (wants_report() && has_built(build))
        add_analysis(build, *source, false);
    return json_pack("[o]", build);
}

/* The maker's tools may take hours to find what this finds in seconds. */
static void check_for_offline_tools(json_t *build, const struct source *source, bool has_compiler)
{
    const char *verdict = "";
    if (has_compiler) {
        json_t *checked = build_offline(source, &(struct offline_build){0});
        json_object_set(build, "log", json_object_get(checked, "log"));
        json_object_set_new(build, "source_is_valid", json_boolean(has_built(checked)));
        verdict = has_built(checked) ? ". Clarion's compiler finds no error in the source"
                                     : ". Clarion's compiler finds errors in the source, so mend those first";
        json_decref(checked);
    }
    json_object_set_new(build, "reason", json_format(NO_COMPILER ". " NEEDS_IMAGE "%s", verdict));
}

static json_t *build_on_devices(const struct source *source, bool has_compiler)
{
    struct device_list list = devices_choose();
    size_t count = shared_options.device ? list.count : 1;
    if (count > 1 && settings.output)
        fail(STATUS_USAGE, "-o needs one device, but '%s' matches %zu", shared_options.device, count);
    json_t *builds = json_array();
    for (const struct device *device = list.devices; device < list.devices + count; device++) {
        progress("Building on %s", device->label);
        json_t *build = build_on_device(device, source, settings.output);
        json_object_set(build, "device", device->summary);
        if (strcmp(member_text(build, "reason"), NO_COMPILER) == 0)
            check_for_offline_tools(build, source, has_compiler);
        if (wants_report() && has_built(build) && has_compiler)
            add_analysis(build, *source, strcmp(device->platform, OWN_PLATFORM) != 0);
        json_array_append_new(builds, build);
    }
    progress_clear();
    devices_free(&list);
    return builds;
}

static void keep_chosen_kernel(json_t *build)
{
    json_t *kernel = find_kernel(build, settings.kernel);
    if (!kernel)
        fail(STATUS_USAGE, "the program has no kernel '%s'", settings.kernel);
    json_object_set_new(build, "kernels", json_pack("[O]", kernel));
}

static void write_code(const json_t *build)
{
    char *code = allocate(1, 1);
    size_t i;
    json_t *kernel;
    json_array_foreach (json_object_get(build, "kernels"), i, kernel)
        string_append(&code, "%s", member_text(kernel, "code"));
    if (settings.output)
        save_file(settings.output, code, strlen(code));
    else if (!shared_options.json)
        fputs(code, stdout);
    free(code);
}

static void print_build(const json_t *build)
{
    const json_t *device = json_object_get(build, "device"), *kernels = json_object_get(build, "kernels");
    char *where = device ? string_format("device %lld: %s, %s", member_integer(device, "index"),
                                         member_text(device, "platform"), member_text(device, "name"))
                         : string_format("Clarion, %s", member_text(build, "target"));
    fflush(stdout);
    /* Some drivers narrate every successful build. */
    const char *log = member_text(build, "log");
    if (!has_built(build) || strcasestr(log, "warning"))
        print_diagnostics(log);
    print_diagnostics(member_text(build, "details"));
    if (!has_built(build) && device)
        warn("%s: %s", where, member_text(build, "reason"));
    if (has_built(build) && wants_report()) {
        size_t count = json_array_size(kernels);
        printf("Built %zu kernel%s for %s\n", count, plural(count), where);
        for (size_t i = 0; i < count; i++) {
            putchar('\n');
            print_kernel_report(json_array_get(kernels, i));
        }
    }
    free(where);
}

static int report_builds(json_t *builds)
{
    int status = STATUS_OK;
    size_t i;
    json_t *build;
    json_array_foreach (builds, i, build) {
        if (!has_built(build))
            status = STATUS_FAULT;
        if (has_built(build) && settings.kernel)
            keep_chosen_kernel(build);
        if (!shared_options.json) {
            fputs(i && wants_report() ? "\n" : "", stdout);
            print_build(build);
        }
        if (has_built(build) && settings.emit && !emits_spirv())
            write_code(build);
    }
    json_t *report = report_new("build", REPORT_VERSION);
    json_object_set_new(report, "builds", builds);
    if (shared_options.json)
        report_print(report);
    json_decref(report);
    return status;
}

static int build(int count, char **paths)
{
    (void)count;
    char *targets = compiler_targets();
    check_settings(paths, targets);
    char *text = source_join(paths), *options = gather_options(paths);
    struct source source = {.text = text, .size = strlen(text), .options = options};
    int status = report_builds(targets && !shared_options.device ? build_with_own_compiler(&source)
                                                                 : build_on_devices(&source, targets));
    free(options);
    free(text);
    free(targets);
    return status;
}

static const struct option options[] = {
    {"output", 'o', "FILE", "write a binary for clCreateProgramWithBinary, or the code of --emit",
     .text = &settings.output},
    {NULL, 'D', "NAME[=VALUE]", "define a macro", .list = &settings.definitions},
    {NULL, 'I', "FOLDER", "look for headers there too", .list = &settings.include_folders},
    {"options", 0, "TEXT", "more options for clBuildProgram, such as '-cl-std=CL3.0 -Werror'",
     .list = &settings.options},
    OPTION_DEVICE,
    {"target", 0, "LEVEL", "compile for sse2, sse4, avx2, avx512, neon, sm_70 to sm_90, or vulkan",
     .text = &settings.target},
    {"emit", 0, "ir|asm|ptx|spirv", "print the code in place of the report", .text = &settings.emit},
    {"kernel", 'k', "NAME", "show only this kernel", .text = &settings.kernel},
    {"quiet", 'q', NULL, "print only errors and warnings", .flag = &settings.quiet},
    OPTION_JSON,
    OPTION_TIMEOUT,
    {0},
};

static const struct example examples[] = {
    {"clarion build blur.cl", "errors, or else how each line uses memory"},
    {"clarion build --device gpu -D RADIUS=3 -o blur.bin common.cl blur.cl", "a binary from the GPU's own driver"},
    {"clarion build --target avx2 --emit asm --kernel blur blur.cl", "what Clarion makes of one kernel"},
    {0},
};

const struct command build_command = {
    .name = "build",
    .summary = "compile kernels, and report how each line uses memory",
    .operands = "FILE.cl...",
    .description = "Builds the files as one program: with Clarion's compiler, or with a device's own driver if "
                   "--device names one. Reports each kernel's resources and, by source line, whether neighbouring "
                   "work-items' accesses are contiguous, uniform, strided or scattered, and where they branch apart.",
    .options = options,
    .examples = examples,
    .run = build,
};
