#include "toolchain/inspection.h"

#include "toolchain/digest.h"
#include "toolchain/files.h"
#include "util/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

unsigned chosen_inspections(void)
{
    return (environment_flag("CLARION_CHECK", false) ? INSPECTION_CHECK : 0) |
           (environment_flag("CLARION_DEBUG", false) ? INSPECTION_DEBUG : 0);
}

/* Anybody may have made an entry of that name in the temporary folder. */
static bool make_private_folder(const struct text *path)
{
    struct stat status;
    if (path->failed || (mkdir(path->data, 0700) != 0 && errno != EEXIST) || lstat(path->data, &status) != 0)
        return false;
    errno = EACCES;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

/* Its path depends on its contents, so processes that write it at once write the same bytes. */
static bool write_source(const struct text *path, const struct text *source)
{
    int file = path->failed ? -1 : open(path->data, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    bool is_written = write_all(file, source->data, source->size);
    return close(file) == 0 && is_written;
}

bool save_source(const char *name, const struct text *source, struct text *path)
{
    const char *temporary = environment_text("TMPDIR"), *slash = strrchr(name, '/');
    text_print(path, "%s/clarion-sources-%u", temporary && *temporary == '/' ? temporary : "/tmp", geteuid());
    bool is_saved = make_private_folder(path);
    if (is_saved) {
        struct digest digest = {0};
        digest_add(&digest, source->data, source->size);
        text_print(path, "/%016" PRIx64, digest.low);
        is_saved = make_private_folder(path);
    }
    if (is_saved) {
        text_print(path, "/%s", slash ? slash + 1 : name);
        is_saved = write_source(path, source);
    }
    if (!is_saved)
        fprintf(stderr, "clarion: cannot save a source for the debugger in %s: %s\n", text_string(path),
                strerror(errno));
    return is_saved;
}
