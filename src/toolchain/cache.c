#include "toolchain/cache.h"

#include "toolchain/files.h"
#include "util/clock.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each shelf is a folder with an equal share of the size limit, so that a store looks at few files. */
enum { SHELF_COUNT = 64, DEFAULT_MEGABYTES = 1024, NAME_LENGTH = 32 };

/* An entry is a job's outputs, then this. */
struct trailer {
    uint64_t sizes[JOB_OUTPUT_COUNT];
    struct digest checksum; /* of the key and the outputs */
};

struct shelved_file {
    int64_t last_use;
    uint64_t size;
    char name[NAME_MAX + 1];
};

static const char *absolute_path_variable(const char *name)
{
    const char *value = environment_text(name);
    return value && value[0] == '/' ? value : NULL;
}

static bool append_shelf_path(struct digest key, struct text *path)
{
    if (!environment_flag("CLARION_CACHE", true))
        return false;
    const char *folder = environment_text("CLARION_CACHE_DIR");
    if (folder)
        text_print(path, "%s", folder);
    else if ((folder = absolute_path_variable("XDG_CACHE_HOME")))
        text_print(path, "%s/clarion", folder);
    else if ((folder = absolute_path_variable("HOME")))
        text_print(path, "%s/.cache/clarion", folder);
    else
        return false;
    text_print(path, "/%02x", (unsigned)(key.high % SHELF_COUNT));
    return !path->failed;
}

static void name_entry(struct digest key, char name[NAME_LENGTH + 1])
{
    snprintf(name, NAME_LENGTH + 1, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}

/* Entries hold machine code, so nobody else may be able to write them, or to swap the folders that lead to them. */
static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool is_private_shelf(int shelf)
{
    struct stat status;
    return fstat(shelf, &status) == 0 && is_private(&status) && fstatat(shelf, "..", &status, 0) == 0 &&
           is_private(&status);
}

static void make_folders(char *path)
{
    if (mkdir(path, S_IRWXU) == 0 || errno != ENOENT)
        return;
    char *slash = strrchr(path, '/');
    if (slash && slash != path) {
        *slash = '\0';
        make_folders(path);
        *slash = '/';
        mkdir(path, S_IRWXU);
    }
}

static int open_shelf(struct digest key, bool create)
{
    struct text path = {0};
    int shelf = -1;
    if (append_shelf_path(key, &path)) {
        if (create)
            make_folders(path.data);
        shelf = open(path.data, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    }
    text_free(&path);
    if (shelf >= 0 && !is_private_shelf(shelf)) {
        close(shelf);
        return -1;
    }
    return shelf;
}

static struct trailer make_trailer(struct digest key, const struct text outputs[JOB_OUTPUT_COUNT])
{
    struct trailer trailer = {.checksum = key};
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++) {
        trailer.sizes[output] = outputs[output].size;
        digest_add(&trailer.checksum, outputs[output].data, outputs[output].size);
    }
    return trailer;
}

static bool read_entry(int file, struct digest key, struct text outputs[JOB_OUTPUT_COUNT])
{
    struct stat status;
    struct trailer trailer;
    if (fstat(file, &status) != 0 || !is_private(&status))
        return false;
    off_t end = status.st_size - (off_t)sizeof trailer, offset = 0;
    if (end < 0 || pread(file, &trailer, sizeof trailer, end) != sizeof trailer)
        return false;
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++) {
        uint64_t size = trailer.sizes[output];
        if (size > (uint64_t)(end - offset) || !text_read_range(&outputs[output], file, offset, size))
            return false;
        offset += (off_t)size;
    }
    return digest_equal(make_trailer(key, outputs).checksum, trailer.checksum);
}

