/* clarion doctor: why is there no device? */
#include "cli/doctor/doctor.h"

#include "cli/build/analysis.h"
#include "cli/commands.h"
#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "cli/verify/probe.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1 };

static const char *chosen_root;

/* Returns whether Clarion's devices are worth trying. */
static bool check_own_install(struct doctor *doctor)
{
    if (!keep(doctor, compiler_targets()))
        return true;
    const char *driver = keep(doctor, own_path(OWN_DRIVER));
    const char *missing = keep(doctor, compiler_missing_parts());
    if (!os_path_allows(driver, OS_MAY_READ)) {
        finding(doctor, LEVEL_FAULT, "own-driver", "Clarion's own driver is missing: there is no %s.", driver);
        fix(doctor, "install or build Clarion again");
    }
    if (*missing) {
        finding(doctor, LEVEL_FAULT, "own-compiler", "Clarion cannot compile kernels.");
        detail(doctor, missing);
        fix(doctor, "install what is named above; Clarion's own files come with its package or build");
    }
    return !*missing;
}

static void check_cache(struct doctor *doctor)
{
    json_t *cache = examine_cache();
    const char *folder = member_text(cache, "folder");
    if (has_status(cache, "usable")) {
        finding(doctor, LEVEL_OK, "cache", "Clarion keeps compiled kernels in %s", folder);
    } else if (has_status(cache, "off")) {
        finding(doctor, LEVEL_WARNING, "cache",
                "CLARION_CACHE turns Clarion's cache off, so every run compiles again.");
        fix_by_unsetting(doctor, "CLARION_CACHE");
    } else if (cache) {
        finding(doctor, LEVEL_WARNING, "cache",
                "Clarion cannot keep compiled kernels%s%s: %s. Every run compiles again.", *folder ? " in " : "",
                folder, member_text(cache, "reason"));
        fix(doctor, "set CLARION_CACHE_DIR to a folder that only this user can write");
    }
    json_decref(cache);
}

static void try_device(struct doctor *doctor, const struct device *device)
{
    progress("Running a kernel on %s", device->label);
    json_t *result = session_run_one(device, (struct steps){.run = run_simplest_kernel, .seconds = PROBE_SECONDS});
    const char *status = member_text(result, "status"), *reason = member_text(result, "reason");
    bool is_uninstalled = device->driver->implicit && device->driver->library;
    if (strcmp(status, "passed") == 0) {
        finding(doctor, LEVEL_OK, "kernel", "A kernel runs on device %s%s", device->label,
                is_uninstalled ? " (for programs: clarion run -- PROGRAM)" : "");
    } else if (strcmp(status, "skipped") == 0) {
        finding(doctor, LEVEL_WARNING, "kernel", "No kernel was tried on device %s: %s.", device->label, reason);
        if (strcmp(reason, NO_COMPILER) == 0) {
            detail(doctor, NEEDS_IMAGE ".");
            fix(doctor, "check the source first, in seconds: clarion build --device %lld FILE.cl",
                member_integer(device->summary, "index"));
        }
    } else {
        finding(doctor, LEVEL_FAULT, "kernel", "A simple kernel fails on device %s: %s%s.", device->label,
                strcmp(status, "error") == 0 ? "" : "the driver ", reason);
        detail(doctor, member_text(result, "details"));
        fix(doctor, "update or reinstall the driver; `clarion verify --device %lld` saves reproducers for its vendor",
            member_integer(device->summary, "index"));
    }
    json_decref(result);
}

static size_t count_level(const json_t *findings, const char *level)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(findings); i++)
        count += strcmp(member_text(json_array_get(findings, i), "level"), level) == 0;
    return count;
}

static int conclude(json_t *findings)
{
    size_t faults = count_level(findings, "fault"), warnings = count_level(findings, "warning");
    json_t *report = report_new("doctor", REPORT_VERSION);
    json_object_update_new(
        report, json_pack("{s:i, s:i, s:o}", "faults", (int)faults, "warnings", (int)warnings, "findings", findings));
    progress_clear();
    if (shared_options.json)
        report_print(report);
    else
        printf("\n%zu fault%s, %zu warning%s\n", faults, plural(faults), warnings, plural(warnings));
    json_decref(report);
    return faults ? STATUS_FAULT : STATUS_OK;
}

static int examine_system(int count, char **operands)
{
    (void)count, (void)operands;
    struct doctor doctor = {.root = "", .findings = json_array()};
    if (chosen_root && !os_vendors_folder)
        fail(STATUS_USAGE, "--root is for Linux: this system keeps its drivers in the registry");
    if (chosen_root) {
        const char *root = keep(&doctor, os_real_path(chosen_root));
        if (!root || !os_path_exists(format(&doctor, "%s/.", root)))
            fail(STATUS_USAGE, "--root needs a folder, and %s is none", chosen_root);
        doctor.root = strcmp(root, "/") == 0 ? "" : root;
    }
    check_loader(&doctor);
    check_environment(&doctor);
    doctor.list = devices_find(find_drivers(&doctor));
    check_drivers(&doctor);
    check_unregistered_drivers(&doctor);
    check_loader_view(&doctor);
    check_cuda(&doctor);
    check_vulkan(&doctor);
    check_hardware(&doctor);
    bool can_compile = check_own_install(&doctor);
    check_cache(&doctor);
    if (shared_options.device)
        devices_select(&doctor.list, shared_options.device);
    for (const struct device *device = doctor.list.devices; device < doctor.list.devices + doctor.list.count; device++)
        if (can_compile || strcmp(device->platform, OWN_PLATFORM) != 0)
            try_device(&doctor, device);

    devices_free(&doctor.list);
    for (size_t i = 0; i < doctor.memory_count; i++)
        free(doctor.memory[i]);
    free(doctor.memory);
    return conclude(doctor.findings);
}

static const struct option options[] = {
    OPTION_DEVICE,
    {"root", 0, "FOLDER", "examine the system whose files are in this folder; its drivers are loaded, so trust it",
     .text = &chosen_root},
    OPTION_JSON,
    OPTION_TIMEOUT,
    {0},
};

static const struct example examples[] = {
    {"clarion doctor", "why does my program find no device?"},
    {"clarion doctor --json > doctor.json", "the same, to attach to a bug report"},
    {0},
};

const struct command doctor_command = {
    .name = "doctor",
    .summary = "find what is wrong with this system's OpenCL, and how to fix it",
    .description = "Examines the loader, the drivers, the GPUs and the environment, and then runs a kernel on each "
                   "device. It prints a fix for each fault, and changes nothing.",
    .options = options,
    .examples = examples,
    .run = examine_system,
};
