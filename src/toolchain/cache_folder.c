#include "toolchain/cache_folder.h"

#include "os/places.h"
#include "util/environment.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static bool is_turned_on(void)
{
    return environment_flag("CLARION_CACHE", true);
}

bool cache_folder_path(struct text *path)
{
    const char *chosen = environment_text("CLARION_CACHE_DIR"), *below, *usual = os_cache_folder(&below);
    if (!is_turned_on() || (!chosen && !usual))
        return false;
    if (chosen)
        text_print(path, "%s", chosen);
    else
        text_print(path, "%s%s/clarion", usual, below);
    return !path->failed;
}

bool cache_shelf_path(unsigned shelf, struct text *path)
{
    if (!cache_folder_path(path))
        return false;
    text_print(path, "/%02x", shelf);
    return !path->failed;
}

static const char *describe(int error)
{
    if (error == OS_OWNED_BY_OTHER)
        return "another user owns it, or a folder in it";
    return error == OS_WRITABLE_BY_OTHERS ? "other users can write to it, or to a folder in it" : strerror(error);
}

/* Past a limit on the size of files, a message could end the process. */
static bool is_the_folders_fault(int error)
{
    return error != EFBIG && error != ENOMEM && error != EMFILE && error != ENFILE && error != EBADF && error != EBUSY;
}

void cache_report_fault(int error)
{
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    struct text folder = {0};
    if (is_the_folders_fault(error) && cache_folder_path(&folder) && !atomic_flag_test_and_set(&is_reported))
        fprintf(stderr,
                "clarion: cannot keep compiled kernels in %s: %s. Set CLARION_CACHE_DIR to another folder, or "
                "CLARION_CACHE to 0.\n",
                folder.data, describe(error));
    text_free(&folder);
}

static int find_fault(const char *folder)
{
    int error = os_private_examine(folder) ? 0 : errno;
    for (unsigned shelf = 0; !error && shelf < SHELF_COUNT; shelf++) {
        struct text path = {0};
        if (cache_shelf_path(shelf, &path) && !os_private_examine(path.data))
            error = errno;
        text_free(&path);
    }
    return error;
}

enum cache_verdict cache_examine(struct text *folder, struct text *reason)
{
    if (!is_turned_on())
        return CACHE_TURNED_OFF;
    if (!cache_folder_path(folder)) {
        text_print(reason, "this user has no home folder");
        return CACHE_UNUSABLE;
    }
    int error = find_fault(folder->data);
    if (error)
        text_print(reason, "%s", describe(error));
    return error ? CACHE_UNUSABLE : CACHE_USABLE;
}
