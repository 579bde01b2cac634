/* What programs see through the loader. */
#include "cli/doctor/doctor.h"

#include "cli/opencl/child.h"
#include "os/command.h"
#include "os/library.h"

#include <stdlib.h>
#include <string.h>

enum { LOADER_SECONDS = 20 };

struct setting {
    const char *name, *value;
};

static void carry_setting(struct parcel *parcel, void *value)
{
    struct setting *setting = value;
    carry_text(parcel, (void *)&setting->name);
    carry_text(parcel, (void *)&setting->value);
}

/* Sends the name of each platform. The setting may be null. */
static void list_as_a_program(void *context)
{
    const struct setting *setting = context;
    if (setting)
        os_set_variable(setting->name, setting->value);
    void *library = os_open_loader();
    __typeof__(clGetPlatformIDs) *list = library ? os_library_symbol(library, "clGetPlatformIDs") : NULL;
    if (!list)
        child_fail("there is no loader");
    cl.GetPlatformInfo = os_library_symbol(library, "clGetPlatformInfo");
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint count = 0;
    if (list(MAX_DEVICES, platforms, &count) != CL_SUCCESS)
        return;
    for (size_t i = 0; i < min_size(count, MAX_DEVICES); i++)
        child_send(json_take_text(platform_text(platforms[i], CL_PLATFORM_NAME)));
}

static bool is_listed(const json_t *names, const char *platform)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(json_string_value(json_array_get(names, i)), platform) == 0)
            return true;
    return false;
}

bool loader_shows(const char *platform, const char *variable, const char *value)
{
    struct setting setting = {variable, value};
    json_t *result = child_run(&(struct child){
        .work = list_as_a_program, .context = CARGO(setting, carry_setting), .seconds = LOADER_SECONDS});
    bool shows = is_listed(json_object_get(result, "records"), platform);
    json_decref(result);
    return shows;
}

static void report_hidden(struct doctor *doctor, const struct device *device)
{
    finding(doctor, LEVEL_FAULT, "hidden-by-loader", "The platform '%s' works, but %s does not show it.",
            device->platform, os_loader_name);
    fix_by_showing(doctor, device);
}

/* Each driver has been tried alone. Together, in one process, they can still clash or be turned away by the loader. */
void check_loader_view(struct doctor *doctor)
{
    if (*doctor->root || devices_broken(&doctor->list))
        return;
    json_t *result = child_run(&(struct child){.work = list_as_a_program, .seconds = LOADER_SECONDS});
    json_t *failure = json_object_get(result, "failure");
    if (failure && !has_status(failure, "error")) {
        finding(doctor, LEVEL_FAULT, "drivers-clash", "Each driver works alone, but a program that loads them all %s.",
                member_text(failure, "reason"));
        detail(doctor, member_text(failure, "details"));
        fix(doctor, "%sremove all but the one that you need",
            os_vendors_folder ? "set OCL_ICD_VENDORS to one's .icd file, or " : "");
    }
    for (const struct device *device = doctor->list.devices;
         !failure && device < doctor->list.devices + doctor->list.count; device++)
        if (!device->driver->implicit && !device->position &&
            !is_listed(json_object_get(result, "records"), device->platform))
            report_hidden(doctor, device);
    json_decref(result);
}
