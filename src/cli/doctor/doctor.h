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
void check_vulkan(struct doctor *doctor);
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

/* The rest is in the folder for each system, as are check_loader, check_unregistered_drivers and check_hardware. */

struct driver_list find_drivers(struct doctor *doctor);
/* What to load, or NULL if it is known to be missing. */
const char *find_cuda(struct doctor *doctor);
bool has_nvidia_gpu(struct doctor *doctor);

/* For the variables that choose drivers. */
void check_driver_variables(struct doctor *doctor);
/* For a driver that works in this command. */
void check_working_driver(struct doctor *doctor, const struct driver *driver);
/* Returns whether it found and reported why a driver gave this reason for not loading. */
bool diagnose_loading(struct doctor *doctor, const struct driver *driver, const char *reason);
void report_no_driver_named(struct doctor *doctor);

void fix_by_unsetting(struct doctor *doctor, const char *variable);
void fix_by_removing(struct doctor *doctor, const struct driver *driver);
void fix_by_adding_a_driver(struct doctor *doctor);
/* For a driver that lists no device. */
void fix_by_enabling(struct doctor *doctor, const struct driver *driver);
/* For a device that works, but that the loader does not show. */
void fix_by_showing(struct doctor *doctor, const struct device *device);

/* Whether programs see the platform when the variable has this value. */
bool loader_shows(const char *platform, const char *variable, const char *value);

#endif
