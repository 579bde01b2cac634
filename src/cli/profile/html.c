/* The HTML report: one file, whose script draws the page from the data beside it. The script only ever makes text
 * nodes of that data, so nothing that the program supplied can become markup. */
#include "cli/profile/timeline.h"
#include "cli/support/embedded.h"
#include "cli/support/report.h"

enum { MOST_SPANS = 200000 };

/* The index of `text` in `texts`, which it takes. */
static json_int_t intern(json_t *texts, json_t *indices, json_t *text)
{
    const char *key = json_string_value(text);
    if (!json_object_get(indices, key)) {
        json_object_set_new(indices, key, json_integer((json_int_t)json_array_size(texts)));
        json_array_append(texts, text);
    }
    json_int_t index = member_integer(indices, key);
    json_decref(text);
    return index;
}

/* Each span is [track, start, duration, category, name, details], the last three as indices of texts. */
static json_t *timeline_data(const struct timeline *timeline)
{
    json_t *tracks = json_array(), *spans = json_array(), *texts = json_array(), *indices = json_object();
    FOR_EACH (const struct track, track, timeline->tracks)
        json_array_append_new(tracks, json_text(track->name));
    for (size_t i = 0; i < min_size(timeline->count, MOST_SPANS); i++) {
        const struct span *span = &timeline->spans[i];
        json_array_append_new(spans,
                              json_pack("[I, I, I, I, I, I]", (json_int_t)span->track->number, (json_int_t)span->start,
                                        (json_int_t)span->duration, intern(texts, indices, json_text(span->category)),
                                        intern(texts, indices, json_text(span->name)),
                                        intern(texts, indices, json_take_text(span_details(span)))));
    }
    json_decref(indices);
    return json_pack("{s:o, s:o, s:o, s:I}", "tracks", tracks, "spans", spans, "texts", texts, "total",
                     (json_int_t)timeline->count);
}

/* Without a '<', no string can end the script element. */
static int write_escaped(const char *bytes, size_t size, void *file)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", file);
        else
            putc(bytes[i], (FILE *)file);
    }
    return 0;
}

void write_html(FILE *file, const struct timeline *timeline, const json_t *report)
{
    fprintf(file, "%s<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
            embedded_text("profile/page.html"), embedded_text("profile/page.css"));
    json_t *data = json_pack("{s:O, s:o}", "report", report, "timeline", timeline_data(timeline));
    json_dump_callback(data, write_escaped, file, JSON_COMPACT);
    json_decref(data);
    fprintf(file, "</script>\n<script>\n%s\n%s\n%s</script>\n", embedded_text("profile/page.js"),
            embedded_text("profile/roofline.js"), embedded_text("profile/timeline.js"));
}
