#include "toolchain/complaints.h"

#include "abi/source_marks.h"
#include "toolchain/mend.h"
#include "util/numbers.h"

#include <string.h>

#define ERROR_LABEL "error: "

/* A name that clang takes for a keyword causes many different errors, but each quotes its line. */
static const struct {
    const char *text;
    enum remedy remedy;
    bool breaks_standard;
} kinds[] = {
    {"kernel functions cannot be declared static", REMEDY_REWRITE, true},
    {"follows non-static declaration", REMEDY_REWRITE, true},
    {"declaration specifier", REMEDY_REWRITE, false},
    {"cannot be called 'main'", REMEDY_REWRITE, true},
    {"generic", REMEDY_REWRITE, false},
    {"pipe", REMEDY_REWRITE, false},
    {"asm", REMEDY_REWRITE, false},
    {"typeof", REMEDY_REWRITE, false},
    {"vec_step", REMEDY_REWRITE, false},
    {"amd_", REMEDY_REWRITE, false},
    {"undefined function", REMEDY_INLINE_BODIES, false},
    {"__attribute__", REMEDY_INLINE_BODIES, false}, /* from the prelude's macro for `kernel` */
    {"pasting formed", REMEDY_INLINE_BODIES, false},
    {"__forceinline", REMEDY_INLINE_BODIES, false},
    {"variables in function scope cannot be declared static", REMEDY_STATIC_STORAGE, true},
    {"variable cannot be declared in constant address space", REMEDY_STATIC_STORAGE, true},
    {"variables in the constant address space can only be declared", REMEDY_STATIC_STORAGE, true},
    {"variable must reside in constant address space", REMEDY_STATIC_STORAGE, true},
    {"changes address space of pointer", REMEDY_STATIC_STORAGE, true},
    {"cannot be declared as a pointer to a pointer", REMEDY_STATIC_STORAGE, true},
    {"undeclared identifier 'printf'", REMEDY_STATIC_STORAGE, true},
    {"undeclared identifier 'popcount'", REMEDY_STATIC_STORAGE, true},
    {"half' is not allowed", REMEDY_HALVES, true},
    {"requires cl_khr_fp16", REMEDY_HALVES, true},
    {"undeclared identifier 'intel_sub_group_", REMEDY_GROUP_BUILTINS, false},
    {"undeclared identifier 'work_group_", REMEDY_GROUP_BUILTINS, false},
    {"undeclared identifier 'async_work_group_copy_", REMEDY_GROUP_BUILTINS, false},
    {"arguments to function call", REMEDY_OVERLOADS, false},
    {HIDDEN_BUILTIN_WARNING, REMEDY_OVERLOADS, false},
    {"passing argument to parameter", REMEDY_OVERLOADS, false},
};
_Static_assert(ARRAY_LENGTH(kinds) <= 8 * sizeof(complaint_set), "each kind needs a bit");

/* A name that has been given the prefix is no longer a cause. */
static const char *find_complaint(const struct text *log, const char *text)
{
    const size_t skipped = strlen(OWN_NAME_PREFIX);
    const char *start = text_string(log), *at = strstr(start, text);
    while (at && (size_t)(at - start) >= skipped && memcmp(at - skipped, OWN_NAME_PREFIX, skipped) == 0)
        at = strstr(at + 1, text);
    return at;
}

complaint_set complaints_in(const struct text *log)
{
    complaint_set complaints = 0;
    for (size_t kind = 0; kind < ARRAY_LENGTH(kinds); kind++)
        complaints |= find_complaint(log, kinds[kind].text) ? 1U << kind : 0;
    return complaints;
}

unsigned remedies_for(complaint_set complaints)
{
    unsigned remedies = 0;
    for (size_t kind = 0; kind < ARRAY_LENGTH(kinds); kind++)
        remedies |= complaints >> kind & 1 ? kinds[kind].remedy : 0;
    return remedies;
}

void complaints_as_warnings(const struct text *log, struct text *warnings)
{
    for (size_t kind = 0; kind < ARRAY_LENGTH(kinds); kind++) {
        const char *line = find_complaint(log, kinds[kind].text);
        if (!line || !kinds[kind].breaks_standard)
            continue;
        while (line > log->data && line[-1] != '\n')
            line--;
        const char *end = strchrnul(line, '\n');
        const char *label = memmem(line, (size_t)(end - line), ERROR_LABEL, strlen(ERROR_LABEL));
        const char *message = label ? label + strlen(ERROR_LABEL) : NULL;
        if (message)
            text_print(warnings, "%.*swarning: other drivers may refuse this: %.*s\n", (int)(label - line), line,
                       (int)(end - message), message);
    }
}

void append_with_own_names(const struct text *log, struct text *result)
{
    const char *rest = text_string(log);
    for (const char *prefix; (prefix = strstr(rest, OWN_NAME_PREFIX)); rest = prefix + strlen(OWN_NAME_PREFIX))
        text_append(result, rest, (size_t)(prefix - rest));
    text_append(result, rest, strlen(rest));
}
