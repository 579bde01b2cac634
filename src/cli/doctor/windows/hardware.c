/* Display adapters, and the watchdog that resets them. */
#include "cli/doctor/windows/system.h"

#include "os/library.h"

#include <string.h>

#define GRAPHICS_KEY "SYSTEM\\CurrentControlSet\\Control\\GraphicsDrivers"

enum { PCI_NVIDIA = 0x10de, USUAL_WATCHDOG_SECONDS = 2, AMPLE_WATCHDOG_SECONDS = 10, WATCHDOG_RECOVERS = 3 };

static const struct vendor {
    unsigned id;
    const char *name, *other_name; /* parts of CL_DEVICE_VENDOR */
} vendors[] = {{PCI_NVIDIA, "NVIDIA", "NVIDIA"}, {0x1002, "AMD", "Advanced Micro"}, {0x8086, "Intel", "Intel"}};

const char *find_cuda(struct doctor *doctor)
{
    (void)doctor;
    return os_cuda_library;
}

static void note_nvidia(const struct os_adapter *adapter, void *is_found)
{
    *(bool *)is_found |= adapter->vendor == PCI_NVIDIA;
}

bool has_nvidia_gpu(struct doctor *doctor)
{
    (void)doctor;
    bool is_found = false;
    os_list_adapters(note_nvidia, &is_found);
    return is_found;
}

/* Of any vendor, if that is null. */
static bool has_opencl_gpu(const struct doctor *doctor, const struct vendor *vendor)
{
    for (size_t i = 0; i < doctor->list.count; i++) {
        const json_t *summary = doctor->list.devices[i].summary;
        const char *name = member_text(summary, "vendor");
        if (strcmp(member_text(summary, "type"), "gpu") == 0 &&
            (!vendor || strcasestr(name, vendor->name) || strcasestr(name, vendor->other_name)))
            return true;
    }
    return false;
}

static void check_adapter(const struct os_adapter *adapter, void *doctor)
{
    if (adapter->needs_restart) {
        finding(doctor, LEVEL_FAULT, "restart-needed", "Loaders pass over %s until Windows restarts.", adapter->name);
        fix(doctor, "restart Windows");
        return;
    }
    for (const struct vendor *vendor = vendors; vendor < vendors + ARRAY_LENGTH(vendors); vendor++) {
        if (vendor->id != adapter->vendor || adapter->library || has_opencl_gpu(doctor, vendor))
            continue;
        finding(doctor, LEVEL_FAULT, "gpu-no-driver", "The %s GPU '%s' has no OpenCL driver.", vendor->name,
                adapter->name);
        fix(doctor, "install %s's own graphics driver; one from Windows Update may lack OpenCL", vendor->name);
    }
}

struct watchdog {
    uint32_t level, seconds;
};

static void read_watchdog(const struct os_value *value, void *data)
{
    struct watchdog *watchdog = data;
    if (value->is_number && strcasecmp(value->name, "TdrLevel") == 0)
        watchdog->level = value->number;
    if (value->is_number && strcasecmp(value->name, "TdrDelay") == 0)
        watchdog->seconds = value->number;
}

static void check_watchdog(struct doctor *doctor)
{
    struct watchdog watchdog = {WATCHDOG_RECOVERS, USUAL_WATCHDOG_SECONDS};
    os_list_values(OS_OF_MACHINE, GRAPHICS_KEY, read_watchdog, &watchdog);
    if (!watchdog.level) {
        finding(doctor, LEVEL_OK, "watchdog", "The GPU watchdog is off");
        return;
    }
    bool is_short = watchdog.seconds < AMPLE_WATCHDOG_SECONDS;
    finding(doctor, is_short ? LEVEL_WARNING : LEVEL_OK, "watchdog",
            "Windows resets a GPU that a kernel holds for more than %u s%s", watchdog.seconds, is_short ? "." : "");
    if (!is_short)
        return;
    detail(doctor, "The program then gets CL_OUT_OF_RESOURCES or CL_INVALID_COMMAND_QUEUE, and loses its context.");
    fix(doctor, "split long launches into several");
    fix(doctor, AS_ADMINISTRATOR "reg add HKLM\\" GRAPHICS_KEY " /v TdrDelay /t REG_DWORD /d 60 /f, and restart");
}

void check_hardware(struct doctor *doctor)
{
    os_list_adapters(check_adapter, doctor);
    if (has_opencl_gpu(doctor, NULL))
        check_watchdog(doctor);
}
