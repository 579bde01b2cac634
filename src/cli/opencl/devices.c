#include "cli/opencl/devices.h"

#include "cli/opencl/child.h"
#include "cli/opencl/errors.h"
#include "cli/support/options.h"
#include "cli/support/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { LISTING_SECONDS = 15 };

static const char *type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    if (type & CL_DEVICE_TYPE_CPU)
        return "cpu";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "custom";
}

static cl_int list_devices(cl_platform_id platform, cl_device_id devices[MAX_DEVICES], cl_uint *count)
{
    cl_int error = cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, count);
    *count = error ? 0 : (cl_uint)min_size(*count, MAX_DEVICES);
    return error || *count ? error : CL_DEVICE_NOT_FOUND;
}

static json_t *summarise(cl_device_id device, const char *platform)
{
    json_t *summary = json_object();
    json_object_set_new(summary, "name", json_take_text(device_text(device, CL_DEVICE_NAME)));
    json_object_set_new(summary, "type", json_string(type_name(device_number(device, CL_DEVICE_TYPE))));
    json_object_set_new(summary, "platform", json_string(platform));
    json_object_set_new(summary, "vendor", json_take_text(device_text(device, CL_DEVICE_VENDOR)));
    json_object_set_new(summary, "version", json_take_text(device_text(device, CL_DEVICE_VERSION)));
    json_object_set_new(summary, "driver_version", json_take_text(device_text(device, CL_DRIVER_VERSION)));
    json_object_set_new(summary, "profile", json_take_text(device_text(device, CL_DEVICE_PROFILE)));
    json_object_set_new(summary, "compute_units",
                        json_integer((json_int_t)device_number(device, CL_DEVICE_MAX_COMPUTE_UNITS)));
    json_object_set_new(summary, "memory_bytes",
                        json_integer((json_int_t)device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE)));
    return summary;
}

/* Sends {"name", "error", "devices"} for each platform. */
static void list_platforms(void *library)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = api_load(*(char **)library, platforms);
    for (cl_uint i = 0; i < platform_count; i++) {
        api_bind(platforms[i]);
        char *name = platform_text(platforms[i], CL_PLATFORM_NAME);
        cl_device_id devices[MAX_DEVICES];
        cl_uint count = 0;
        cl_int error = list_devices(platforms[i], devices, &count);
        json_t *summaries = json_array();
        for (cl_uint j = 0; j < count; j++)
            json_array_append_new(summaries, summarise(devices[j], name));
        child_send(json_pack("{s:o, s:i, s:o}", "name", json_take_text(name), "error", error, "devices", summaries));
    }
}

void carry_device(struct parcel *parcel, void *value)
{
    static struct driver delivered_driver;
    static struct device delivered = {.driver = &delivered_driver};
    struct device **device = (struct device **)value;
    if (parcel->is_delivered)
        *device = &delivered;
    carry_text(parcel, (void *)&(*device)->driver->library);
    CARRY(parcel, (*device)->platform_position);
    CARRY(parcel, (*device)->position);
}

cl_device_id device_open(const struct device *device, cl_platform_id *platform)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    if (api_load(device->driver->library, platforms) <= device->platform_position)
        child_fail("the driver no longer lists this platform");
    *platform = platforms[device->platform_position];
    api_bind(*platform);
    child_check(list_devices(*platform, devices, &count), "clGetDeviceIDs");
    if (count <= device->position)
        child_fail("the driver no longer lists this device");
    return devices[device->position];
}

static json_t *library_of(const struct driver *driver)
{
    return json_text(driver->library ? driver->library : driver_label(driver));
}

/* Takes the failure's reference. */
static void add_problem(struct device_list *list, const struct driver *driver, json_t *failure)
{
    json_t *problem = json_pack("{s:o, s:o}", "driver", json_text(driver_label(driver)), "library", library_of(driver));
    json_object_update_new(problem, failure);
    json_array_append_new(list->problems, problem);
}

static json_t *refusal(const char *platform, cl_int error)
{
    json_t *reason = json_format("platform '%s' %s: clGetDeviceIDs returned %s (%d)", platform,
                                 error == CL_DEVICE_NOT_FOUND ? "has no device" : "refuses to list its devices",
                                 error_name(error), error);
    return json_pack("{s:s, s:o}", "status", error == CL_DEVICE_NOT_FOUND ? "empty" : "error", "reason", reason);
}

static void add_platform(struct device_list *list, const struct driver *driver, size_t position, json_t *platform)
{
    cl_int error = (cl_int)member_integer(platform, "error");
    if (error)
        add_problem(list, driver, refusal(member_text(platform, "name"), error));
    size_t i;
    json_t *found;
    json_array_foreach (json_object_get(platform, "devices"), i, found) {
        struct device device = {.driver = driver, .platform_position = (cl_uint)position, .position = (cl_uint)i};
        device.summary = json_pack("{s:I}", "index", (json_int_t)list->count);
        json_object_update(device.summary, found);
        json_object_set_new(device.summary, "library", library_of(driver));
        device.name = member_text(device.summary, "name");
        device.platform = member_text(device.summary, "platform");
        device.label = string_format("%zu: %s, %s", list->count, device.platform, device.name);
        list->devices = reallocate(list->devices, list->count + 1, sizeof device);
        list->devices[list->count++] = device;
    }
}

