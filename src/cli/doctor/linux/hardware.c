/* GPUs, their kernel drivers and their device nodes. */
#include "cli/doctor/linux/system.h"
#include "os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PCI_CLASS_DISPLAY = 0x03, PCI_CLASS_ACCELERATOR = 0x12 };
enum { PCI_NVIDIA = 0x10de, PCI_AMD = 0x1002, PCI_INTEL = 0x8086, PCI_XILINX = 0x10ee, PCI_ALTERA = 0x1172 };

static const struct vendor {
    unsigned long id;
    const char *name;
    const char *device_vendors[2]; /* parts of CL_DEVICE_VENDOR */
    const char *library;           /* part of the name of its usual driver */
    const char *module;
    const char *container_flag;
    enum package package;
    const char *mesa_driver; /* for Rusticl */
} vendors[] = {
    {PCI_NVIDIA, "NVIDIA", {"NVIDIA", "NVIDIA"}, "libnvidia-opencl", "nvidia", "--gpus all", PACKAGE_NVIDIA, NULL},
    {PCI_AMD,
     "AMD",
     {"AMD", "Advanced Micro"},
     "libamdocl",
     "amdgpu",
     "--device /dev/kfd --device /dev/dri",
     PACKAGE_AMD,
     "radeonsi"},
    {PCI_INTEL, "Intel", {"Intel", "Intel"}, "libigdrcl", "i915", "--device /dev/dri", PACKAGE_INTEL, "iris"},
};

static bool has_opencl_device(const struct doctor *doctor, const struct vendor *vendor)
{
    for (size_t i = 0; i < doctor->list.count; i++) {
        const json_t *summary = doctor->list.devices[i].summary;
        const char *name = member_text(summary, "vendor");
        if (strcmp(member_text(summary, "type"), "gpu") == 0 &&
            (strcasestr(name, vendor->device_vendors[0]) || strcasestr(name, vendor->device_vendors[1])))
            return true;
    }
    return false;
}

static const char *kernel_driver(struct doctor *doctor, const char *folder)
{
    const char *target = keep(doctor, os_link_target(format(doctor, "%s%s/driver", doctor->root, folder)));
    return target ? basename(target) : NULL;
}

static void report_no_driver(struct doctor *doctor, const struct vendor *vendor, const char *gpu)
{
    if (!vendor->mesa_driver || !is_registered(doctor, "Rusticl")) {
        finding(doctor, LEVEL_FAULT, "gpu-no-driver", "%s has no OpenCL driver.", gpu);
        fix(doctor, "%s", install_command(doctor, vendor->package));
        return;
    }
    finding(doctor, LEVEL_FAULT, "gpu-no-driver", "%s has only Mesa's OpenCL driver, Rusticl, which does not offer it.",
            gpu);
    const char *enabled = getenv("RUSTICL_ENABLE");
    if (!enabled || !strstr(enabled, vendor->mesa_driver))
        fix(doctor, "export RUSTICL_ENABLE=%s", vendor->mesa_driver);
    fix(doctor, "install a newer Mesa, or %s's own OpenCL driver", vendor->name);
}

static void check_gpu(struct doctor *doctor, const struct vendor *vendor, const char *folder)
{
    const char *gpu = format(doctor, "The %s GPU at %s", vendor->name, basename(folder));
    const char *module = kernel_driver(doctor, folder);
    bool is_nvidia = vendor->package == PACKAGE_NVIDIA;
    if (has_opencl_device(doctor, vendor) || (module && strcmp(module, "vfio-pci") == 0))
        return;
    if (!module || strcmp(module, "nouveau") == 0) {
        finding(doctor, LEVEL_FAULT, "gpu-no-kernel-driver", "%s has %s.", gpu,
                module ? "the kernel driver nouveau, on which NVIDIA's OpenCL does not run" : "no kernel driver");
        if (!module)
            fix(doctor, "%smodprobe %s", as_root(), vendor->module);
        if (is_nvidia)
            fix(doctor, "install NVIDIA's kernel driver and restart; with Secure Boot, its module must be signed");
    } else if (in_container(doctor) && !system_has(doctor, is_nvidia ? "/dev/nvidiactl" : "/dev/dri/renderD*")) {
        finding(doctor, LEVEL_WARNING, "gpu-outside-container", "%s has not been given to this container.", gpu);
        fix(doctor, "start the container with %s", vendor->container_flag);
    } else if (!is_registered(doctor, vendor->library) && !(is_nvidia && doctor->cuda_fails)) {
        report_no_driver(doctor, vendor, gpu);
    } else if (is_nvidia && !system_has(doctor, "/dev/nvidia-uvm")) {
        finding(doctor, LEVEL_FAULT, "device-node", "There is no /dev/nvidia-uvm, which NVIDIA's OpenCL needs.");
        fix(doctor, "%snvidia-modprobe -u -c 0", as_root());
    }
}

