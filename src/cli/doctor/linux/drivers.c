/* The .icd files, and the libraries that they name. */
#include "cli/doctor/linux/system.h"

#include "cli/opencl/child.h"
#include "cli/support/files.h"
#include "os/library.h"
#include "os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define CXX_RUNTIME "libstdc++.so.6"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { LOAD_SECONDS = 15 };

/* Under another root, the libraries that its .icd files name are there too. */
struct driver_list find_drivers(struct doctor *doctor)
{
    struct driver_list list = drivers_find(vendors_folder(doctor));
    for (struct driver *driver = list.drivers; *doctor->root && driver < list.drivers + list.count; driver++) {
        if (!driver->icd_file || !*driver->library)
            continue;
        const char *path = driver->library[0] == '/' ? format(doctor, "%s%s", doctor->root, driver->library)
                                                     : find_library(doctor, driver->library, false);
        path = path ? path : find_library(doctor, driver->library, true);
        char *library =
            path ? string_format("%s", path) : string_format("%s/usr/lib/%s", doctor->root, driver->library);
        free(driver->library);
        driver->library = library;
    }
    return list;
}

void fix_by_removing(struct doctor *doctor, const struct driver *driver)
{
    if (driver->icd_file)
        fix(doctor, "%srm %s", as_root(), shell_word(doctor, driver->icd_file));
}

/* Each of these diagnoses returns whether it found the cause. */
static bool diagnose_icd_file(struct doctor *doctor, const struct driver *driver)
{
    const char *file = driver->icd_file, *text = keep(doctor, read_whole_file(file, NULL));
    if (!text) {
        int error = errno;
        finding(doctor, LEVEL_FAULT, "icd-unreadable", "%s cannot be read: %s.", file, strerror(error));
        if (error == EACCES)
            fix(doctor, "%schmod a+r %s", as_root(), shell_word(doctor, file));
        else
            fix_by_removing(doctor, driver);
        return true;
    }
    bool has_mark = string_starts_with(text, BYTE_ORDER_MARK);
    char *name = string_trim(keep(doctor, string_format("%s", text + (has_mark ? strlen(BYTE_ORDER_MARK) : 0))));
    name[strcspn(name, "\r\n")] = '\0';
    if (!*string_trim(name) || string_starts_with(text, "\xff\xfe")) {
        finding(doctor, LEVEL_FAULT, "icd-empty", "%s is %s; it should name the driver's library.", file,
                *name ? "in UTF-16" : "empty");
        fix(doctor, "reinstall the driver");
        fix_by_removing(doctor, driver);
        return true;
    }
    if (strcmp(text, name) == 0 || strcmp(text, format(doctor, "%s\n", name)) == 0)
        return false;
    const char *extra = has_mark ? "a byte order mark" : "extra spaces or lines";
    finding(doctor, LEVEL_FAULT, "icd-malformed", "%s has %s, which the loader takes as part of the library's name.",
            file, strchr(text, '\r') ? "a Windows line ending (CRLF)" : extra);
    fix(doctor, "%s", register_command(doctor, name, file));
    return true;
}

static bool diagnose_library_file(struct doctor *doctor, const struct driver *driver, const char *reason)
{
    const char *library = driver->library, *label = driver_label(driver), *path = library;
    if (!strchr(library, '/')) {
        /* The dynamic linker knows better than any search whether it found the file. */
        if (!strstr(reason, format(doctor, "%s: cannot open", library)) && !strstr(reason, "wrong ELF class"))
            return false;
        path = find_library(doctor, library, true);
    }
    if (!path || !os_path_exists(path)) {
        const char *found = find_misplaced_library(doctor, basename(library));
        finding(doctor, LEVEL_FAULT, "library-missing", "%s names %s, which is not there.", label, library);
        if (found && driver->icd_file)
            fix(doctor, "%s", register_command(doctor, found + strlen(doctor->root), driver->icd_file));
        else
            fix(doctor, "reinstall the driver");
        fix_by_removing(doctor, driver);
        return true;
    }
    const char *architecture = os_path_allows(path, OS_MAY_READ) ? os_foreign_architecture(path) : NULL;
    if (!architecture)
        return false;
    finding(doctor, LEVEL_FAULT, *architecture ? "library-architecture" : "library-damaged",
            "%s names %s, which is %s%s.", label, path, *architecture ? "for " : "not a shared library", architecture);
    fix(doctor, "install the driver's build for this architecture");
    fix_by_removing(doctor, driver);
    return true;
}

/* The text between two markers, or NULL. */
static const char *between(struct doctor *doctor, const char *text, const char *before, const char *after)
{
    const char *start = strstr(text, before), *end = start ? strstr(start += strlen(before), after) : NULL;
    return end ? format(doctor, "%.*s", (int)(end - start), start) : NULL;
}

