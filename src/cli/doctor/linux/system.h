/* What the checks for Linux share. */
#ifndef CLARION_CLI_DOCTOR_LINUX_SYSTEM_H
#define CLARION_CLI_DOCTOR_LINUX_SYSTEM_H

#include "cli/doctor/doctor.h"

/* The first two take a system path, and the paths that they return include the root. */
const char *system_file(struct doctor *doctor, const char *path); /* its text, or "" */
char **system_paths(struct doctor *doctor, const char *pattern);  /* ends with NULL */
bool system_has(struct doctor *doctor, const char *path);
const char *vendors_folder(struct doctor *doctor);
char **icd_files(struct doctor *doctor);
bool in_container(struct doctor *doctor);

/* Looks where the dynamic linker does. The name may be a pattern. Libraries for another architecture are passed over,
 * unless they are asked for. Returns NULL if there is none. */
const char *find_library(struct doctor *doctor, const char *name, bool foreign);
/* Also looks where vendors install their drivers. */
const char *find_misplaced_library(struct doctor *doctor, const char *pattern);
/* Whether one of the system's .icd files names a library that starts like this. */
bool is_registered(struct doctor *doctor, const char *library);

enum package {
    PACKAGE_LOADER,
    PACKAGE_DEVELOPMENT,
    PACKAGE_POCL,
    PACKAGE_NVIDIA,
    PACKAGE_AMD,
    PACKAGE_INTEL,
};

/* What goes before a command that needs root. */
const char *as_root(void);
/* This distribution's command, or a sentence where that is not known. */
const char *install_command(struct doctor *doctor, enum package package);
/* The command that writes the .icd file at this path. */
const char *register_command(struct doctor *doctor, const char *library, const char *icd_file);

#endif
