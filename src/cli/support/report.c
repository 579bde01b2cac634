#include "cli/support/report.h"

#include <stdio.h>
#include <stdlib.h>

json_t *json_text(const char *text)
{
    char *printable = string_printable(text);
    json_t *string = json_string(printable);
    free(printable);
    return string;
}

json_t *json_take_text(char *text)
{
    json_t *string = json_text(text);
    free(text);
    return string;
}

json_t *json_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_format_list(format, arguments);
    va_end(arguments);
    return json_take_text(text);
}

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

long long member_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

void member_add(json_t *object, const char *key, uint64_t amount)
{
    uint64_t sum = (uint64_t)member_integer(object, key) + amount;
    json_object_set_new(object, key, json_integer((json_int_t)sum));
}

bool has_status(const json_t *object, const char *statuses)
{
    return string_has_word(statuses, member_text(object, "status"));
}

json_t *report_new(const char *kind, int version)
{
    return json_pack("{s:s+, s:i, s:s}", "format", "clarion-", kind, "version", version, "clarion", CLARION_VERSION);
}

void report_print(const json_t *report)
{
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
}
