#include "cli/profile/compare.h"

#include "cli/profile/list.h"
#include "cli/support/report.h"

#include <stdlib.h>

/* Rows are matched by name alone, since the source, the options or the device may be just what changed. */
static const struct section {
    const char *list, *kind, *name;
} sections[] = {{"kernels", "kernel", "name"},
                {"transfers", "transfer", "function"},
                {"builds", "build", "function"},
                {"waits", "wait", "function"},
                {"calls", "call", "function"}};

static void add_rows(json_t *changes, const json_t *report, const struct section *section, const char *count,
                     const char *total)
{
    size_t i;
    json_t *row;
    json_array_foreach (json_object_get(report, section->list), i, row) {
        const char *name = member_text(row, section->name);
        if (!json_object_get(changes, name))
            json_object_set_new(changes, name,
                                json_pack("{s:s, s:s, s:i, s:i, s:i, s:i}", "kind", section->kind, "name", name,
                                          "old_count", 0, "count", 0, "old_total_ns", 0, "total_ns", 0));
        member_add(json_object_get(changes, name), count, (uint64_t)member_integer(row, "count"));
        member_add(json_object_get(changes, name), total, (uint64_t)member_integer(row, "total_ns"));
    }
}

static uint64_t size_of_change(const json_t *change)
{
    uint64_t old = (uint64_t)member_integer(change, "old_total_ns"), new = (uint64_t)member_integer(change, "total_ns");
    return old > new ? old - new : new - old;
}

static int compare_changes(const void *left, const void *right)
{
    return ORDER(size_of_change(*(void *const *)right), size_of_change(*(void *const *)left));
}

json_t *compare_reports(const json_t *old, const json_t *new)
{
    struct list all = {0};
    for (const struct section *section = sections; section < sections + ARRAY_LENGTH(sections); section++) {
        json_t *changes = json_object(), *change;
        add_rows(changes, old, section, "old_count", "old_total_ns");
        add_rows(changes, new, section, "count", "total_ns");
        const char *name;
        json_object_foreach (changes, name, change)
            list_add(&all, json_incref(change));
        json_decref(changes);
    }
    list_sort(&all, compare_changes);
    json_t *ranked = json_array();
    FOR_EACH (json_t, change, all)
        json_array_append_new(ranked, change);
    free(all.items);
    return json_pack("{s:O, s:O, s:O, s:o}", "command", json_object_get(old, "command"), "duration_ns",
                     json_object_get(old, "duration_ns"), "totals_ns", json_object_get(old, "totals_ns"), "changes",
                     ranked);
}