bool cache_load(struct digest key, struct text outputs[JOB_OUTPUT_COUNT])
{
    int shelf = open_shelf(key, false);
    if (shelf < 0)
        return false;
    char name[NAME_LENGTH + 1];
    name_entry(key, name);
    int file = openat(shelf, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(shelf);
    if (file < 0)
        return false;
    bool is_sound = read_entry(file, key, outputs);
    close(file);
    for (int output = 0; !is_sound && output < JOB_OUTPUT_COUNT; output++)
        text_free(&outputs[output]);
    return is_sound;
}

static uint64_t shelf_capacity(void)
{
    return environment_number("CLARION_CACHE_MEGABYTES", 1, UINT32_MAX, DEFAULT_MEGABYTES) * MIB / SHELF_COUNT;
}

static int newest_first(const void *left, const void *right)
{
    const struct shelved_file *a = left, *b = right;
    return (a->last_use < b->last_use) - (a->last_use > b->last_use);
}

/* Lists entries and abandoned drafts, but nothing else: the user may have named a folder that holds other things. */
static void list_shelf(int shelf, struct text *files)
{
    struct dirent **entries;
    int count = scandirat(shelf, ".", &entries, NULL, NULL);
    for (int index = 0; index < count; free(entries[index++])) {
        const struct dirent *entry = entries[index];
        struct stat status;
        if (strspn(entry->d_name, "0123456789abcdef") != NAME_LENGTH ||
            fstatat(shelf, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        struct shelved_file file = {.last_use = status.st_atime > status.st_mtime ? status.st_atime : status.st_mtime,
                                    .size = (uint64_t)status.st_size};
        memcpy(file.name, entry->d_name, strlen(entry->d_name));
        text_append(files, &file, sizeof file);
    }
    if (count >= 0)
        free((void *)entries);
}

/* Removes the files used longest ago, until the new entry fits or is alone. */
static void make_room(int shelf, uint64_t needed)
{
    struct text list = {0};
    list_shelf(shelf, &list);
    struct shelved_file *files = (struct shelved_file *)list.data;
    size_t count = list.size / sizeof *files;
    if (count)
        qsort(files, count, sizeof *files, newest_first);
    uint64_t capacity = shelf_capacity();
    for (size_t index = 0; index < count; index++) {
        needed += files[index].size;
        if (needed > capacity)
            unlinkat(shelf, files[index].name, 0);
    }
    text_free(&list);
}

static bool write_entry(int shelf, struct digest key, const struct text outputs[JOB_OUTPUT_COUNT])
{
    struct trailer trailer = make_trailer(key, outputs);
    uint64_t size = sizeof trailer;
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        size += outputs[output].size;
    make_room(shelf, size);

    char name[NAME_LENGTH + 1], draft[NAME_MAX + 1];
    name_entry(key, name);
    /* A killed writer leaves its draft, and in a container the next run has the same thread id. */
    snprintf(draft, sizeof draft, "%s.%d.%" PRIx64, name, gettid(), clock_nanoseconds());
    int file = openat(shelf, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    bool is_written = true;
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        is_written &= !outputs[output].failed && write_all(file, outputs[output].data, outputs[output].size);
    is_written &= write_all(file, &trailer, sizeof trailer);
    is_written &= close(file) == 0;
    if (is_written && renameat(shelf, draft, shelf, name) == 0)
        return true;
    unlinkat(shelf, draft, 0);
    return false;
}

bool cache_store(struct digest key, const struct text outputs[JOB_OUTPUT_COUNT])
{
    int shelf = open_shelf(key, true);
    if (shelf < 0)
        return false;
    bool is_stored = write_entry(shelf, key, outputs);
    close(shelf);
    return is_stored;
}

/* Whether this user and root alone decide what a folder's names lead to. */
static bool keeps_its_names(const char *folder)
{
    struct stat status;
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
           (status.st_uid == geteuid() || status.st_uid == 0) &&
           (!(status.st_mode & (S_IWGRP | S_IWOTH)) || (status.st_mode & S_ISVTX));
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
    return is_safe && lstat(path, &status) == 0 && is_private(&status);
}

void cache_entry_path(struct digest key, struct text *path)
{
    char name[NAME_LENGTH + 1];
    name_entry(key, name);
    struct text given = {0};
    bool has_cache = append_shelf_path(key, &given);
    text_print(&given, "/%s", name);
    char *real = has_cache && !given.failed ? realpath(given.data, NULL) : NULL;
    if (real && is_safe_to_reopen(real))
        text_print(path, "%s", real);
    free(real);
    text_free(&given);
}
