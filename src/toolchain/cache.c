#include "toolchain/cache.h"

#include "os/clock.h"
#include "os/thread.h"
#include "toolchain/cache_folder.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Drafts and claims have their entry's name, and a suffix. */
enum { DEFAULT_MEGABYTES = 1024, NAME_LENGTH = 32, LONG_NAME_SIZE = 64 };

/* Some file systems keep times only to two seconds. */
#define CLAIM_TIMEOUT_NANOSECONDS 3000000000U
#define LONGEST_NAP_NANOSECONDS 20000000U

/* An entry is a job's outputs, then this. */
struct trailer {
    uint64_t sizes[JOB_OUTPUT_COUNT];
    struct digest checksum; /* of the key and the outputs */
};

struct shelved_file {
    uint64_t last_use, size;
    char name[LONG_NAME_SIZE];
};

static bool append_shelf_path(struct digest key, struct text *path)
{
    return cache_shelf_path((unsigned)(key.high % SHELF_COUNT), path);
}

static void name_entry(struct digest key, char name[NAME_LENGTH + 1])
{
    snprintf(name, NAME_LENGTH + 1, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}

/* Entries hold machine code, so nobody else may be able to write them, or to swap the folders that lead to them. */
static bool open_shelf(struct digest key, bool is_for_writing, struct os_folder *shelf)
{
    struct text path = {0};
    bool has_cache = append_shelf_path(key, &path);
    bool is_open = has_cache && os_private_open(shelf, path.data, is_for_writing);
    if (has_cache && !is_open && is_for_writing)
        cache_report_fault(errno);
    text_free(&path);
    return is_open;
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

static bool read_entry(struct os_file file, struct digest key, struct text outputs[JOB_OUTPUT_COUNT])
{
    struct os_file_status status;
    struct trailer trailer;
    if (!os_file_status(file, &status) || status.size < sizeof trailer)
        return false;
    uint64_t end = status.size - sizeof trailer, offset = 0;
    if (!os_file_read(file, end, &trailer, sizeof trailer))
        return false;
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++) {
        uint64_t size = trailer.sizes[output];
        if (size > end - offset || !text_read_range(&outputs[output], file, offset, size))
            return false;
        offset += size;
    }
    return digest_equal(make_trailer(key, outputs).checksum, trailer.checksum);
}

bool cache_load(struct digest key, struct text outputs[JOB_OUTPUT_COUNT])
{
    struct os_folder shelf;
    if (!open_shelf(key, false, &shelf))
        return false;
    char name[NAME_LENGTH + 1];
    name_entry(key, name);
    struct os_file file;
    bool is_open = os_private_read(shelf, name, &file);
    os_private_close(shelf);
    if (!is_open)
        return false;
    bool is_sound = read_entry(file, key, outputs);
    os_file_close(file);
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

/* Lists entries and what was abandoned, but nothing else: the user may have named a folder that holds other things. */
static void list_file(const char *name, const struct os_file_status *status, void *files)
{
    if (strspn(name, "0123456789abcdef") != NAME_LENGTH || strlen(name) >= LONG_NAME_SIZE)
        return;
    struct shelved_file file = {.last_use = status->read_at > status->written_at ? status->read_at : status->written_at,
                                .size = status->size};
    memcpy(file.name, name, strlen(name));
    text_append(files, &file, sizeof file);
}

/* Removes the files used longest ago, until the new entry fits or is alone. */
static void make_room(struct os_folder shelf, uint64_t needed)
{
    struct text list = {0};
    os_private_list(shelf, list_file, &list);
    struct shelved_file *files = (struct shelved_file *)list.data;
    size_t count = list.size / sizeof *files;
    if (count)
        qsort(files, count, sizeof *files, newest_first);
    uint64_t capacity = shelf_capacity();
    for (size_t index = 0; index < count; index++) {
        needed += files[index].size;
        if (needed > capacity)
            os_private_remove(shelf, files[index].name);
    }
    text_free(&list);
}

static bool write_entry(struct os_folder shelf, struct digest key, const struct text outputs[JOB_OUTPUT_COUNT])
{
    struct trailer trailer = make_trailer(key, outputs);
    uint64_t size = sizeof trailer;
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        size += outputs[output].size;
    make_room(shelf, size);

    char name[NAME_LENGTH + 1], draft[LONG_NAME_SIZE];
    name_entry(key, name);
    /* A killed writer leaves its draft, and in a container the next run has the same thread id. */
    snprintf(draft, sizeof draft, "%s.%" PRIu32 ".%" PRIx64, name, os_thread_id(), clock_nanoseconds());
    struct os_file file;
    if (!os_private_create(shelf, draft, &file))
        return false;
    bool is_written = true;
    for (int output = 0; is_written && output < JOB_OUTPUT_COUNT; output++)
        is_written = os_file_write(file, outputs[output].data, outputs[output].size);
    is_written = is_written && os_file_write(file, &trailer, sizeof trailer);
    if (os_file_close(file) && is_written && os_private_rename(shelf, draft, name))
        return true;
    os_private_remove(shelf, draft);
    return false;
}

bool cache_store(struct digest key, const struct text outputs[JOB_OUTPUT_COUNT])
{
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        if (outputs[output].failed)
            return false;
    struct os_folder shelf;
    if (!open_shelf(key, true, &shelf))
        return false;
    bool is_stored = write_entry(shelf, key, outputs);
    if (!is_stored && errno != ENOENT) /* A shelf that was just deleted is made again. */
        cache_report_fault(errno);
    os_private_close(shelf);
    return is_stored;
}

/* A claim is a locked file. Its holder removes it when done, and one who dies leaves it unlocked. */
static _Thread_local struct {
    struct os_handle lock;
    struct digest key;
    int cancel_state;
} claim;

static void name_claim(char name[LONG_NAME_SIZE])
{
    name_entry(claim.key, name);
    snprintf(name + NAME_LENGTH, LONG_NAME_SIZE - NAME_LENGTH, ".claim");
}

/* If the holder finishes, this takes no claim: what it could not store, as after an error, each makes for itself. */
static void await_claim(struct os_folder shelf, const char *name)
{
    uint64_t start = clock_nanoseconds(), last_sign_of_life = start, seen = 0, renewed_at;
    for (bool may_create = true; os_private_lock(shelf, name, may_create, &claim.lock, &renewed_at) == OS_LOCK_BUSY;) {
        uint64_t now = clock_nanoseconds();
        if (renewed_at != seen)
            last_sign_of_life = now;
        else if (may_create) /* The stopped holder's file could not be removed. */
            return;
        seen = renewed_at;
        may_create = now - last_sign_of_life > CLAIM_TIMEOUT_NANOSECONDS;
        if (may_create)
            os_private_remove(shelf, name);
        else
            clock_sleep(min_size((now - start) / 16 + 500000, LONGEST_NAP_NANOSECONDS));
    }
}

void cache_claim(struct digest key)
{
    claim.cancel_state = os_thread_defer_cancelling();
    claim.key = key;
    struct os_folder shelf;
    if (!open_shelf(key, true, &shelf))
        return;
    char name[LONG_NAME_SIZE];
    name_claim(name);
    await_claim(shelf, name);
    os_private_close(shelf);
}

void cache_renew_claim(void)
{
    if (claim.lock.is_open)
        os_lock_renew(&claim.lock);
}

void cache_end_claim(void)
{
    struct os_folder shelf;
    if (claim.lock.is_open && open_shelf(claim.key, false, &shelf)) {
        char name[LONG_NAME_SIZE];
        name_claim(name);
        os_private_remove(shelf, name);
        os_private_close(shelf);
    }
    os_handle_close(&claim.lock);
    os_thread_allow_cancelling(claim.cancel_state);
}

void cache_entry_path(struct digest key, struct text *path)
{
    char name[NAME_LENGTH + 1];
    name_entry(key, name);
    struct text given = {0};
    bool has_cache = append_shelf_path(key, &given);
    text_print(&given, "/%s", name);
    char *real = has_cache && !given.failed ? os_private_path(given.data) : NULL;
    if (real)
        text_print(path, "%s", real);
    free(real);
    text_free(&given);
}
