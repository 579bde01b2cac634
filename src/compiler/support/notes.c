#include "compiler/support/notes.h"

#include "compiler/support/arena.h"

#include <string.h>

static const char *lines = "";

void add_note(const char *note)
{
    const char *line = arena_format("  %s\n", note);
    if (!strstr(lines, line))
        lines = arena_format("%s%s", lines, line);
}

void forget_notes(void)
{
    lines = "";
}

const char *list_notes(void)
{
    return lines;
}
