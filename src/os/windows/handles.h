#ifndef CLARION_OS_WINDOWS_HANDLES_H
#define CLARION_OS_WINDOWS_HANDLES_H

#include "os/handle.h"

#include <windows.h>

/* Only 32 bits of a HANDLE count. */
static inline struct os_handle handle_from(HANDLE handle)
{
    return (struct os_handle){.is_open = true, .number = HandleToLong(handle)};
}

static inline HANDLE system_handle(const struct os_handle *handle)
{
    return handle->is_open ? LongToHandle(handle->number) : NULL;
}

#endif