/* By the dynamic linker's message, which the command never has translated. */
static bool diagnose_dependencies(struct doctor *doctor, const struct driver *driver, const char *reason)
{
    const char *label = driver_label(driver);
    const char *missing = between(doctor, reason, "loaded: ", ": cannot open shared object file: No such");
    const char *version = between(doctor, reason, "version `", "' not found");
    if (missing) {
        const char *found = find_misplaced_library(doctor, missing);
        const char *beside =
            format(doctor, "%.*s%s", (int)(basename(driver->library) - driver->library), driver->library, missing);
        found = strchr(beside, '/') && os_path_exists(beside) ? beside : found;
        finding(doctor, LEVEL_FAULT, "dependency-missing", "The driver of %s needs %s, which is not found.", label,
                missing);
        if (found)
            fix(doctor, "export LD_LIBRARY_PATH=%s",
                shell_word(doctor, format(doctor, "%.*s", (int)(basename(found) - found - 1), found)));
        else
            fix(doctor, "install the package that provides %s", missing);
    } else if (version) {
        const char *old = between(doctor, reason, "loaded: ", ": version `");
        finding(doctor, LEVEL_FAULT, "dependency-too-old", "The driver of %s needs %s, and %s is too old to have it.",
                label, version, old ? old : "a library");
        if (old && !string_starts_with(old, "/lib") && !string_starts_with(old, "/usr/lib"))
            fix(doctor, "update that copy, or take its folder out of LD_LIBRARY_PATH so that the system's is used");
        else if (!string_starts_with(version, "GLIBC_"))
            fix(doctor, "set LD_PRELOAD to a newer %s", old ? basename(old) : "one");
        fix(doctor, "install a build of the driver that was made for this release of the system");
    }
    return missing || version;
}

bool diagnose_loading(struct doctor *doctor, const struct driver *driver, const char *reason)
{
    if (driver->icd_file && diagnose_icd_file(doctor, driver))
        return true;
    return driver->library && string_starts_with(reason, "cannot be loaded") &&
           (diagnose_library_file(doctor, driver, reason) || diagnose_dependencies(doctor, driver, reason));
}

static bool has_writable_cache(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    return (cache && *cache) || !home || os_path_allows(home, OS_MAY_WRITE | OS_MAY_RUN);
}

void fix_by_enabling(struct doctor *doctor, const struct driver *driver)
{
    if (driver->library && strstr(driver->library, "Rusticl") && !getenv("RUSTICL_ENABLE"))
        fix(doctor, "set RUSTICL_ENABLE to the GPU's Mesa driver, such as radeonsi, iris or panfrost");
    else if (!has_writable_cache())
        fix(doctor, "set XDG_CACHE_HOME to a folder that can be written, since HOME cannot be");
    else
        fix(doctor, "see that its hardware is present, and that its kernel module is loaded and of the same version");
}

static void load_after_cxx_runtime(void *library)
{
    const char *reason;
    if (os_library_open(CXX_RUNTIME, OS_LIBRARY_LAZY | OS_LIBRARY_GLOBAL, NULL) &&
        !os_library_open(*(char **)library, OS_LIBRARY_LAZY, &reason))
        child_fail_with_details("fails", reason);
}

static void send_own_cxx_runtime(void *library)
{
    void *runtime =
        os_library_open(*(char **)library, OS_LIBRARY_LAZY, NULL) ? os_library_if_loaded(CXX_RUNTIME) : NULL;
    char *path = runtime ? os_real_path(os_library_path(runtime)) : NULL;
    if (path)
        child_send(json_take_text(path));
}

/* A driver that brings a newer libstdc++ works here, in C, but not where the system's has been loaded first. */
void check_working_driver(struct doctor *doctor, const struct driver *driver)
{
    struct child request = {
        .work = load_after_cxx_runtime, .context = CARGO(driver->library, carry_text), .seconds = LOAD_SECONDS};
    json_t *result = child_run(&request);
    const char *message = member_text(json_object_get(result, "failure"), "details");
    const char *version = between(doctor, message, "version `", "' not found");
    json_decref(result);
    if (!version)
        return;
    finding(doctor, LEVEL_WARNING, "dependency-too-old",
            "C++ programs do not see the driver of %s: it needs %s, and the system's " CXX_RUNTIME " is too old.",
            driver_label(driver), version);
    request.work = send_own_cxx_runtime;
    result = child_run(&request);
    const char *newer = json_string_value(json_array_get(json_object_get(result, "records"), 0));
    fix(doctor, "LD_PRELOAD=%s PROGRAM", newer ? shell_word(doctor, newer) : "A_NEWER_" CXX_RUNTIME);
    json_decref(result);
}

void report_no_driver_named(struct doctor *doctor)
{
    finding(doctor, LEVEL_FAULT, "no-icd-files", "No .icd file names a driver, so programs get error -1001.");
}

void fix_by_adding_a_driver(struct doctor *doctor)
{
    const char *own = keep(doctor, own_path(OWN_DRIVER));
    if (os_path_exists(own)) {
        fix(doctor, "clarion run -- PROGRAM");
        fix(doctor, "%s", register_command(doctor, own, format(doctor, "%s/clarion.icd", vendors_folder(doctor))));
    }
    fix(doctor, "%s", install_command(doctor, PACKAGE_POCL));
}
