#ifndef CLARION_OS_WINDOWS_ERROR_H
#define CLARION_OS_WINDOWS_ERROR_H

#include <errno.h>
#include <stdbool.h>
#include <windows.h>

/* The nearest errno value to one of GetLastError's. */
int errno_from_error(DWORD error);

/* Takes whether a call succeeded, and returns that. After a failure it sets errno. */
static inline bool checked(BOOL has_succeeded)
{
    if (!has_succeeded)
        errno = errno_from_error(GetLastError());
    return has_succeeded;
}

#endif