static void check_fpga(struct doctor *doctor, const char *folder, bool is_xilinx)
{
    for (size_t i = 0; i < doctor->list.count; i++)
        if (strcmp(member_text(doctor->list.devices[i].summary, "type"), "accelerator") == 0)
            return;
    finding(doctor, LEVEL_WARNING, "accelerator-no-driver", "The FPGA board at %s has no OpenCL device.",
            basename(folder));
    detail(doctor, NEEDS_IMAGE ".");
    fix(doctor, "install %s, and the board's own support package",
        is_xilinx ? "AMD's XRT" : "Altera's runtime for OpenCL");
}

static unsigned long pci_number(struct doctor *doctor, const char *folder, const char *name)
{
    return strtoul(system_file(doctor, format(doctor, "%s/%s", folder, name)), NULL, 16);
}

/* AMD's largest GPUs call themselves accelerators. Intel's accelerators are no GPUs. */
static const struct vendor *gpu_vendor(struct doctor *doctor, const char *folder)
{
    unsigned long class = pci_number(doctor, folder, "class") >> 16, id = pci_number(doctor, folder, "vendor");
    for (size_t i = 0; i < ARRAY_LENGTH(vendors); i++)
        if (vendors[i].id == id && (class == PCI_CLASS_DISPLAY || (class == PCI_CLASS_ACCELERATOR && id == PCI_AMD)))
            return &vendors[i];
    return NULL;
}

bool has_nvidia_gpu(struct doctor *doctor)
{
    for (char **path = system_paths(doctor, "/sys/bus/pci/devices/*"); *path; path++) {
        const struct vendor *vendor = gpu_vendor(doctor, *path + strlen(doctor->root));
        if (vendor && vendor->id == PCI_NVIDIA)
            return true;
    }
    return system_has(doctor, "/dev/nvidiactl");
}

static void check_bus(struct doctor *doctor)
{
    for (char **path = system_paths(doctor, "/sys/bus/pci/devices/*"); *path; path++) {
        const char *folder = *path + strlen(doctor->root);
        const struct vendor *vendor = gpu_vendor(doctor, folder);
        unsigned long id = pci_number(doctor, folder, "vendor");
        if (vendor)
            check_gpu(doctor, vendor, folder);
        else if (pci_number(doctor, folder, "class") >> 16 == PCI_CLASS_ACCELERATOR &&
                 (id == PCI_XILINX || id == PCI_ALTERA))
            check_fpga(doctor, folder, id == PCI_XILINX);
    }
}

static void check_device_nodes(struct doctor *doctor)
{
    const char *nodes = "/dev/{dri/renderD*,kfd,nvidia[0-9]*,nvidiactl,nvidia-uvm,dxg,mali*,galcore,kgsl-3d0}";
    for (char **path = system_paths(doctor, nodes); *path; path++) {
        if (os_path_allows(*path, OS_MAY_READ | OS_MAY_WRITE))
            continue;
        finding(doctor, LEVEL_FAULT, "device-node", "This user cannot open %s: %s.", *path, strerror(errno));
        unsigned number;
        const char *group = NULL;
        bool by_group = os_path_group(*path, &number, &group);
        if (by_group && in_container(doctor))
            fix(doctor, "start the container with --group-add %u", number);
        else if (group)
            fix(doctor, "%susermod -aG %s \"$USER\", then log in again", as_root(), shell_word(doctor, group));
        else
            fix(doctor, "%schmod a+rw %s, and add a udev rule to make that last", as_root(), shell_word(doctor, *path));
    }
}

static void check_wsl(struct doctor *doctor)
{
    if (!strcasestr(system_file(doctor, "/proc/version"), "microsoft"))
        return;
    finding(doctor, LEVEL_WARNING, "wsl", "This is WSL2, where NVIDIA's driver offers CUDA but no OpenCL.");
    detail(doctor, "Install no Linux kernel driver for a GPU here: the one in Windows serves, through /dev/dxg.");
    if (!system_has(doctor, "/dev/dxg"))
        fix(doctor, "there is no /dev/dxg: update the GPU's driver in Windows, and run `wsl --update` there");
    else
        fix(doctor, "for an Intel GPU: %s", install_command(doctor, PACKAGE_INTEL));
    fix(doctor, "use Clarion: clarion run -- PROGRAM");
}

void check_hardware(struct doctor *doctor)
{
    check_wsl(doctor);
    check_bus(doctor);
    check_device_nodes(doctor);
}
