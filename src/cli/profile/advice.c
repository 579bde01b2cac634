#include "cli/profile/advice.h"

json_t *advice_add(json_t *list, const char *kind, json_t *title, json_t *fix)
{
    json_t *advice =
        json_pack("{s:s, s:o, s:[], s:[], s:o}", "kind", kind, "title", title, "places", "evidence", "fix", fix);
    json_array_append_new(list, advice);
    return advice;
}

void advice_evidence(json_t *advice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(json_object_get(advice, "evidence"), json_take_text(string_format_list(format, arguments)));
    va_end(arguments);
}

json_t *advice_gather(const struct recording *recording, const struct list *uses)
{
    json_t *list = json_array();
    FOR_EACH (const struct kernel_use, use, *uses) {
        advise_on_memory(list, recording, use);
        advise_on_local_size(list, use);
    }
    advise_on_host(list, recording);
    return list;
}
