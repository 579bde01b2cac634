/* What the doctor's checks share. */
#ifndef CLARION_CLI_DOCTOR_DOCTOR_H
#define CLARION_CLI_DOCTOR_DOCTOR_H

#include "cli/opencl/devices.h"

/* Memory that the functions here return lasts as long as this. */
struct doctor {
    const char *root; /* put before each system path; "" for the running system */
    struct device_list list;
    json_t *findings;
    bool cuda_fails; /* and that has been reported */
    void **memory;
    size_t memory_count;
};

/* The checks, in their order. Those after check_environment need the list. */
void check_loader(struct doctor *doctor);
void check_environment(struct doctor *doctor);
void check_drivers(struct doctor *doctor);
void check_unregistered_drivers(struct doctor *doctor);
void check_loader_view(struct doctor *doctor);
void check_cuda(struct doctor *doctor);
void check_hardware(struct doctor *doctor);

/* A warning is something that may be meant, or that stops only some programs. */
enum level { LEVEL_OK, LEVEL_WARNING, LEVEL_FAULT };

/* The name is the finding's "check" in JSON. */
void finding(struct doctor *doctor, enum level level, const char *name, const char *format, ...) PRINTF_LIKE(4);
/* These add to the latest finding. A fix is a command, or a sentence. */
void detail(struct doctor *doctor, const char *text);
void fix(struct doctor *doctor, const char *format, ...) PRINTF_LIKE(2);

/* Takes the memory. */
char *keep(struct doctor *doctor, char *memory);
const char *format(struct doctor *doctor, const char *format, ...) PRINTF_LIKE(2);
const char *shell_word(struct doctor *doctor, const char *text);

/* The first two take a system path, and the paths that they return include the root. */
const char *system_file(struct doctor *doctor, const char *path); /* its text, or "" */
char **system_paths(struct doctor *doctor, const char *pattern);  /* ends with NULL */
bool system_has(struct doctor *doctor, const char *path);
const char *vendors_folder(struct doctor *doctor);
bool in_container(struct doctor *doctor);
bool has_nvidia_gpu(struct doctor *doctor);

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
