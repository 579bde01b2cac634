#include "cli/profile/sources.h"

#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "os/path.h"
#include "trace/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *source_file_name(const struct traced_object *program)
{
    return string_format("%012" PRIx64 ".cl", content_hash(program->text, strlen(program->text), 0) >> 16);
}

void sources_save(const struct recording *recording, const char *folder)
{
    if (!os_make_folder(folder))
        fail(STATUS_USAGE, "cannot make the folder %s: %s", folder, strerror(errno));
    FOR_EACH (const struct traced_object, object, recording->objects) {
        if (object->record->kind != OBJECT_PROGRAM || !*object->text)
            continue;
        char *name = source_file_name(object), *path = string_format("%s/%s", folder, name);
        save_file(path, object->text, strlen(object->text));
        free(path);
        free(name);
    }
}
