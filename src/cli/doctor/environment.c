/* Environment variables that hide drivers or devices. */
#include "cli/doctor/doctor.h"
#include "os/path.h"
#include "os/shell.h"

#include <stdlib.h>
#include <string.h>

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
        fix_by_unsetting(doctor, name);
        return;
    }
    bool hides_all = !*value || *value == '-' || string_has_word("none void NoDevFiles", value);
    finding(doctor, LEVEL_WARNING, "environment", "%s is '%s', which %s %s.", name, value,
            hides_all ? "hides all" : "may hide some", whose);
    fix_by_unsetting(doctor, name);
}

static void check_layers(struct doctor *doctor)
{
    const char *value = getenv("OPENCL_LAYERS");
    char *rest = keep(doctor, string_format("%s", value ? value : ""));
    for (const char *layer; (layer = strsep(&rest, os_list_separator));) {
        if (basename(layer) != layer && !os_path_allows(layer, OS_MAY_READ)) {
            finding(doctor, LEVEL_WARNING, "environment", "OPENCL_LAYERS names %s, which is not there.", layer);
            fix_by_unsetting(doctor, "OPENCL_LAYERS");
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
    const char *capabilities = getenv("NVIDIA_DRIVER_CAPABILITIES");
    check_driver_variables(doctor);
    check_layers(doctor);
    for (size_t i = 0; i < ARRAY_LENGTH(filters); i++)
        check_device_filter(doctor, filters[i][0], filters[i][1]);
    if (capabilities && *capabilities && !strstr(capabilities, "compute") && !strstr(capabilities, "all")) {
        finding(doctor, LEVEL_WARNING, "environment",
                "NVIDIA_DRIVER_CAPABILITIES is '%s', so the container gets no OpenCL library.", capabilities);
        fix(doctor, "start the container with NVIDIA_DRIVER_CAPABILITIES=compute,utility");
    }
}
