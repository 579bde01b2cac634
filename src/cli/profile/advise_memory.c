/* Advice on how a kernel reaches global memory. */
#include "cli/opencl/devices.h"
#include "cli/profile/advice.h"
#include "cli/profile/reference.h"
#include "cli/profile/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ITEMS = 4096, MOST_PLACES = 6, LONGEST_CODE = 160 };

static const json_t *accesses_of(const struct kernel_use *use)
{
    return json_object_get(use->analysis, "accesses");
}

static bool is_global(const json_t *access)
{
    return string_has_word("global generic", member_text(access, "space"));
}

static bool has_pattern(const json_t *access, size_t dimension, const char *pattern)
{
    const char *found = json_string_value(json_array_get(json_object_get(access, "by_dimension"), dimension));
    return found && strcmp(found, pattern) == 0;
}

static bool is_costly(const json_t *access, size_t dimension)
{
    return is_global(access) && strcmp(member_text(access, "operation"), "atomic") != 0 &&
           (has_pattern(access, dimension, "strided") || has_pattern(access, dimension, "scattered"));
}

static size_t count_costly(const struct kernel_use *use, size_t dimension)
{
    size_t count = 0, i;
    json_t *access;
    json_array_foreach (accesses_of(use), i, access)
        count += is_costly(access, dimension);
    return count;
}

static bool is_large(const struct kernel_use *use)
{
    return use->is_hot && work_items(use->main.first->record) >= FEWEST_ITEMS;
}

static bool is_uncoalesced(const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    return use->is_hot && launch->global[0] >= 16 && count_costly(use, 0);
}

/* The source shows that every access is a byte, and the sizes that there is no loop over many. */
static bool handles_single_bytes(const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    size_t bytes = 0, i;
    json_t *access;
    json_array_foreach (accesses_of(use), i, access) {
        if (!is_global(access) || (has_pattern(access, 0, "uniform") && has_pattern(access, 1, "uniform")))
            continue;
        if (member_integer(access, "bytes") != 1)
            return false;
        bytes++;
    }
    uint64_t items = work_items(launch), largest = launch->largest_argument;
    return is_large(use) && (use->analysis ? bytes && largest / 2 < items : largest == items);
}

bool has_memory_advice(const struct kernel_use *use)
{
    return is_uncoalesced(use) || handles_single_bytes(use);
}

