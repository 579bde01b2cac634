/* Reading the system: its files, libraries and distribution. */
#include "cli/doctor/doctor.h"

#include "cli/support/files.h"

#include <elf.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *system_file(struct doctor *doctor, const char *path)
{
    const char *text = keep(doctor, read_whole_file(format(doctor, "%s%s", doctor->root, path), NULL));
    return text ? text : "";
}

static const char *escape_pattern(struct doctor *doctor, const char *text)
{
    char *escaped = allocate(1, 1);
    for (; *text; text++)
        string_append(&escaped, strchr("\\*?[{", *text) ? "\\%c" : "%c", *text);
    return keep(doctor, escaped);
}

char **system_paths(struct doctor *doctor, const char *pattern)
{
    glob_t found = {0};
    glob(format(doctor, "%s%s", escape_pattern(doctor, doctor->root), pattern), GLOB_BRACE, NULL, &found);
    char **paths = (char **)keep(doctor, allocate(found.gl_pathc + 1, sizeof *paths));
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = keep(doctor, string_format("%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

bool system_has(struct doctor *doctor, const char *path)
{
    return *system_paths(doctor, path);
}

const char *vendors_folder(struct doctor *doctor)
{
    return format(doctor, "%s" SYSTEM_VENDORS, doctor->root);
}

bool in_container(struct doctor *doctor)
{
    return system_has(doctor, "/{.dockerenv,run/.containerenv,.singularity.d}");
}

/* The fields that are read here lie at the same place in the 64-bit header. */
static bool read_header(const char *path, Elf32_Ehdr *header)
{
    FILE *file = fopen(path, "rbe");
    bool is_elf = file && fread(header, sizeof *header, 1, file) == 1 && !memcmp(header->e_ident, ELFMAG, SELFMAG);
    if (file)
        fclose(file);
    return is_elf;
}

const char *foreign_architecture(const char *path)
{
    Elf32_Ehdr own, other;
    if (!read_header(path, &other))
        return "";
    if (!read_header("/proc/self/exe", &own) ||
        (own.e_machine == other.e_machine && own.e_ident[EI_CLASS] == other.e_ident[EI_CLASS]))
        return NULL;
    switch (other.e_machine) {
    case EM_386: return "32-bit x86";
    case EM_X86_64: return "x86-64";
    case EM_ARM: return "32-bit ARM";
    case EM_AARCH64: return "64-bit ARM";
    default: return "another architecture";
    }
}

/* Any entry that is not an absolute path, such as a comment, is passed over. */
static const char *search_folders(struct doctor *doctor, const char *folders, const char *name, bool foreign)
{
    for (size_t length; *(folders += strspn(folders, ":\n")); folders += length) {
        length = strcspn(folders, ":\n");
        if (*folders != '/')
            continue;
        for (char **path = system_paths(doctor, format(doctor, "%.*s/%s", (int)length, folders, name)); *path; path++) {
            const char *architecture = foreign_architecture(*path);
            if (foreign ? architecture && *architecture : !architecture)
                return *path;
        }
    }
    return NULL;
}

const char *find_library(struct doctor *doctor, const char *name, bool foreign)
{
    const char *chosen = getenv("LD_LIBRARY_PATH");
    char *folders = string_format("%s", chosen ? chosen : "");
    for (char **file = system_paths(doctor, "/etc/{ld.so.conf,ld.so.conf.d/*.conf}"); *file; file++)
        string_append(&folders, "\n%s", system_file(doctor, *file + strlen(doctor->root)));
    string_append(&folders, "\n/{usr/,}lib{/*-linux-*,64,,32}");
    return search_folders(doctor, keep(doctor, folders), name, foreign);
}

bool is_registered(struct doctor *doctor, const char *library)
{
    for (char **file = system_paths(doctor, SYSTEM_VENDORS "/*.icd"); *file; file++)
        if (strstr(system_file(doctor, *file + strlen(doctor->root)), library))
            return true;
    return false;
}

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
    [PACKAGE_CXX_RUNTIME] = {"libstdc++", {"libstdc++6", "libstdc++6", "libstdc++", "gcc-libs"}},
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
