/* What this folder shares about files. A failure gives false or null, with errno set. */
#ifndef CLARION_OS_WINDOWS_FILES_H
#define CLARION_OS_WINDOWS_FILES_H

#include "os/file.h"

#include <windows.h>

#define NANOSECONDS_PER_SYSTEM_UNIT 100
/* As on other systems, an open file stops nobody from changing or removing it. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* CreateFile, with SHARE_ALL. It opens folders too. */
HANDLE open_path(const char *path, DWORD access, DWORD disposition, DWORD flags);

/* The full path of what is open, without links, to be freed. */
char *path_of_handle(HANDLE handle);

/* Whether this user owns what is open. */
bool is_own(HANDLE handle);

uint64_t calendar_nanoseconds(int64_t system_time);

static inline HANDLE file_handle(struct os_file file)
{
    return (HANDLE)file.number;
}

#endif
