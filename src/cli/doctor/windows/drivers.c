/* The registry's list of drivers, and the libraries that it names. */
#include "cli/doctor/windows/system.h"

#include "cli/opencl/child.h"
#include "cli/support/files.h"
#include "os/library.h"

#include <stdlib.h>
#include <string.h>

#define VENDORS "HKLM\\" OS_VENDORS_KEY

enum { LOAD_SECONDS = 15 };

const char *native_path(struct doctor *doctor, const char *path)
{
    char *native = keep(doctor, string_format("%s", path));
    for (char *slash = native; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return native;
}

/* Clarion's loader finds the driver beside it, so with that on the PATH an empty registry is no fault. */
struct driver_list find_drivers(struct doctor *doctor)
{
    struct driver_list list = drivers_find(NULL);
    const char *loader = keep(doctor, os_find_system_library(os_loader_name));
    bool is_own_loader = loader && os_is_same_file(loader, keep(doctor, own_path("bin/OpenCL.dll")));
    if (is_own_loader && list.drivers[0].implicit && !keep(doctor, os_loader_variable("OCL_ICD_VENDORS")))
        for (size_t i = 0; i < list.count; i++)
            list.drivers[i].implicit = !list.drivers[i].library;
    return list;
}

void fix_by_registering(struct doctor *doctor, const char *library)
{
    fix(doctor, AS_ADMINISTRATOR "reg add " VENDORS " /v %s /t REG_DWORD /d 0 /f /reg:64",
        shell_word(doctor, native_path(doctor, library)));
}

void fix_by_unsetting(struct doctor *doctor, const char *variable)
{
    fix(doctor, "set %s=", variable);
}

struct lookup {
    const char *name;
    bool is_found;
};

static void compare_name(const struct os_value *value, void *data)
{
    struct lookup *lookup = data;
    lookup->is_found |= strcmp(value->name, lookup->name) == 0;
}

void fix_by_removing(struct doctor *doctor, const struct driver *driver)
{
    struct lookup lookup = {driver->library ? driver->library : "", false};
    os_list_values(OS_OF_MACHINE, OS_VENDORS_KEY, compare_name, &lookup);
    if (driver->icd_file)
        fix(doctor, "del %s", shell_word(doctor, native_path(doctor, driver->icd_file)));
    else if (lookup.is_found)
        fix(doctor, AS_ADMINISTRATOR "reg delete " VENDORS " /v %s /f /reg:64", shell_word(doctor, driver->library));
}

void fix_by_enabling(struct doctor *doctor, const struct driver *driver)
{
    (void)driver;
    fix(doctor, "see in Device Manager that its hardware is present and enabled");
}

void fix_by_adding_a_driver(struct doctor *doctor)
{
    const char *own = keep(doctor, own_path(OWN_DRIVER));
    if (os_path_exists(own)) {
        fix(doctor, "clarion run -- PROGRAM");
        fix_by_registering(doctor, own);
    }
    fix(doctor, "install the graphics driver from the GPU's maker");
}

void report_no_driver_named(struct doctor *doctor)
{
    finding(doctor, LEVEL_FAULT, "no-registered-driver", "The registry names no driver, so programs get error -1001.");
}

static void send_missing_library(void *path)
{
    char *name = os_find_missing_library(*(char **)path);
    if (name)
        child_send(json_take_text(name));
}

static bool diagnose_dependencies(struct doctor *doctor, const struct driver *driver, const char *path)
{
    json_t *result = child_run(
        &(struct child){.work = send_missing_library, .context = CARGO(path, carry_text), .seconds = LOAD_SECONDS});
    const char *missing = json_string_value(json_array_get(json_object_get(result, "records"), 0));
    bool is_found = missing;
    if (missing) {
        finding(doctor, LEVEL_FAULT, "dependency-missing", "The driver %s needs %s, which is not found.",
                driver->library, missing);
        if (strcasestr(missing, "vcruntime") || strcasestr(missing, "msvcp"))
            fix(doctor, "install Microsoft's Visual C++ Redistributable for x64");
        else
            fix(doctor, "put %s beside the driver, or its folder on the PATH", missing);
    }
    json_decref(result);
    return is_found;
}

bool diagnose_loading(struct doctor *doctor, const struct driver *driver, const char *reason)
{
    const char *library = driver->library;
    if (!library || !string_starts_with(reason, "cannot be loaded"))
        return false;
    const char *path = basename(library) == library ? keep(doctor, os_find_system_library(library)) : library;
    bool exists = path && os_path_exists(path);
    const char *architecture = exists ? os_foreign_architecture(path) : NULL;
    if (exists && !architecture)
        return diagnose_dependencies(doctor, driver, path);
    if (!exists)
        finding(doctor, LEVEL_FAULT, "library-missing", "The driver %s is not there.", library);
    else if (*architecture)
        finding(doctor, LEVEL_FAULT, "library-architecture",
                "The driver %s is for %s, so 64-bit programs cannot load it.", library, architecture);
    else
        finding(doctor, LEVEL_FAULT, "library-damaged", "The driver %s is not a library.", library);
    fix(doctor, "reinstall the driver");
    fix_by_removing(doctor, driver);
    return true;
}

void check_working_driver(struct doctor *doctor, const struct driver *driver)
{
    (void)doctor, (void)driver;
}

static bool is_loaded_anyway(const struct doctor *doctor, const char *library)
{
    for (const struct driver *driver = doctor->list.drivers.drivers;
         driver < doctor->list.drivers.drivers + doctor->list.drivers.count; driver++)
        if (!driver->implicit && os_is_same_file(driver->library, library))
            return true;
    return false;
}

static void check_machine_value(const struct os_value *value, void *doctor)
{
    if ((value->is_number && !value->number) || is_loaded_anyway(doctor, value->name))
        return;
    if (value->is_number)
        finding(doctor, LEVEL_WARNING, "driver-disabled", "%s is turned off: its value in the registry is %u, not 0.",
                value->name, value->number);
    else
        finding(doctor, LEVEL_FAULT, "registry-malformed",
                "Loaders pass over %s: its value in the registry is no DWORD.", value->name);
    fix_by_registering(doctor, value->name);
}

/* Whether it would work, if only it were in the right key. */
static bool is_misplaced(const struct doctor *doctor, const char *library)
{
    return os_path_exists(library) && !os_foreign_architecture(library) && !is_loaded_anyway(doctor, library);
}

static void check_user_value(const struct os_value *value, void *doctor)
{
    if (!is_misplaced(doctor, value->name))
        return;
    finding(doctor, LEVEL_FAULT, "driver-unregistered",
            "%s is registered under HKEY_CURRENT_USER, which loaders do not read.", value->name);
    fix_by_registering(doctor, value->name);
}

static void check_32_bit_value(const struct os_value *value, void *doctor)
{
    if (!is_misplaced(doctor, value->name))
        return;
    finding(doctor, LEVEL_FAULT, "driver-unregistered",
            "%s is a 64-bit driver, but is registered under WOW6432Node, for 32-bit programs.", value->name);
    fix_by_registering(doctor, value->name);
}

void check_unregistered_drivers(struct doctor *doctor)
{
    const char *choice = keep(doctor, os_loader_variable("OCL_ICD_VENDORS"));
    if (choice) /* The registry does not count then. */
        return;
    os_list_values(OS_OF_MACHINE, OS_VENDORS_KEY, check_machine_value, doctor);
    os_list_values(OS_OF_32_BIT_PROGRAMS, OS_VENDORS_KEY, check_32_bit_value, doctor);
    os_list_values(OS_OF_USER, OS_VENDORS_KEY, check_user_value, doctor);
}

void check_driver_variables(struct doctor *doctor)
{
    const char *choice = getenv("OCL_ICD_VENDORS");
    if (os_loaders_ignore_variables() && (choice || getenv("OCL_ICD_FILENAMES") || getenv("OPENCL_LAYERS"))) {
        finding(doctor, LEVEL_WARNING, "environment",
                "For an administrator, loaders ignore OCL_ICD_FILENAMES, OCL_ICD_VENDORS and OPENCL_LAYERS.");
        fix(doctor, "use an ordinary terminal");
    } else if (choice) {
        bool is_missing = basename(choice) != choice && !os_path_exists(choice);
        finding(doctor, is_missing ? LEVEL_FAULT : LEVEL_WARNING, "environment",
                "OCL_ICD_VENDORS is %s, which %shides the registry's drivers from Clarion's loader.", choice,
                is_missing ? "does not exist, and " : "");
        fix_by_unsetting(doctor, "OCL_ICD_VENDORS");
    }
}
