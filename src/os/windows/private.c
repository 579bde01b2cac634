#include "os/private.h"

#include "os/windows/error.h"
#include "os/windows/files.h"
#include "os/windows/handles.h"
#include "os/windows/text.h"
#include "os/windows/user.h"

#include <aclapi.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RIGHTS_TO_CHANGE                                                                                               \
    (FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE | WRITE_DAC | WRITE_OWNER | GENERIC_WRITE |       \
     GENERIC_ALL)
#define RIGHTS_TO_READ (FILE_READ_DATA | GENERIC_READ)

/* While the handle is open, nobody can rename the folder or one above it. So its path keeps leading to it. */
struct open_folder {
    HANDLE handle;
    char *path;
};

static bool fail_with(int error)
{
    errno = error;
    return false;
}

static bool gives_others(const ACL *list, DWORD rights)
{
    ACCESS_ALLOWED_ACE *entry;
    for (DWORD index = 0; list && GetAce((ACL *)list, index, (void **)&entry); index++)
        if (entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && !(entry->Header.AceFlags & INHERIT_ONLY_ACE) &&
            entry->Mask & rights && !is_trusted_user(&entry->SidStart) &&
            !IsWellKnownSid(&entry->SidStart, WinCreatorOwnerRightsSid))
            return true;
    return !list;
}

static bool keeps_from_others(HANDLE handle, DWORD rights)
{
    PSID owner;
    ACL *list;
    PSECURITY_DESCRIPTOR descriptor;
    DWORD error = GetSecurityInfo(handle, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                  &owner, NULL, &list, NULL, &descriptor);
    if (error)
        return fail_with(errno_from_error(error));
    bool is_kept = (owner && is_trusted_user(owner)) || fail_with(OS_OWNED_BY_OTHER);
    is_kept = is_kept && (!gives_others(list, rights) || fail_with(OS_WRITABLE_BY_OTHERS));
    LocalFree(descriptor);
    return is_kept;
}

static bool is_private_folder(HANDLE handle, DWORD rights)
{
    BY_HANDLE_FILE_INFORMATION facts;
    return checked(GetFileInformationByHandle(handle, &facts)) &&
           (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY || fail_with(ENOTDIR)) &&
           keeps_from_others(handle, rights);
}

static bool path_keeps_from_others(const char *path, DWORD rights)
{
    HANDLE handle = open_path(path, READ_CONTROL | FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (!handle)
        return false;
    bool is_kept = is_private_folder(handle, rights);
    CloseHandle(handle);
    return is_kept;
}

static bool is_private_path(const char *path)
{
    return path_keeps_from_others(path, RIGHTS_TO_CHANGE);
}

/* Calls the function on the path of the folder above. */
static bool for_parent(const char *path, bool (*function)(const char *parent))
{
    size_t length = (size_t)(basename(path) - path);
    bool is_root = length == 1 || (length == 3 && path[1] == ':');
    char *parent = length ? strndup(path, is_root ? length : length - 1) : strdup(".");
    bool result = parent && (strcmp(parent, path) != 0 || fail_with(ENOENT)) && function(parent);
    int error = errno;
    free(parent);
    errno = error;
    return result;
}

/* It inherits no rights, since below a drive's root those let every user write. */
static bool make_folder(const char *path)
{
    union {
        ACL list;
        char room[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
    } rights;
    SECURITY_DESCRIPTOR descriptor;
    InitializeAcl(&rights.list, sizeof rights, ACL_REVISION);
    AddAccessAllowedAceEx(&rights.list, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE, FILE_ALL_ACCESS,
                          own_user());
    InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION);
    SetSecurityDescriptorOwner(&descriptor, own_user(), FALSE);
    SetSecurityDescriptorDacl(&descriptor, TRUE, &rights.list, FALSE);
    SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);

    wchar_t *wide = wide_path(path);
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, &descriptor, FALSE};
    bool is_made = wide && (checked(CreateDirectoryW(wide, &attributes)) || errno == EEXIST);
    free(wide);
    return is_made;
}

static bool make_folders(const char *path)
{
    return make_folder(path) || (errno == ENOENT && for_parent(path, make_folders) && make_folder(path));
}

static HANDLE hold_folder(const char *path)
{
    wchar_t *wide = wide_path(path);
    if (!wide)
        return NULL;
    HANDLE handle = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, NULL);
    bool is_open = checked(handle != INVALID_HANDLE_VALUE);
    free(wide);
    return is_open ? handle : NULL;
}

bool os_private_open(struct os_folder *folder, const char *path, bool may_create)
{
    HANDLE handle = hold_folder(path);
    if (!handle && errno == ENOENT && may_create && make_folders(path))
        handle = hold_folder(path);
    if (!handle)
        return false;
    struct open_folder *open = malloc(sizeof *open);
    if (!open) {
        CloseHandle(handle);
        return false;
    }
    char *real = path_of_handle(handle); /* Some virtual drives cannot tell. */
    *open = (struct open_folder){handle, real ? real : strdup(path)};
    folder->number = (intptr_t)open;
    if (open->path && for_parent(open->path, is_private_path) && is_private_folder(handle, RIGHTS_TO_CHANGE))
        return true;
    os_private_close(*folder);
    return false;
}

