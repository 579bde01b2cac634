#include "os/private.h"

#include "os/posix/handles.h"
#include "os/posix/own_group.h"
#include "os/posix/status.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

static bool fail_with(int error)
{
    errno = error;
    return false;
}

/* Where there is an access list, the group's bits stand for all who are on it. The name is relative to the folder. */
static bool others_can_write(int folder, const char *name, const struct stat *status)
{
    if (!(status->st_mode & S_IWGRP) || status->st_mode & S_IWOTH)
        return status->st_mode & S_IWOTH;
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return true;
    bool has_list = fgetxattr(file, ACCESS_LIST, NULL, 0) > 0;
    close(file);
    return has_list || !is_own_group(status->st_gid);
}

static bool is_private(int folder, const char *name, const struct stat *status)
{
    if (status->st_uid != geteuid())
        return fail_with(OS_OWNED_BY_OTHER);
    return !others_can_write(folder, name, status) || fail_with(OS_WRITABLE_BY_OTHERS);
}

static bool is_private_folder(int folder, const char *name)
{
    struct stat status;
    return fstatat(folder, name, &status, 0) == 0 && (S_ISDIR(status.st_mode) || fail_with(ENOTDIR)) &&
           is_private(folder, name, &status);
}

static bool discard(int descriptor)
{
    int error = errno;
    close(descriptor);
    return fail_with(error);
}

/* Calls the function on the path of the folder above. */
static bool for_parent(const char *path, bool (*function)(const char *parent))
{
    const char *slash = strrchr(path, '/');
    char *parent = slash ? strndup(path, slash == path ? 1 : (size_t)(slash - path)) : strdup(".");
    bool result = parent && (strcmp(parent, path) != 0 || fail_with(ENOENT)) && function(parent);
    int error = errno;
    free(parent);
    errno = error;
    return result;
}

static bool make_folders(const char *path)
{
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST)
        return true;
    return errno == ENOENT && for_parent(path, make_folders) && (mkdir(path, S_IRWXU) == 0 || errno == EEXIST);
}

bool os_private_open(struct os_folder *folder, const char *path, bool may_create)
{
    int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC, descriptor = open(path, flags);
    if (descriptor < 0 && errno == ENOENT && may_create && make_folders(path))
        descriptor = open(path, flags);
    folder->number = descriptor = above_standard_streams(descriptor);
    if (descriptor < 0)
        return false;
    return (is_private_folder(descriptor, "..") && is_private_folder(descriptor, ".")) || discard(descriptor);
}

void os_private_close(struct os_folder folder)
{
    discard((int)folder.number);
}

static bool can_fill(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK | X_OK, AT_EACCESS) == 0 || (errno == ENOENT && for_parent(path, can_fill));
}

bool os_private_examine(const char *path)
{
    return (is_private_folder(AT_FDCWD, path) || errno == ENOENT) && can_fill(path);
}

bool os_private_read(struct os_folder folder, const char *name, struct os_file *file)
{
    int descriptor = openat((int)folder.number, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    file->number = descriptor = above_standard_streams(descriptor);
    if (descriptor < 0)
        return false;
    struct stat status;
    return (fstat(descriptor, &status) == 0 && is_private((int)folder.number, name, &status)) || discard(descriptor);
}

bool os_private_create(struct os_folder folder, const char *name, struct os_file *file)
{
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    file->number = above_standard_streams(openat((int)folder.number, name, flags, S_IRUSR | S_IWUSR));
    return file->number >= 0;
}

bool os_private_rename(struct os_folder folder, const char *from, const char *to)
{
    return renameat((int)folder.number, from, (int)folder.number, to) == 0;
}

void os_private_remove(struct os_folder folder, const char *name)
{
    int error = errno;
    unlinkat((int)folder.number, name, 0);
    errno = error;
}

void os_private_list(struct os_folder folder,
                     void (*visit)(const char *name, const struct os_file_status *status, void *data), void *data)
{
    struct dirent **entries;
    int count = scandirat((int)folder.number, ".", &entries, NULL, NULL);
    for (int index = 0; index < count; free(entries[index++])) {
        const char *name = entries[index]->d_name;
        struct stat found;
        if (name[0] != '.' && fstatat((int)folder.number, name, &found, AT_SYMLINK_NOFOLLOW) == 0) {
            struct os_file_status status = status_from_stat(&found);
            visit(name, &status, data);
        }
    }
    if (count >= 0)
        free((void *)entries);
}

enum os_lock_result os_private_lock(struct os_folder folder, const char *name, bool may_create, struct os_handle *lock,
                                    uint64_t *renewed_at)
{
    int flags = O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | (may_create ? O_CREAT : 0);
    handles_lock();
    bool is_open = handle_adopt(lock, openat((int)folder.number, name, flags, S_IRUSR | S_IWUSR));
    handles_unlock();
    if (!is_open)
        return OS_LOCK_UNAVAILABLE;
    if (flock(lock->number, LOCK_EX | LOCK_NB) == 0)
        return OS_LOCK_TAKEN;
    struct os_file_status status = {0};
    bool is_busy = errno == EWOULDBLOCK && os_file_status((struct os_file){lock->number}, &status);
    *renewed_at = status.written_at;
    os_handle_close(lock);
    if (!is_busy) /* This file system has no locks. */
        os_private_remove(folder, name);
    return is_busy ? OS_LOCK_BUSY : OS_LOCK_UNAVAILABLE;
}

void os_lock_renew(const struct os_handle *lock)
{
    futimens(handle_descriptor(lock), NULL);
}

/* Whether this user and root alone decide what a folder's names lead to. */
static bool keeps_its_names(const char *folder)
{
    struct stat status;
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
           (status.st_uid == geteuid() || status.st_uid == 0) &&
           (status.st_mode & S_ISVTX || !others_can_write(AT_FDCWD, folder, &status));
}

static bool is_safe_to_reopen(char *path)
{
    bool is_safe = true;
    for (char *slash = path; is_safe && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        is_safe = keeps_its_names(path);
        *slash = '/';
    }
    struct stat status;
    return is_safe && lstat(path, &status) == 0 && is_private(AT_FDCWD, path, &status);
}

char *os_private_path(const char *path)
{
    char *real = realpath(path, NULL);
    if (!real || is_safe_to_reopen(real))
        return real;
    free(real);
    return NULL;
}

bool os_make_secret_folder(const char *path)
{
    struct stat status;
    if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
        return false;
    errno = EACCES;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO));
}
