/* JSON: the output of --json, and how a child process sends its results. */
#ifndef CLARION_CLI_SUPPORT_REPORT_H
#define CLARION_CLI_SUPPORT_REPORT_H

#include "cli/support/strings.h"

#include <jansson.h>

/* A JSON string from any bytes (see string_printable). Jansson's own constructors refuse invalid UTF-8. */
json_t *json_text(const char *text);
json_t *json_format(const char *format, ...) PRINTF_LIKE(1);
/* The same as json_text, and frees the text. */
json_t *json_take_text(char *text);

/* A member's value; "" or 0 if there is none. */
const char *member_text(const json_t *object, const char *key);
long long member_integer(const json_t *object, const char *key);
/* Adds to a member, which may be missing. */
void member_add(json_t *object, const char *key, uint64_t amount);
/* Whether its "status" is one of these, which spaces separate. */
bool has_status(const json_t *object, const char *statuses);

/* {"format": "clarion-KIND", "version": VERSION, "clarion": RELEASE}. Raise the version when a field changes its
 * meaning or goes away. */
json_t *report_new(const char *kind, int version);
void report_print(const json_t *report);

#endif
