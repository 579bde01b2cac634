/* Vendors' drivers that are installed, but that programs cannot find. */
#include "cli/doctor/linux/system.h"

#include <string.h>

static const struct known_driver {
    const char *library, *icd_name;
    const char *gpu_vendor; /* part of CL_DEVICE_VENDOR, where Clarion can drive the same GPUs */
} known_drivers[] = {
    {"libnvidia-opencl.so", "nvidia", "NVIDIA"},
    {"libamdocl64.so", "amdocl64", NULL},
    {"libigdrcl.so", "intel", NULL},
    {"libintelocl.so", "intel-cpu", NULL},
    {"libRusticlOpenCL.so", "rusticl", NULL},
    {"libpocl.so", "pocl", NULL},
};

static bool is_in_use(struct doctor *doctor, const char *library)
{
    for (size_t i = 0; i < doctor->list.count; i++)
        if (strstr(member_text(doctor->list.devices[i].summary, "library"), library))
            return true;
    return is_registered(doctor, library);
}

/* A GPU of that vendor's which programs see, or NULL. */
static const struct device *visible_gpu(const struct doctor *doctor, const char *vendor)
{
    for (size_t i = 0; vendor && i < doctor->list.count; i++) {
        const struct device *device = &doctor->list.devices[i];
        if (!device->driver->implicit && strcmp(member_text(device->summary, "type"), "gpu") == 0 &&
            strcasestr(member_text(device->summary, "vendor"), vendor))
            return device;
    }
    return NULL;
}

static void check_driver(struct doctor *doctor, const struct known_driver *known)
{
    const char *path = find_misplaced_library(doctor, format(doctor, "%s{.?,}", known->library));
    if (!path || is_in_use(doctor, known->library))
        return;
    const struct device *gpu = visible_gpu(doctor, known->gpu_vendor);
    finding(doctor, gpu ? LEVEL_WARNING : LEVEL_FAULT, "driver-unregistered",
            "%s is an OpenCL driver, but no .icd file names it.", path);
    if (gpu)
        detail(doctor, format(doctor, "Programs still find the GPU, through %s.", gpu->platform));
    else if (in_container(doctor))
        detail(doctor, "A container is often given the library without that file.");
    fix(doctor, "%s",
        register_command(doctor, path + strlen(doctor->root),
                         format(doctor, "%s/%s.icd", vendors_folder(doctor), known->icd_name)));
}

void check_unregistered_drivers(struct doctor *doctor)
{
    for (size_t i = 0; i < ARRAY_LENGTH(known_drivers); i++)
        check_driver(doctor, &known_drivers[i]);
}