void os_private_close(struct os_folder folder)
{
    struct open_folder *open = (struct open_folder *)folder.number;
    CloseHandle(open->handle);
    free(open->path);
    free(open);
}

static bool can_fill(const char *path)
{
    HANDLE handle = open_path(path, FILE_ADD_SUBDIRECTORY, OPEN_EXISTING, 0);
    return handle ? CloseHandle(handle) : errno == ENOENT && for_parent(path, can_fill);
}

bool os_private_examine(const char *path)
{
    return (is_private_path(path) || errno == ENOENT) && can_fill(path);
}

/* To be freed. */
static wchar_t *path_in(struct os_folder folder, const char *name)
{
    char *path;
    if (asprintf(&path, "%s/%s", ((struct open_folder *)folder.number)->path, name) < 0)
        return NULL;
    wchar_t *wide = wide_path(path);
    free(path);
    return wide;
}

static HANDLE open_in(struct os_folder folder, const char *name, DWORD access, DWORD disposition)
{
    wchar_t *path = path_in(folder, name);
    if (!path)
        return NULL;
    HANDLE handle = CreateFileW(path, access, SHARE_ALL, NULL, disposition, FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    bool is_open = checked(handle != INVALID_HANDLE_VALUE);
    free(path);
    return is_open ? handle : NULL;
}

bool os_private_read(struct os_folder folder, const char *name, struct os_file *file)
{
    HANDLE handle = open_in(folder, name, GENERIC_READ, OPEN_EXISTING);
    file->number = (intptr_t)handle;
    if (!handle || keeps_from_others(handle, RIGHTS_TO_CHANGE))
        return handle;
    CloseHandle(handle);
    return false;
}

bool os_private_create(struct os_folder folder, const char *name, struct os_file *file)
{
    file->number = (intptr_t)open_in(folder, name, GENERIC_WRITE, CREATE_NEW);
    return file->number;
}

/* A file cannot be replaced while a reader or a virus scanner has it open. */
bool os_private_rename(struct os_folder folder, const char *from, const char *to)
{
    wchar_t *old_path = path_in(folder, from), *new_path = path_in(folder, to);
    bool is_renamed = old_path && new_path && checked(MoveFileExW(old_path, new_path, MOVEFILE_REPLACE_EXISTING));
    free(old_path);
    free(new_path);
    return is_renamed || fail_with(errno == EACCES ? EBUSY : errno);
}

void os_private_remove(struct os_folder folder, const char *name)
{
    wchar_t *path = path_in(folder, name);
    if (path)
        DeleteFileW(path);
    free(path);
}

static uint64_t nanoseconds_of(FILETIME time)
{
    return calendar_nanoseconds((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

void os_private_list(struct os_folder folder,
                     void (*visit)(const char *name, const struct os_file_status *status, void *data), void *data)
{
    wchar_t *pattern = path_in(folder, "*");
    WIN32_FIND_DATAW entry;
    HANDLE search = pattern ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    free(pattern);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        struct os_file_status status = {
            .kind = entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_ORDINARY_FILE,
            .size = (uint64_t)entry.nFileSizeHigh << 32 | entry.nFileSizeLow,
            .read_at = nanoseconds_of(entry.ftLastAccessTime),
            .written_at = nanoseconds_of(entry.ftLastWriteTime),
            .changed_at = nanoseconds_of(entry.ftLastWriteTime),
        };
        char *name = narrow_text(entry.cFileName);
        if (name && name[0] != '.')
            visit(name, &status, data);
        free(name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

enum os_lock_result os_private_lock(struct os_folder folder, const char *name, bool may_create, struct os_handle *lock,
                                    uint64_t *renewed_at)
{
    HANDLE handle = open_in(folder, name, GENERIC_READ | GENERIC_WRITE, may_create ? OPEN_ALWAYS : OPEN_EXISTING);
    if (!handle)
        return OS_LOCK_UNAVAILABLE;
    if (LockFile(handle, 0, 0, 1, 0)) {
        *lock = handle_from(handle);
        return OS_LOCK_TAKEN;
    }
    struct os_file_status status = {0};
    bool is_busy =
        GetLastError() == ERROR_LOCK_VIOLATION && os_file_status((struct os_file){(intptr_t)handle}, &status);
    *renewed_at = status.written_at;
    CloseHandle(handle);
    if (!is_busy) /* This file system has no locks. */
        os_private_remove(folder, name);
    return is_busy ? OS_LOCK_BUSY : OS_LOCK_UNAVAILABLE;
}

void os_lock_renew(const struct os_handle *lock)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(system_handle(lock), NULL, NULL, &now);
}

/* Only Linux's profiler opens a kernel's file again. */
char *os_private_path(__attribute__((unused)) const char *path)
{
    errno = ENOSYS;
    return NULL;
}

bool os_make_secret_folder(const char *path)
{
    return make_folder(path) && (path_keeps_from_others(path, RIGHTS_TO_CHANGE | RIGHTS_TO_READ) || fail_with(EACCES));
}
