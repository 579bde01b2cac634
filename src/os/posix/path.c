#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool os_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool os_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool os_path_allows(const char *path, unsigned rights)
{
    return access(path, (rights & OS_MAY_READ ? R_OK : 0) | (rights & OS_MAY_WRITE ? W_OK : 0) |
                            (rights & OS_MAY_RUN ? X_OK : 0)) == 0;
}

bool os_path_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool os_is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    return !stat(first, &one) && !stat(second, &other) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool os_enter_folder(const char *path)
{
    return chdir(path) == 0;
}

bool os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

char *os_working_folder(void)
{
    return get_current_dir_name();
}

char *os_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *os_link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : strndup(target, (size_t)length);
}

char *os_make_temporary_file(const char *start)
{
    char *path;
    if (asprintf(&path, "%sXXXXXX", start) < 0)
        return NULL;
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0 && close(file) == 0)
        return path;
    free(path);
    return NULL;
}

bool os_list_folder(const char *folder, os_path_visitor *visit, void *data)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int index = 0; index < count; free(entries[index++]))
        if (strcmp(entries[index]->d_name, ".") != 0 && strcmp(entries[index]->d_name, "..") != 0)
            visit(entries[index]->d_name, data);
    if (count >= 0)
        free((void *)entries);
    return count >= 0;
}

void os_match_paths(const char *pattern, os_path_visitor *visit, void *data)
{
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t index = 0; index < found.gl_pathc; index++)
        visit(found.gl_pathv[index], data);
    globfree(&found);
}

bool os_path_group(const char *path, unsigned *number, const char **name)
{
    struct stat status;
    if (stat(path, &status) != 0 || !status.st_gid || !(status.st_mode & S_IRGRP) || !(status.st_mode & S_IWGRP))
        return false;
    const struct group *group = getgrgid(status.st_gid);
    *number = status.st_gid;
    *name = group ? group->gr_name : NULL;
    return true;
}
