#ifndef CLARION_OS_POSIX_STATUS_H
#define CLARION_OS_POSIX_STATUS_H

#include "os/file.h"

#include <sys/stat.h>

struct os_file_status status_from_stat(const struct stat *status);

#endif
