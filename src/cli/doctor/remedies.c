/* The commands that fixes suggest, for this distribution and user. */
#include "cli/doctor/doctor.h"

#include <string.h>
#include <unistd.h>

static const struct {
    const char *description;
    const char *names[4]; /* in the order of the distributions below */
} packages[] = {
    [PACKAGE_LOADER] = {"the ICD loader, ocl-icd", {"ocl-icd-libopencl1", "ocl-icd-libopencl1", "ocl-icd", "ocl-icd"}},
    [PACKAGE_DEVELOPMENT] = {"the OpenCL headers and ocl-icd's development files",
                             {"ocl-icd-opencl-dev", "ocl-icd-opencl-dev", "ocl-icd-devel opencl-headers",
                              "ocl-icd opencl-headers"}},
    [PACKAGE_POCL] = {"PoCL", {"pocl-opencl-icd", "pocl-opencl-icd", "pocl", "pocl"}},
    [PACKAGE_NVIDIA] = {"the compute libraries of NVIDIA's driver (libnvidia-opencl)",
                        {NULL, "nvidia-opencl-icd", "xorg-x11-drv-nvidia-cuda", "opencl-nvidia"}},
    [PACKAGE_AMD] = {"ROCm's or Mesa's OpenCL",
                     {"mesa-opencl-icd", "mesa-opencl-icd", "rocm-opencl", "rocm-opencl-runtime"}},
    [PACKAGE_INTEL] = {"Intel's compute runtime",
                       {"intel-opencl-icd", "intel-opencl-icd", "intel-compute-runtime", "intel-compute-runtime"}},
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
    return geteuid() ? "sudo " : "";
}

const char *install_command(struct doctor *doctor, enum package package)
{
    static const char *const distributions[][2] = {
        {"ubuntu", "apt install"}, {"debian", "apt install"}, {"fedora", "dnf install"}, {"arch", "pacman -S"}};
    size_t i = 0;
    while (i < ARRAY_LENGTH(distributions) && !distribution_is(doctor, distributions[i][0]))
        i++;
    if (i < ARRAY_LENGTH(distributions) && packages[package].names[i])
        return format(doctor, "%s%s %s", as_root(), distributions[i][1], packages[package].names[i]);
    return format(doctor, "install %s", packages[package].description);
}

const char *register_command(struct doctor *doctor, const char *library, const char *icd_file)
{
    const char *folder = format(doctor, "%.*s", (int)(basename(icd_file) - icd_file), icd_file);
    const char *make_folder = *folder && access(folder, F_OK) != 0
                                  ? format(doctor, "%smkdir -p %s && ", as_root(), shell_word(doctor, folder))
                                  : "";
    return format(doctor, "%secho %s | %stee %s", make_folder, shell_word(doctor, library), as_root(),
                  shell_word(doctor, icd_file));
}
