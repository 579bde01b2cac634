/* clarion info: the devices, and all that they say about themselves. */
#include "cli/commands.h"
#include "cli/info/query.h"
#include "cli/support/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1, VALUE_COLUMN = 48 };

static bool show_all;

static json_t *table_row(const struct device *device)
{
    const json_t *summary = device->summary;
    int version = parse_version(member_text(summary, "version"));
    bool embedded = string_starts_with(member_text(summary, "profile"), "EMBEDDED");
    long long memory = member_integer(summary, "memory_bytes"), units = member_integer(summary, "compute_units");
    return json_pack("[o, s, s, s, o, o, o]", json_format("%lld", member_integer(summary, "index")), device->platform,
                     device->name, member_text(summary, "type"),
                     json_format("%d.%d%s", version / 100, version / 10 % 10, embedded ? " embedded" : ""),
                     units ? json_format("%lld", units) : json_string("?"),
                     memory ? json_take_text(string_bytes((uint64_t)memory)) : json_string("?"));
}

static void print_devices(const struct device_list *list)
{
    json_t *rows = json_pack("[[s, s, s, s, s, s, s]]", "#", "Platform", "Device", "Type", "OpenCL", "Units", "Memory");
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(rows, table_row(&list->devices[i]));
    print_table(rows);
    json_decref(rows);
}

static void print_properties(const struct property *table, const json_t *values)
{
    const char *section = NULL;
    for (const struct property *property = table; property->name; property++) {
        section = property->section ? property->section : section;
        const json_t *value = json_object_get(values, property->name);
        if (!value)
            continue;
        if (section)
            print_coloured(COLOUR_BOLD, "\n  %s\n", section);
        section = NULL;
        int column = printf("    %s", property->name);
        if (column >= VALUE_COLUMN)
            column = printf("\n") - 1;
        printf("%*s", VALUE_COLUMN - column, "");
        if (json_is_object(value)) {
            print_coloured(COLOUR_YELLOW, "(%s)\n", member_text(value, "error"));
        } else {
            char *text = property_show(property, value);
            print_wrapped(VALUE_COLUMN, text);
            free(text);
        }
    }
}

static json_t *describe(const struct device *device)
{
    json_t *entry = json_copy(device->summary);
    if (!show_all)
        return entry;
    json_t *of_platform = query_properties(device, platform_properties);
    json_t *of_device = query_properties(device, device_properties);
    json_object_set_new(entry, "platform_properties", of_platform);
    json_object_set_new(entry, "properties", of_device);
    if (!shared_options.json) {
        print_coloured(COLOUR_BOLD, "\nDevice %s\n", device->label);
        printf("  from %s\n", member_text(entry, "library"));
        print_properties(platform_properties, of_platform);
        print_properties(device_properties, of_device);
    }
    return entry;
}

static int info(int count, char **operands)
{
    (void)count, (void)operands;
    struct device_list list = devices_find(drivers_find(os_vendors_folder));
    if (shared_options.device && list.count)
        devices_select(&list, shared_options.device);
    if (!shared_options.json && list.count)
        print_devices(&list);

    json_t *report = report_new("info", REPORT_VERSION), *devices = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(devices, describe(&list.devices[i]));
    json_object_set_new(report, "devices", devices);
    json_object_set(report, "problems", list.problems);
    if (shared_options.json)
        report_print(report);
    json_decref(report);

    devices_warn(&list);
    bool broken = devices_broken(&list), found = list.count;
    devices_free(&list);
    if (!found)
        fail(STATUS_NO_DEVICE, "there is no OpenCL device; `clarion doctor` says why");
    if (broken)
        warn("`clarion doctor` says how to fix a broken driver");
    return STATUS_OK;
}

static const struct option options[] = {
    {"all", 'a', NULL, "show every property of each device and its platform", .flag = &show_all},
    OPTION_DEVICE,
    OPTION_JSON,
    OPTION_TIMEOUT,
    {0},
};

static const struct example examples[] = {
    {"clarion info", "a line for each device"},
    {"clarion info --all --device gpu", "everything about the GPUs"},
    {0},
};

const struct command info_command = {
    .name = "info",
    .summary = "list the devices and their properties",
    .description = "Lists the devices of every installed driver, and Clarion's own. A driver that fails to load, "
                   "crashes or hangs is reported, and the rest are still listed.",
    .options = options,
    .examples = examples,
    .run = info,
};
