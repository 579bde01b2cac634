#include "os/path.h"

#include "os/windows/error.h"
#include "os/windows/files.h"
#include "os/windows/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool can_open(const char *path, DWORD access, DWORD flags)
{
    HANDLE handle = open_path(path, access, OPEN_EXISTING, flags);
    return handle && CloseHandle(handle);
}

bool os_path_exists(const char *path)
{
    return can_open(path, 0, 0);
}

bool os_path_allows(const char *path, unsigned rights)
{
    return can_open(path,
                    (rights & OS_MAY_READ ? FILE_READ_DATA : 0) | (rights & OS_MAY_WRITE ? FILE_WRITE_DATA : 0) |
                        (rights & OS_MAY_RUN ? FILE_EXECUTE : 0),
                    0);
}

bool os_path_is_taken(const char *path)
{
    return can_open(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE handle = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (!handle)
        return false;
    bool is_known = GetFileInformationByHandle(handle, facts);
    CloseHandle(handle);
    return is_known;
}

bool os_is_same_file(const char *first, const char *second)
{
    BY_HANDLE_FILE_INFORMATION one, other;
    return identify(first, &one) && identify(second, &other) &&
           one.dwVolumeSerialNumber == other.dwVolumeSerialNumber && one.nFileIndexHigh == other.nFileIndexHigh &&
           one.nFileIndexLow == other.nFileIndexLow;
}

bool os_make_folder(const char *path)
{
    wchar_t *wide = wide_path(path);
    bool is_made = wide && (checked(CreateDirectoryW(wide, NULL)) || errno == EEXIST);
    free(wide);
    return is_made;
}

bool os_enter_folder(const char *path)
{
    wchar_t *wide = wide_path(path);
    bool is_entered = wide && checked(SetCurrentDirectoryW(wide));
    free(wide);
    return is_entered;
}

bool os_rename(const char *from, const char *to)
{
    wchar_t *old_name = wide_path(from), *new_name = wide_path(to);
    bool is_moved = old_name && new_name && checked(MoveFileExW(old_name, new_name, MOVEFILE_REPLACE_EXISTING));
    free(new_name);
    free(old_name);
    return is_moved;
}

char *os_real_path(const char *path)
{
    HANDLE handle = open_path(path, 0, OPEN_EXISTING, 0);
    if (!handle)
        return NULL;
    char *real = path_of_handle(handle);
    CloseHandle(handle);
    return real;
}

char *os_make_temporary_file(const char *start)
{
    static unsigned count;
    for (char *path; asprintf(&path, "%s%lx-%x", start, GetCurrentProcessId(), count++) >= 0;) {
        HANDLE handle = open_path(path, GENERIC_WRITE, CREATE_NEW, 0);
        if (handle && CloseHandle(handle))
            return path;
        free(path);
        if (errno != EEXIST)
            break;
    }
    return NULL;
}

struct names {
    char **list;
    size_t count;
};

static void add_name(struct names *names, const wchar_t *wide)
{
    if (wcscmp(wide, L".") == 0 || wcscmp(wide, L"..") == 0)
        return;
    char **longer = (char **)reallocarray((void *)names->list, names->count + 1, sizeof *longer);
    if (!longer)
        return;
    names->list = longer;
    longer[names->count] = narrow_text(wide);
    names->count += longer[names->count] != NULL;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

bool os_list_folder(const char *folder, os_path_visitor *visit, void *data)
{
    struct os_file_status status;
    char *pattern;
    errno = ENOTDIR;
    if (!os_path_status(folder, &status) || status.kind != OS_FOLDER || asprintf(&pattern, "%s/*", folder) < 0)
        return false;
    wchar_t *wide = wide_path(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    bool is_open = checked(search != INVALID_HANDLE_VALUE);
    free(wide);
    free(pattern);
    if (!is_open)
        return false;
    struct names names = {0};
    do
        add_name(&names, entry.cFileName);
    while (FindNextFileW(search, &entry));
    FindClose(search);
    if (names.count)
        qsort((void *)names.list, names.count, sizeof *names.list, compare_names);
    for (size_t index = 0; index < names.count; free(names.list[index++]))
        visit(names.list[index], data);
    free((void *)names.list);
    return true;
}
