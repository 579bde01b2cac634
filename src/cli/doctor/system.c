/* Reading the system: its files and libraries. */
#include "cli/doctor/doctor.h"

#include "cli/support/files.h"

#include <elf.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

const char *find_misplaced_library(struct doctor *doctor, const char *pattern)
{
    const char *usual = find_library(doctor, format(doctor, "{,intel-opencl/,nvidia/*/}%s", pattern), false);
    if (usual)
        return usual;
    const char *folders = "/{usr/local,usr/local/*,opt/*,opt/*/opencl,opt/intel/oneapi/compiler/latest}/lib{,64}";
    for (char **path = system_paths(doctor, format(doctor, "%s/%s", folders, pattern)); *path; path++)
        if (!foreign_architecture(*path))
            return *path;
    return NULL;
}

bool is_registered(struct doctor *doctor, const char *library)
{
    for (char **file = system_paths(doctor, SYSTEM_VENDORS "/*.icd"); *file; file++)
        if (strstr(system_file(doctor, *file + strlen(doctor->root)), library))
            return true;
    return false;
}
