#include "toolchain/inspection.h"

#include "os/places.h"
#include "os/private.h"
#include "os/process.h"
#include "toolchain/digest.h"
#include "util/environment.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unsigned chosen_inspections(void)
{
    return (environment_flag("CLARION_CHECK", false) ? INSPECTION_CHECK : 0) |
           (environment_flag("CLARION_DEBUG", false) ? INSPECTION_DEBUG : 0);
}

bool keeps_lines(void)
{
    return environment_flag("CLARION_PROFILE_LINES", false) && !chosen_inspections();
}

static bool make_secret_folder(const struct text *path)
{
    return !path->failed && os_make_secret_folder(path->data);
}

/* Its path depends on its contents, so processes that write it at once write the same bytes. */
static bool write_source(const struct text *path, const struct text *source)
{
    struct os_file file;
    if (path->failed || !os_file_open(&file, path->data, OS_FILE_WRITE_IN_PLACE))
        return false;
    bool is_written = os_file_write(file, source->data, source->size);
    return os_file_close(file) && is_written;
}

bool save_source(const char *name, const struct text *source, struct text *path)
{
    text_print(path, "%s/clarion-sources-%u", os_temporary_folder(), os_user_id());
    bool is_saved = make_secret_folder(path);
    if (is_saved) {
        struct digest digest = {0};
        digest_add(&digest, source->data, source->size);
        text_print(path, "/%016" PRIx64, digest.low);
        is_saved = make_secret_folder(path);
    }
    if (is_saved) {
        text_print(path, "/%s", basename(name));
        is_saved = write_source(path, source);
    }
    if (!is_saved)
        fprintf(stderr, "clarion: cannot save a source for the debugger in %s: %s\n", text_string(path),
                strerror(errno));
    return is_saved;
}