static void ask_driver(struct device_list *list, struct driver *driver, json_t *seen_platforms)
{
    progress("Asking %s", driver_label(driver));
    json_t *result = child_run(&(struct child){
        .work = list_platforms, .context = CARGO(driver->library, carry_text), .seconds = LISTING_SECONDS});
    progress_clear();
    json_t *platforms = json_object_get(result, "records"), *failure = json_object_get(result, "failure"), *platform;
    size_t i;
    json_array_foreach (platforms, i, platform) {
        if (!driver->implicit || !json_object_get(seen_platforms, member_text(platform, "name")))
            add_platform(list, driver, i, platform);
    }
    json_array_foreach (platforms, i, platform)
        json_object_set(seen_platforms, member_text(platform, "name"), platform);
    if (failure)
        add_problem(list, driver, json_incref(failure));
    else if (!json_array_size(platforms) && !driver->implicit)
        add_problem(list, driver, json_pack("{s:s, s:s}", "status", "empty", "reason", "has no platform"));
    json_decref(result);
}

struct device_list devices_find(struct driver_list drivers)
{
    struct device_list list = {.drivers = drivers, .problems = json_array()};
    json_t *seen_platforms = json_object();
    for (size_t i = 0; i < drivers.count; i++)
        ask_driver(&list, &drivers.drivers[i], seen_platforms);
    json_decref(seen_platforms);
    return list;
}

/* What a term of the selector can mean, in the order of trial. A platform comes before a device's name because, on an
 * Intel processor, every CPU driver's device has "Intel" in its name. */
enum meaning { MEANS_INDEX, MEANS_TYPE, MEANS_PLATFORM, MEANS_NAME };

static bool matches(const struct device *device, const char *term, enum meaning meaning)
{
    switch (meaning) {
    case MEANS_INDEX: return member_integer(device->summary, "index") == strtoll(term, NULL, 10);
    case MEANS_TYPE: return !strcasecmp(term, "all") || !strcasecmp(term, member_text(device->summary, "type"));
    /* The library's file name makes "pocl" select the platform "Portable Computing Language". */
    case MEANS_PLATFORM:
        return strcasestr(device->platform, term) ||
               strcasestr(basename(member_text(device->summary, "library")), term);
    default: return strcasestr(device->name, term);
    }
}

static void mark_matches(const struct device_list *list, const char *term, bool *chosen)
{
    /* A longer number is a model, such as 4090. */
    bool is_index = strspn(term, "0123456789") == strlen(term) && strlen(term) <= 2;
    bool is_type = !strcasecmp(term, "cpu") || !strcasecmp(term, "gpu");
    enum meaning last = is_type ? MEANS_TYPE : MEANS_NAME;
    for (enum meaning meaning = is_index ? MEANS_INDEX : MEANS_TYPE; meaning <= (is_index ? MEANS_INDEX : last);
         meaning++) {
        bool found = false;
        for (size_t i = 0; i < list->count; i++)
            if (matches(&list->devices[i], term, meaning))
                found = chosen[i] = true;
        if (found)
            return;
    }
    fail(STATUS_NO_DEVICE, "no device matches '%s'; `clarion info` lists them", term);
}

static void device_free(struct device *device)
{
    json_decref(device->summary);
    free(device->label);
}

void devices_select(struct device_list *list, const char *selector)
{
    bool *chosen = allocate(list->count, sizeof *chosen);
    char *terms = string_format("%s", selector);
    for (char *rest = terms, *term; (term = strsep(&rest, ","));) {
        if (!*string_trim(term))
            fail(STATUS_USAGE, "--device needs an index, a type or part of a name, not '%s'", selector);
        mark_matches(list, term, chosen);
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (chosen[i])
            list->devices[kept++] = list->devices[i];
        else
            device_free(&list->devices[i]);
    }
    list->count = kept;
    free(terms);
    free(chosen);
}

static bool is_broken(const json_t *problem)
{
    return !has_status(problem, "empty");
}

bool devices_broken(const struct device_list *list)
{
    for (size_t i = 0; i < json_array_size(list->problems); i++)
        if (is_broken(json_array_get(list->problems, i)))
            return true;
    return false;
}

void devices_warn(const struct device_list *list)
{
    size_t i;
    json_t *problem;
    json_array_foreach (list->problems, i, problem) {
        if (is_broken(problem))
            warn("%s: %s", member_text(problem, "driver"), member_text(problem, "reason"));
    }
}

struct device_list devices_choose(void)
{
    struct device_list list = devices_find(drivers_find(os_vendors_folder));
    devices_warn(&list);
    if (!list.count)
        fail(STATUS_NO_DEVICE, "there is no OpenCL device; `clarion doctor` says why");
    if (shared_options.device)
        devices_select(&list, shared_options.device);
    return list;
}

void devices_free(struct device_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        device_free(&list->devices[i]);
    free(list->devices);
    json_decref(list->problems);
    drivers_free(&list->drivers);
}
