#include "cli/support/embedded.h"

#include "cli/support/terminal.h"

#include <string.h>

const char *embedded_text(const char *path)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    fail(STATUS_FAULT, "%s was not built into this command", path);
}
