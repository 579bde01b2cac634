#include "os/file.h"

#include "os/windows/error.h"
#include "os/windows/files.h"
#include "os/windows/text.h"
#include "util/numbers.h"

#include <errno.h>
#include <stdlib.h>

#define SYSTEM_TIME_OF_1970 116444736000000000
#define MOST_BYTES_AT_ONCE (64 * MIB)

HANDLE open_path(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    wchar_t *wide = wide_path(path);
    if (!wide)
        return NULL;
    HANDLE handle = CreateFileW(wide, access, SHARE_ALL, NULL, disposition, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    bool is_open = checked(handle != INVALID_HANDLE_VALUE);
    free(wide);
    return is_open ? handle : NULL;
}

char *path_of_handle(HANDLE handle)
{
    DWORD count = GetFinalPathNameByHandleW(handle, NULL, 0, 0);
    wchar_t *wide = checked(count > 0) ? calloc(count + 1, sizeof *wide) : NULL;
    char *path = wide && checked(GetFinalPathNameByHandleW(handle, wide, count + 1, 0) > 0) ? narrow_path(wide) : NULL;
    free(wide);
    return path;
}

uint64_t calendar_nanoseconds(int64_t system_time)
{
    return system_time > SYSTEM_TIME_OF_1970
               ? (uint64_t)(system_time - SYSTEM_TIME_OF_1970) * NANOSECONDS_PER_SYSTEM_UNIT
               : 0;
}

static bool is_own_plain_file(HANDLE handle)
{
    BY_HANDLE_FILE_INFORMATION facts;
    return GetFileInformationByHandle(handle, &facts) && facts.nNumberOfLinks == 1 &&
           !(facts.dwFileAttributes & (FILE_ATTRIBUTE_REPARSE_POINT | FILE_ATTRIBUTE_DIRECTORY)) && is_own(handle);
}

bool os_file_open(struct os_file *file, const char *path, enum os_file_use use)
{
    enum { APPEND = FILE_GENERIC_WRITE & ~FILE_WRITE_DATA };
    static const DWORD access[] = {
        [OS_FILE_READ] = GENERIC_READ,       [OS_FILE_APPEND] = APPEND,
        [OS_FILE_APPEND_TO_OWN] = APPEND,    [OS_FILE_WRITE_IN_PLACE] = GENERIC_WRITE,
        [OS_FILE_WRITE_NEW] = GENERIC_WRITE,
    };
    DWORD creation = use == OS_FILE_WRITE_NEW ? CREATE_NEW : OPEN_ALWAYS;
    HANDLE handle = open_path(path, access[use] | FILE_READ_ATTRIBUTES, use == OS_FILE_READ ? OPEN_EXISTING : creation,
                              use == OS_FILE_APPEND_TO_OWN ? FILE_FLAG_OPEN_REPARSE_POINT : 0);
    file->number = (intptr_t)handle;
    if (!handle || use != OS_FILE_APPEND_TO_OWN || is_own_plain_file(handle))
        return handle;
    CloseHandle(handle);
    errno = EACCES;
    return false;
}

bool os_file_close(struct os_file file)
{
    return checked(CloseHandle(file_handle(file)));
}

bool os_file_read(struct os_file file, uint64_t offset, void *data, size_t size)
{
    DWORD count;
    for (size_t done = 0; done < size; done += count) {
        OVERLAPPED place = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        DWORD wanted = (DWORD)min_size(size - done, MOST_BYTES_AT_ONCE);
        if (!checked(ReadFile(file_handle(file), (char *)data + done, wanted, &count, &place)) || !count)
            return false;
    }
    return true;
}

bool os_file_write(struct os_file file, const void *data, size_t size)
{
    DWORD count;
    for (size_t done = 0; done < size; done += count) {
        DWORD wanted = (DWORD)min_size(size - done, MOST_BYTES_AT_ONCE);
        if (!checked(WriteFile(file_handle(file), (const char *)data + done, wanted, &count, NULL)) || !count)
            return false;
    }
    return true;
}

bool os_file_status(struct os_file file, struct os_file_status *status)
{
    if (GetFileType(file_handle(file)) != FILE_TYPE_DISK) {
        *status = (struct os_file_status){.kind = OS_SPECIAL_FILE};
        return true;
    }
    FILE_BASIC_INFO times;
    FILE_STANDARD_INFO facts;
    if (!checked(GetFileInformationByHandleEx(file_handle(file), FileBasicInfo, &times, sizeof times) &&
                 GetFileInformationByHandleEx(file_handle(file), FileStandardInfo, &facts, sizeof facts)))
        return false;
    *status = (struct os_file_status){
        .kind = facts.Directory ? OS_FOLDER : OS_ORDINARY_FILE,
        .size = (uint64_t)facts.EndOfFile.QuadPart,
        .read_at = calendar_nanoseconds(times.LastAccessTime.QuadPart),
        .written_at = calendar_nanoseconds(times.LastWriteTime.QuadPart),
        /* FAT keeps no time of change. */
        .changed_at =
            calendar_nanoseconds((times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime).QuadPart),
    };
    return true;
}

bool os_path_status(const char *path, struct os_file_status *status)
{
    HANDLE handle = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (!handle)
        return false;
    bool is_known = os_file_status((struct os_file){(intptr_t)handle}, status);
    CloseHandle(handle);
    return is_known;
}
