#include "cli/profile/lines.h"

#include "cli/profile/words.h"
#include "cli/support/report.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_WEIGHT = 10, LONGEST_GAP = 4 };

/* What the driver calls the text that the program gave it. */
#define DRIVERS_SOURCE_NAME "<source>"

static int order_by_line(const struct traced_samples *a, const struct traced_samples *b)
{
    int order = strcmp(a->file, b->file);
    return order ? order : ORDER(a->record->line, b->record->line);
}

static int compare_samples(const void *left, const void *right)
{
    return order_by_line(*(void *const *)left, *(void *const *)right);
}

/* Walks forward through a source. */
struct cursor {
    const char *text;
    uint64_t line;
};

static json_t *code_at(struct cursor *cursor, uint64_t line)
{
    for (; cursor->line < line && *cursor->text; cursor->line++) {
        cursor->text += strcspn(cursor->text, "\n");
        cursor->text += *cursor->text == '\n';
    }
    return json_format("%.*s", (int)min_size(strcspn(cursor->text, "\r\n"), KIB), cursor->text);
}

static void add_line(json_t *lines, const struct kernel_use *use, const char *file, uint64_t line, json_t *code,
                     double share)
{
    uint64_t time = share_of(use->all.total, share);
    json_array_append_new(lines,
                          json_pack("{s:o, s:I, s:o, s:f, s:I}", "file", json_text(file), "line", (json_int_t)line,
                                    "code", code, "share", share, "total_ns", (json_int_t)time));
}

static void add_lines(json_t *lines, const struct kernel_use *use, struct list all, double total)
{
    const struct traced_build *build = source_build(use->all.first);
    struct cursor cursor = {build ? build->program->text : "", 1};
    const struct traced_samples *previous = NULL;
    for (size_t first = 0, end; first < all.count; first = end) {
        const struct traced_samples *samples = all.items[first];
        double weight = 0;
        for (end = first; end < all.count && order_by_line(samples, all.items[end]) == 0; end++)
            weight += (double)((const struct traced_samples *)all.items[end])->record->weight;
        bool is_main = strcmp(samples->file, DRIVERS_SOURCE_NAME) == 0;
        uint64_t line = samples->record->line;
        /* The driver quotes a line only if no directive has renumbered the source. */
        if (is_main && *samples->code && *cursor.text && previous && !strcmp(previous->file, samples->file) &&
            line - previous->record->line <= LONGEST_GAP + 1)
            for (uint64_t between = previous->record->line + 1; between < line; between++)
                add_line(lines, use, SOURCE_NAME, between, code_at(&cursor, between), 0);
        add_line(lines, use, is_main ? SOURCE_NAME : samples->file, line, json_text(samples->code), weight / total);
        previous = samples;
    }
}

json_t *list_lines(const struct kernel_use *use)
{
    struct list all = {0};
    double total = 0;
    FOR_EACH (const struct traced_command, launch, use->commands) {
        for (const struct traced_samples *samples = launch->samples; samples; samples = samples->next) {
            list_add(&all, (void *)samples);
            total += (double)samples->record->weight;
        }
    }
    list_sort(&all, compare_samples);
    json_t *lines = json_array();
    if (total >= LEAST_WEIGHT)
        add_lines(lines, use, all, total);
    free(all.items);
    return lines;
}
