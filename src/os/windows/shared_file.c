#include "os/shared_file.h"

#include "os/windows/error.h"
#include "os/windows/files.h"

/* A lock here stops others from reading its bytes, so it is on one that no file reaches. */
#define LOCKED_BYTE (&(OVERLAPPED){.OffsetHigh = MAXLONG})

bool os_shared_file_open(struct os_file *file, const char *path)
{
    HANDLE handle = open_path(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    file->number = (intptr_t)handle;
    if (!handle || checked(LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, LOCKED_BYTE)))
        return handle;
    CloseHandle(handle);
    return false;
}

void os_shared_file_close(struct os_file file)
{
    UnlockFileEx(file_handle(file), 0, 1, 0, LOCKED_BYTE);
    CloseHandle(file_handle(file));
}

void os_shared_file_overwrite(struct os_file file, uint64_t offset, const void *data, size_t size)
{
    DWORD count;
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    WriteFile(file_handle(file), data, (DWORD)size, &count, &place);
}

/* Making the mapping makes the file grow, and fails if the disk is full. */
void *os_shared_file_extend(struct os_file file, uint64_t offset, size_t size)
{
    uint64_t end = offset + size;
    HANDLE mapping = CreateFileMappingW(file_handle(file), NULL, PAGE_READWRITE, (DWORD)(end >> 32), (DWORD)end, NULL);
    if (!checked(mapping != NULL))
        return NULL;
    void *start = MapViewOfFile(mapping, FILE_MAP_WRITE, (DWORD)(offset >> 32), (DWORD)offset, size);
    checked(start != NULL);
    CloseHandle(mapping);
    return start;
}

void os_shared_file_unmap(void *start, size_t size)
{
    (void)size;
    UnmapViewOfFile(start);
}
