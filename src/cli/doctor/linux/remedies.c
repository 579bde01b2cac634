/* The commands that fixes suggest, for this distribution and user. */
#include "cli/doctor/linux/system.h"
#include "os/path.h"
#include "os/process.h"

#include <string.h>

/* A distribution comes before those that it says it is like. */
enum distribution { UBUNTU, DEBIAN, RED_HAT, FEDORA, ARCH, DISTRIBUTION_COUNT };

static const struct {
    const char *id, *command;
} distributions[] = {[UBUNTU] = {"ubuntu", "apt install"},
                     [DEBIAN] = {"debian", "apt install"},
                     [RED_HAT] = {"rhel", "dnf install"},
                     [FEDORA] = {"fedora", "dnf install"},
                     [ARCH] = {"arch", "pacman -S"}};

static const struct {
    const char *description;
    const char *names[DISTRIBUTION_COUNT];
} packages[] = {
    [PACKAGE_LOADER] = {"the ICD loader",
                        {"ocl-icd-libopencl1", "ocl-icd-libopencl1", "ocl-icd", "OpenCL-ICD-Loader", "ocl-icd"}},
    [PACKAGE_DEVELOPMENT] = {"the OpenCL headers and the ICD loader's development files",
                             {"ocl-icd-opencl-dev", "ocl-icd-opencl-dev", NULL,
                              "OpenCL-ICD-Loader-devel opencl-headers", "ocl-icd opencl-headers"}},
    [PACKAGE_POCL] = {"PoCL", {"pocl-opencl-icd", "pocl-opencl-icd", NULL, "pocl", "pocl"}},
    [PACKAGE_NVIDIA] = {"the compute libraries of NVIDIA's driver (libnvidia-opencl)",
                        {NULL, "nvidia-opencl-icd  # from non-free", NULL,
                         "xorg-x11-drv-nvidia-cuda  # from RPM Fusion", "opencl-nvidia"}},
    [PACKAGE_AMD] = {"ROCm's or Mesa's OpenCL",
                     {"mesa-opencl-icd", "mesa-opencl-icd", NULL, "rocm-opencl", "rocm-opencl-runtime"}},
    /* Not every release of Debian has Intel's own, and Mesa's serves the same GPUs. */
    [PACKAGE_INTEL] = {"Intel's compute runtime",
                       {"intel-opencl-icd", "mesa-opencl-icd", NULL, "intel-compute-runtime", "intel-compute-runtime"}},
};

/* By ID and ID_LIKE, so that a derived distribution counts too. */
static bool distribution_is(struct doctor *doctor, const char *id)
{
    char *lines = keep(doctor, string_format("%s", system_file(doctor, "/etc/os-release")));
    for (char *quote; (quote = strpbrk(lines, "\"'="));)
        *quote = ' ';
    for (char *line; (line = strsep(&lines, "\n"));)
        if ((string_starts_with(line, "ID ") || string_starts_with(line, "ID_LIKE ")) && string_has_word(line, id))
            return true;
    return false;
}

const char *as_root(void)
{
    return os_user_id() ? "sudo " : "";
}

const char *install_command(struct doctor *doctor, enum package package)
{
    size_t i = 0;
    while (i < DISTRIBUTION_COUNT && !distribution_is(doctor, distributions[i].id))
        i++;
    if (i < DISTRIBUTION_COUNT && packages[package].names[i])
        return format(doctor, "%s%s %s", as_root(), distributions[i].command, packages[package].names[i]);
    return format(doctor, "install %s", packages[package].description);
}

const char *register_command(struct doctor *doctor, const char *library, const char *icd_file)
{
    const char *folder = format(doctor, "%.*s", (int)(basename(icd_file) - icd_file), icd_file);
    const char *make_folder = *folder && !os_path_exists(folder)
                                  ? format(doctor, "%smkdir -p %s && ", as_root(), shell_word(doctor, folder))
                                  : "";
    return format(doctor, "%secho %s | %stee %s", make_folder, shell_word(doctor, library), as_root(),
                  shell_word(doctor, icd_file));
}
