/* Environment variables that hide drivers or devices. */
#include "cli/doctor/doctor.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

static size_t count_named(struct driver_list list)
{
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        count += !list.drivers[i].implicit;
    drivers_free(&list);
    return count;
}

static bool is_offered(const struct driver_list *list, const char *library)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->drivers[i].library && strcmp(list->drivers[i].library, library) == 0)
            return true;
    return false;
}

static void check_vendors_variable(struct doctor *doctor, const char *name)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return;
    struct driver_list offered = drivers_find(vendors_folder(doctor));
    char *hidden = NULL;
    for (char **file = system_paths(doctor, SYSTEM_VENDORS "/*.icd"); *file; file++) {
        char *library = keep(doctor, string_format("%s", system_file(doctor, *file + strlen(doctor->root))));
        if (!is_offered(&offered, library) && !is_offered(&offered, string_trim(library)))
            string_append(&hidden, "%s%s", hidden ? ", " : "", basename(*file));
    }
    keep(doctor, hidden);
    bool is_missing = strchr(value, '/') && !os_path_exists(value);
    if (!count_named(offered) || is_missing)
        finding(doctor, LEVEL_FAULT, "environment", "%s is %s, which %s, so it hides every driver.", name, value,
                is_missing ? "does not exist" : "holds no .icd file");
    else if (hidden)
        finding(doctor, LEVEL_WARNING, "environment", "%s is %s, which hides the system's %s.", name, value, hidden);
    else
        return;
    fix(doctor, "unset %s", name);
}

static void check_device_filter(struct doctor *doctor, const char *name, const char *whose)
{
    const char *value = getenv(name);
    if (!value)
        return;
    if (strcmp(value, "all") == 0) {
        if (strcmp(name, "CUDA_VISIBLE_DEVICES") != 0)
            return;
        finding(doctor, LEVEL_WARNING, "environment", "%s is 'all', but it takes only indices and UUIDs.", name);
        detail(doctor, "That word is for NVIDIA_VISIBLE_DEVICES, which a container's runtime reads.");
        fix(doctor, "unset %s", name);
        return;
    }
    bool hides_all = !*value || *value == '-' || string_has_word("none void NoDevFiles", value);
    finding(doctor, LEVEL_WARNING, "environment", "%s is '%s', which %s %s.", name, value,
            hides_all ? "hides all" : "may hide some", whose);
    fix(doctor, "unset %s", name);
}

static void check_layers(struct doctor *doctor)
{
    const char *value = getenv("OPENCL_LAYERS");
    char *rest = keep(doctor, string_format("%s", value ? value : ""));
    for (const char *layer; (layer = strsep(&rest, ":"));) {
        if (strchr(layer, '/') && !os_path_allows(layer, OS_MAY_READ)) {
            finding(doctor, LEVEL_WARNING, "environment", "OPENCL_LAYERS names %s, which is not there.", layer);
            fix(doctor, "unset OPENCL_LAYERS");
        }
    }
}

void check_environment(struct doctor *doctor)
{
    static const char *const filters[][2] = {
        {"CUDA_VISIBLE_DEVICES", "NVIDIA GPUs"}, {"ROCR_VISIBLE_DEVICES", "AMD GPUs"},
        {"GPU_DEVICE_ORDINAL", "AMD GPUs"},      {"ZE_AFFINITY_MASK", "Intel GPUs"},
        {"POCL_DEVICES", "PoCL devices"},
    };
    const char *vendors = getenv("OCL_ICD_VENDORS"), *capabilities = getenv("NVIDIA_DRIVER_CAPABILITIES");
    check_vendors_variable(doctor, vendors && *vendors ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH");
    check_layers(doctor);
    for (size_t i = 0; i < ARRAY_LENGTH(filters); i++)
        check_device_filter(doctor, filters[i][0], filters[i][1]);
    if (capabilities && *capabilities && !strstr(capabilities, "compute") && !strstr(capabilities, "all")) {
        finding(doctor, LEVEL_WARNING, "environment",
                "NVIDIA_DRIVER_CAPABILITIES is '%s', so the container gets no OpenCL library.", capabilities);
        fix(doctor, "start the container with NVIDIA_DRIVER_CAPABILITIES=compute,utility");
    }
}
