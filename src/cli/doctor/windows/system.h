/* What the checks for Windows share. */
#ifndef CLARION_CLI_DOCTOR_WINDOWS_SYSTEM_H
#define CLARION_CLI_DOCTOR_WINDOWS_SYSTEM_H

#include "cli/doctor/doctor.h"
#include "os/inventory.h"

#define AS_ADMINISTRATOR "as administrator: "

/* With backslashes. */
const char *native_path(struct doctor *doctor, const char *path);
void fix_by_registering(struct doctor *doctor, const char *library);

#endif
