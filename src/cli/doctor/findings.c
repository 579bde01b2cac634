#include "cli/doctor/doctor.h"

#include "cli/support/options.h"
#include "cli/support/terminal.h"

#include <stdlib.h>

enum { INDENT = 9 };

#define FORMATTED(doctor, pattern, text)                                                                               \
    va_list arguments;                                                                                                 \
    va_start(arguments, pattern);                                                                                      \
    const char *text = keep(doctor, string_format_list(pattern, arguments));                                           \
    va_end(arguments)

char *keep(struct doctor *doctor, char *memory)
{
    doctor->memory = reallocate(doctor->memory, doctor->memory_count + 1, sizeof *doctor->memory);
    doctor->memory[doctor->memory_count++] = memory;
    return memory;
}

const char *format(struct doctor *doctor, const char *format, ...)
{
    FORMATTED(doctor, format, text);
    return text;
}

const char *shell_word(struct doctor *doctor, const char *text)
{
    return keep(doctor, string_shell_word(text));
}

void finding(struct doctor *doctor, enum level level, const char *name, const char *format, ...)
{
    static const char *const levels[] = {"ok", "warning", "fault"}, *const labels[] = {"ok", "warning", "FAULT"};
    static const enum colour colours[] = {COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED};
    FORMATTED(doctor, format, message);
    json_t *entry = json_pack("{s:s, s:s, s:o, s:[]}", "check", name, "level", levels[level], "message",
                              json_text(message), "fixes");
    json_array_append_new(doctor->findings, entry);
    if (shared_options.json)
        return;
    progress_clear();
    print_coloured(colours[level], "%-*s", INDENT, labels[level]);
    puts(member_text(entry, "message"));
}

static json_t *latest(const struct doctor *doctor)
{
    return json_array_get(doctor->findings, json_array_size(doctor->findings) - 1);
}

void detail(struct doctor *doctor, const char *text)
{
    if (!*text)
        return;
    json_object_set_new(latest(doctor), "details", json_text(text));
    if (!shared_options.json)
        print_indented(INDENT, member_text(latest(doctor), "details"));
}

void fix(struct doctor *doctor, const char *format, ...)
{
    FORMATTED(doctor, format, text);
    json_t *fixes = json_object_get(latest(doctor), "fixes"), *entry = json_text(text);
    if (!shared_options.json) {
        print_coloured(COLOUR_BOLD, "%*s%s ", INDENT, "", json_array_size(fixes) ? " or:" : "fix:");
        puts(json_string_value(entry));
    }
    json_array_append_new(fixes, entry);
}
