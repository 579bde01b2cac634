#include "cli/profile/advice.h"

#include "cli/profile/roofline.h"
#include "cli/profile/words.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_PERCENTAGE = 1 };

json_t *advice_add(json_t *list, const char *kind, uint64_t saving, json_t *title, json_t *fix)
{
    json_t *advice = json_pack("{s:s, s:o, s:I, s:[], s:[], s:o}", "kind", kind, "title", title, "saving_ns",
                               (json_int_t)saving, "places", "evidence", "fix", fix);
    json_array_append_new(list, advice);
    return advice;
}

json_t *advice_add_for(json_t *list, const char *kind, const struct kernel_use *use, double fraction, const char *fault,
                       json_t *fix)
{
    uint64_t saving = share_of(use->all.total, fraction);
    json_t *advice = advice_add(list, kind, saving, json_format("%s: %s", use->label, fault), fix);
    json_object_set_new(advice, "kernel", json_text(command_name(use->all.first)));
    return advice;
}

void advice_evidence(json_t *advice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(json_object_get(advice, "evidence"), json_take_text(string_format_list(format, arguments)));
    va_end(arguments);
}

static int compare_savings(const void *left, const void *right)
{
    const json_t *a = *(void *const *)left, *b = *(void *const *)right;
    return ORDER(member_integer(b, "saving_ns"), member_integer(a, "saving_ns"));
}

static void keep_worthwhile(struct list *kept, const json_t *pieces, uint64_t whole)
{
    size_t i;
    json_t *piece;
    json_array_foreach (pieces, i, piece)
        if (percentage((uint64_t)member_integer(piece, "saving_ns"), whole) >= LEAST_PERCENTAGE)
            list_add(kept, piece);
}

/* No fix takes a kernel above its roof, and near that the suspects are probably innocent. */
static void advise_on_kernel(json_t *list, const struct recording *recording, const struct kernel_use *use)
{
    json_t *roofline = roofline_of(recording, use);
    double share = fmax(json_number_value(json_object_get(roofline, "memory_share")),
                        json_number_value(json_object_get(roofline, "arithmetic_share")));
    json_decref(roofline);
    if (share > 0.5)
        return;
    size_t first = json_array_size(list);
    advise_on_memory(list, use);
    advise_on_local_size(list, use);
    json_int_t most = (json_int_t)share_of(use->all.total, 1 - share);
    for (size_t i = first; i < json_array_size(list); i++)
        if (member_integer(json_array_get(list, i), "saving_ns") > most)
            json_object_set_new(json_array_get(list, i), "saving_ns", json_integer(most));
}

/* Builds are weighed apart, since a short trial run may be nearly all building where a real one is not. */
json_t *advice_gather(const struct recording *recording, const struct list *uses, const json_t *totals)
{
    json_t *on_running = json_array(), *on_building = json_array(), *ranked = json_array();
    FOR_EACH (const struct kernel_use, use, *uses)
        advise_on_kernel(on_running, recording, use);
    advise_on_commands(on_running, recording);
    advise_on_builds(on_building, recording);

    uint64_t running = (uint64_t)member_integer(totals, "kernels") + (uint64_t)member_integer(totals, "transfers");
    struct list kept = {0};
    keep_worthwhile(&kept, on_running, running);
    keep_worthwhile(&kept, on_building, running + (uint64_t)member_integer(totals, "builds"));
    list_sort(&kept, compare_savings);
    FOR_EACH (json_t, piece, kept)
        json_array_append(ranked, piece);
    free(kept.items);
    json_decref(on_running);
    json_decref(on_building);
    return ranked;
}
