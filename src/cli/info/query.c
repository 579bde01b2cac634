#include "cli/info/query.h"

#include "cli/opencl/child.h"
#include "cli/opencl/errors.h"

#include <stdlib.h>
#include <string.h>

enum { QUERY_SECONDS = 15 };

struct listing {
    const struct device *device;
    const struct property *table, *next;
};

static void carry_listing(struct parcel *parcel, void *value)
{
    struct listing *listing = value;
    carry_device(parcel, (void *)&listing->device);
    carry_static(parcel, (void *)&listing->table);
    carry_static(parcel, (void *)&listing->next);
}

/* The device is NULL when the platform is the subject. */
struct subject {
    cl_platform_id platform;
    cl_device_id device;
    int version;
    char *extensions;
};

static bool is_allowed(const struct subject *subject, const struct property *property)
{
    bool by_version = property->since ? subject->version >= property->since : !property->extension;
    if (!by_version && !(property->extension && string_has_word(subject->extensions, property->extension)))
        return false;
    if (property->gpu_only && !(device_number(subject->device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU))
        return false;
    return !property->needs || device_number(subject->device, property->needs);
}

static json_t *ask(const struct subject *subject, const struct property *property)
{
    size_t size;
    cl_int error;
    void *bytes = query_bytes(subject->platform, subject->device, property->query, &size, &error);
    json_t *value = error ? NULL : property_decode(property, bytes, size);
    free(bytes);
    if (value)
        return value;
    return json_pack("{s:o}", "error",
                     error ? json_format("refused with %s (%d)", error_name(error), error)
                           : json_format("answered with only %zu byte%s", size, plural(size)));
}

/* Sends true once the device is open, then each property's value, or null if it may not be asked for. */
static void ask_remaining(void *context)
{
    const struct listing *listing = context;
    struct subject subject = {0};
    cl_device_id device = device_open(listing->device, &subject.platform);
    subject.device = listing->table == device_properties ? device : NULL;
    char *version =
        subject.device ? device_text(device, CL_DEVICE_VERSION) : platform_text(subject.platform, CL_PLATFORM_VERSION);
    subject.version = parse_version(version);
    subject.extensions = subject.device ? device_text(device, CL_DEVICE_EXTENSIONS)
                                        : platform_text(subject.platform, CL_PLATFORM_EXTENSIONS);
    child_send(json_true());
    for (const struct property *property = listing->next; property->name; property++)
        child_send(is_allowed(&subject, property) ? ask(&subject, property) : json_null());
    free(subject.extensions);
    free(version);
}

json_t *query_properties(const struct device *device, const struct property *table)
{
    json_t *values = json_object();
    struct listing listing = {device, table, table};
    for (bool go_on = true; go_on && listing.next->name;) {
        json_t *result = child_run(
            &(struct child){.work = ask_remaining, .context = CARGO(listing, carry_listing), .seconds = QUERY_SECONDS});
        json_t *records = json_object_get(result, "records"), *failure = json_object_get(result, "failure");
        for (size_t i = 1; i < json_array_size(records); i++, listing.next++)
            if (!json_is_null(json_array_get(records, i)))
                json_object_set(values, listing.next->name, json_array_get(records, i));
        /* A query that kills the driver costs only its own answer. */
        if (failure && listing.next->name) {
            json_t *reason = json_format("the driver %s", member_text(failure, "reason"));
            json_object_set_new(values, listing.next++->name, json_pack("{s:o}", "error", reason));
        }
        go_on = json_array_size(records);
        json_decref(result);
    }
    return values;
}
