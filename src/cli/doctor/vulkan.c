/* The GPUs that Vulkan lists, but Clarion does not offer. Only its driver knows why. */
#include "cli/doctor/doctor.h"

#include "abi/left_out.h"
#include "cli/opencl/child.h"

#include <string.h>

enum { VULKAN_SECONDS = 60 }; /* It may run a self-test. */

static void ask_driver(void *device)
{
    cl_platform_id platform;
    device_open(*(struct device **)device, &platform);
    left_out_function *ask =
        (left_out_function *)cl.GetExtensionFunctionAddressForPlatform(platform, LEFT_OUT_FUNCTION);
    const char *name, *reason;
    for (unsigned index = 0; ask && (reason = ask(index, &name)); index++)
        child_send(json_pack("{s:o, s:o}", "name", json_text(name), "reason", json_text(reason)));
}

void check_vulkan(struct doctor *doctor)
{
    const struct device *device = doctor->list.devices, *end = device + doctor->list.count;
    while (device < end && strcmp(device->platform, OWN_PLATFORM) != 0)
        device++;
    if (device == end)
        return;
    json_t *result = child_run(
               &(struct child){.work = ask_driver, .context = CARGO(device, carry_device), .seconds = VULKAN_SECONDS}),
           *gpu;
    size_t i;
    json_array_foreach (json_object_get(result, "records"), i, gpu) {
        const char *reason = member_text(gpu, "reason");
        finding(doctor, LEVEL_WARNING, "gpu-left-out", "Clarion leaves out %s: %s.", member_text(gpu, "name"), reason);
        fix(doctor, "install a newer Vulkan driver for it%s",
            strstr(reason, "self-test") ? "; to test this one anew, run this with CLARION_VULKAN_TEST=again" : "");
    }
    json_decref(result);
}
