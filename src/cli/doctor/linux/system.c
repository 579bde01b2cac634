/* Reading the system: its files and libraries. */
#include "cli/doctor/linux/system.h"

#include "cli/support/files.h"
#include "os/library.h"
#include "os/path.h"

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

struct matches {
    struct doctor *doctor;
    char **paths;
    size_t count;
};

static void add_match(const char *path, void *data)
{
    struct matches *matches = data;
    matches->paths = (char **)reallocate((void *)matches->paths, matches->count + 2, sizeof *matches->paths);
    matches->paths[matches->count++] = keep(matches->doctor, string_format("%s", path));
    matches->paths[matches->count] = NULL;
}

char **system_paths(struct doctor *doctor, const char *pattern)
{
    struct matches matches = {doctor, (char **)allocate(1, sizeof *matches.paths), 0};
    os_match_paths(format(doctor, "%s%s", escape_pattern(doctor, doctor->root), pattern), add_match, &matches);
    return (char **)keep(doctor, (char *)matches.paths);
}

bool system_has(struct doctor *doctor, const char *path)
{
    return *system_paths(doctor, path);
}

const char *vendors_folder(struct doctor *doctor)
{
    return format(doctor, "%s%s", doctor->root, os_vendors_folder);
}

char **icd_files(struct doctor *doctor)
{
    return system_paths(doctor, format(doctor, "%s/*.icd", os_vendors_folder));
}

bool in_container(struct doctor *doctor)
{
    return system_has(doctor, "/{.dockerenv,run/.containerenv,.singularity.d}");
}

/* Any entry that is not an absolute path, such as a comment, is passed over. */
static const char *search_folders(struct doctor *doctor, const char *folders, const char *name, bool foreign)
{
    for (size_t length; *(folders += strspn(folders, ":\n")); folders += length) {
        length = strcspn(folders, ":\n");
        if (*folders != '/')
            continue;
        for (char **path = system_paths(doctor, format(doctor, "%.*s/%s", (int)length, folders, name)); *path; path++) {
            const char *architecture = os_foreign_architecture(*path);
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
        if (!os_foreign_architecture(*path))
            return *path;
    return NULL;
}

bool is_registered(struct doctor *doctor, const char *library)
{
    for (char **file = icd_files(doctor); *file; file++)
        if (strstr(system_file(doctor, *file + strlen(doctor->root)), library))
            return true;
    return false;
}

const char *find_cuda(struct doctor *doctor)
{
    return *doctor->root ? find_library(doctor, os_cuda_library, false) : os_cuda_library;
}
