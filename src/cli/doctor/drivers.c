/* Why a driver gives no device. */
#include "cli/doctor/doctor.h"

#include "os/path.h"

#include <stdlib.h>
#include <string.h>

static void report_no_devices(struct doctor *doctor, const struct driver *driver, const json_t *problem)
{
    bool is_empty = has_status(problem, "empty");
    finding(doctor, is_empty ? LEVEL_WARNING : LEVEL_FAULT, is_empty ? "no-device" : "driver-refuses", "%s: %s.",
            driver_label(driver), member_text(problem, "reason"));
    detail(doctor, "A program that tries only the first platform may stop at this one.");
    fix_by_enabling(doctor, driver);
    fix_by_removing(doctor, driver);
}

static void diagnose(struct doctor *doctor, const struct driver *driver, const json_t *problem)
{
    const char *status = member_text(problem, "status"), *reason = member_text(problem, "reason");
    const char *vendors = getenv("OCL_ICD_VENDORS");
    /* check_environment has reported a variable that names nothing. */
    if (vendors && strcmp(vendors, driver_label(driver)) == 0 && basename(vendors) != vendors &&
        !os_path_exists(vendors))
        return;
    if (diagnose_loading(doctor, driver, reason))
        return;
    if (strcmp(status, "empty") == 0 || strstr(reason, "clGetDeviceIDs")) {
        report_no_devices(doctor, driver, problem);
        return;
    }
    bool is_fatal = string_has_word("crashed hung", status);
    finding(doctor, LEVEL_FAULT, is_fatal ? format(doctor, "driver-%s", status) : "driver-unusable",
            "The driver of %s %s.%s", driver_label(driver), reason,
            is_fatal ? " So will any OpenCL program, whichever device it wants." : "");
    detail(doctor, member_text(problem, "details"));
    fix(doctor, "update or reinstall the driver");
    fix_by_removing(doctor, driver);
}

static size_t count_devices(const struct doctor *doctor, const struct driver *driver)
{
    size_t count = 0;
    for (size_t i = 0; i < doctor->list.count; i++)
        count += doctor->list.devices[i].driver == driver;
    return count;
}

static void report_nothing_installed(struct doctor *doctor, bool is_any_named)
{
    if (is_any_named)
        finding(doctor, LEVEL_FAULT, "no-usable-driver", "No installed driver has a device, so programs find none.");
    else
        report_no_driver_named(doctor);
    fix_by_adding_a_driver(doctor);
}

void check_drivers(struct doctor *doctor)
{
    size_t named = 0, visible = 0;
    for (size_t i = 0; i < doctor->list.drivers.count; i++) {
        const struct driver *driver = &doctor->list.drivers.drivers[i];
        size_t devices = count_devices(doctor, driver), j;
        named += !driver->implicit;
        visible += driver->implicit && driver->library ? 0 : devices;
        if (devices && !driver->implicit) {
            finding(doctor, LEVEL_OK, "driver", "%s gives %zu device%s", driver_label(driver), devices,
                    plural(devices));
            check_working_driver(doctor, driver);
        }
        json_t *problem;
        json_array_foreach (doctor->list.problems, j, problem) {
            if (strcmp(member_text(problem, "driver"), keep(doctor, string_printable(driver_label(driver)))) == 0)
                diagnose(doctor, driver, problem);
        }
    }
    if (!visible && !devices_broken(&doctor->list))
        report_nothing_installed(doctor, named);
}