static json_t *source_line(const char *source, const json_t *access)
{
    if (strcmp(member_text(access, "file"), SOURCE_NAME) != 0 || member_integer(access, "line") < 1 ||
        strstr(source, "#line"))
        return json_text("");
    for (long long line = member_integer(access, "line"); line > 1 && *source; line--) {
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
    source += strspn(source, " \t");
    return json_format("%.*s", (int)min_size(strcspn(source, "\r\n"), LONGEST_CODE), source);
}

static json_t *describe_place(const struct kernel_use *use, const json_t *access)
{
    long long bytes = member_integer(access, "bytes"), stride = member_integer(access, "stride");
    bool strided = has_pattern(access, 0, "strided");
    char *what = string_format("%s %s of %lld byte%s", strided ? "strided" : "scattered",
                               member_text(access, "operation"), bytes, plural((size_t)bytes));
    if (strided && stride && member_integer(use->analysis, "lane_dimension") == 0)
        string_append(&what, ", %lld bytes from its neighbour's", llabs(stride));
    return json_pack("{s:s, s:I, s:I, s:o, s:o}", "file", member_text(access, "file"), "line",
                     (json_int_t)member_integer(access, "line"), "column", (json_int_t)member_integer(access, "column"),
                     "what", json_take_text(what), "code", source_line(use->source, access));
}

/* Inlining and unrolling make copies of an access, which are listed once. */
static void add_places(json_t *places, const struct kernel_use *use)
{
    size_t i, j;
    json_t *access, *earlier;
    json_array_foreach (accesses_of(use), i, access) {
        if (!is_costly(access, 0) || json_array_size(places) == MOST_PLACES)
            continue;
        json_t *place = describe_place(use, access);
        bool repeated = false;
        json_array_foreach (places, j, earlier)
            repeated |= json_equal(earlier, place);
        if (!repeated)
            json_array_append(places, place);
        json_decref(place);
    }
}

static void add_speed(json_t *advice, const struct recording *recording, const struct kernel_use *use)
{
    const struct traced_command *launch = use->main.first;
    uint64_t bytes = launch->record->bytes, time = use->main.median;
    if (!bytes || !time)
        return;
    const struct traced_reference *copy = reference_find(recording, launch);
    if (!copy) {
        advice_evidence(
            advice, "A launch takes %s for %s of buffers, which is %s. `clarion bench` shows what the device can do.",
            duration_words(time).text, size_words(bytes).text, rate_words(bytes, time).text);
        return;
    }
    double share = percentage(copy->record.nanoseconds, time) * (double)bytes / (double)copy->record.bytes;
    advice_evidence(
        advice,
        "A launch takes %s for %s of buffers, which is %s: %.*f%% of the %s at which this device makes a plain copy of that size.%s",
        duration_words(time).text, size_words(bytes).text, rate_words(bytes, time).text, share < 10, share,
        rate_words(copy->record.bytes, copy->record.nanoseconds).text,
        share >= 70 ? " There is little to gain here, but more on other devices." : "");
}

/* The dimension that would be better in dimension 0's place, or 0. */
static size_t better_dimension(const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    size_t best = 0;
    for (size_t dimension = 1; dimension < launch->dimensions; dimension++)
        if (launch->global[dimension] > 1 && count_costly(use, dimension) < count_costly(use, best))
            best = dimension;
    return best;
}

static json_t *fix_for(size_t better, bool strided)
{
    if (better)
        return json_format("Swap the dimensions, so that dimension 0 walks along a row: exchange get_global_id(0) with "
                           "get_global_id(%zu) in the kernel, and the same two global and local sizes in the launch.",
                           better);
    if (strided)
        return json_text("Give consecutive elements to consecutive work-items. Store a structure of arrays, or the "
                         "transposed matrix; or let the work-group copy a tile along its rows into local memory, and "
                         "take the strided accesses from there.");
    return json_text(
        "Order the data or the indices so that neighbouring work-items use nearby addresses. A small table "
        "can go in local memory, and 2D look-ups in an image.");
}

static json_t *advise_on_access(json_t *list, const struct kernel_use *use)
{
    const struct traced_command *launch = use->main.first;
    size_t better = better_dimension(use), i;
    bool strided = false;
    json_t *access;
    json_array_foreach (accesses_of(use), i, access)
        strided |= is_costly(access, 0) && has_pattern(access, 0, "strided");
    json_t *advice = advice_add(
        list, "uncoalesced-access",
        json_format("%s: access to global memory is %s", command_name(launch), strided ? "strided" : "scattered"),
        fix_for(better, strided));
    add_places(json_object_get(advice, "places"), use);
    advice_evidence(advice,
                    "Work-items that are neighbours in dimension 0 run together, and here their addresses are not "
                    "adjacent, so one wide access to memory becomes many narrow ones.");
    if (better)
        advice_evidence(advice, "Along dimension %zu of the %s range, %s.", better,
                        range_words(launch->record->global, launch->record->dimensions).text,
                        count_costly(use, better) ? "fewer accesses have that fault" : "no access has that fault");
    if (better && launch->device && strcmp(launch->device->platform, OWN_PLATFORM) == 0 &&
        member_integer(use->analysis, "lane_dimension") == (long long)better)
        advice_evidence(advice, "Clarion's compiler changes the order by itself. Other drivers do not.");
    return advice;
}

static json_t *advise_on_bytes(json_t *list, const struct kernel_use *use)
{
    const struct traced_command *launch = use->main.first;
    json_t *advice = advice_add(
        list, "byte-per-work-item", json_format("%s: each work-item handles one byte", command_name(launch)),
        json_text("Handle 16 consecutive bytes in each work-item, with uchar16 or vload16 and vstore16, and launch a "
                  "sixteenth as many."));
    advice_evidence(advice, "It runs %" PRIu64 " work-items, and its largest buffer has %" PRIu64 " bytes.%s",
                    work_items(launch->record), launch->record->largest_argument,
                    use->analysis ? " Each of a work-item's own accesses to global memory is one byte wide." : "");
    return advice;
}

void advise_on_memory(json_t *list, const struct recording *recording, const struct kernel_use *use)
{
    json_t *pieces[] = {is_uncoalesced(use) ? advise_on_access(list, use) : NULL,
                        handles_single_bytes(use) ? advise_on_bytes(list, use) : NULL};
    for (size_t i = 0; i < ARRAY_LENGTH(pieces); i++)
        if (pieces[i])
            json_object_set_new(pieces[i], "kernel", json_text(command_name(use->main.first)));
    if (pieces[0] || pieces[1])
        add_speed(pieces[0] ? pieces[0] : pieces[1], recording, use);
}
