/* The kernels' sources that a recording holds. */
#ifndef CLARION_CLI_PROFILE_SOURCES_H
#define CLARION_CLI_PROFILE_SOURCES_H

#include "cli/profile/recording.h"

/* The file that the program's source is saved as, which depends on that source alone. The caller frees it. */
char *source_file_name(const struct traced_object *program);

/* Makes the folder if need be. Exits if a file cannot be written. */
void sources_save(const struct recording *recording, const char *folder);

#endif
