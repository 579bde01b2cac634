/* Advice on how a kernel reaches global memory. */
#include "cli/profile/advice.h"
#include "cli/profile/lines.h"
#include "cli/profile/words.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ITEMS = 4096, MOST_PLACES = 6, LONGEST_CODE = 160 };

/* Such an access loses little wherever it lies. */
enum { WIDE_ACCESS_BYTES = 16 };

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
           member_integer(access, "bytes") < WIDE_ACCESS_BYTES &&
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

/* The dimension along which work-items run side by side. */
static size_t lane_dimension(const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    if (ran_on_own_cpu(use->main.first))
        return (size_t)member_integer(use->analysis, "lane_dimension") % 3;
    size_t dimension = 0;
    while (dimension + 1 < launch->dimensions && (launch->global[dimension] == 1 || launch->local[dimension] == 1))
        dimension++;
    return dimension;
}

static bool is_uncoalesced(const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    size_t lanes = lane_dimension(use);
    if (ran_on_own_cpu(use->main.first) && member_integer(use->analysis, "width") == 1)
        return false;
    return launch->global[lanes] >= 16 && count_costly(use, lanes);
}

/* The source shows that every access is a byte, and the sizes that there is no loop over many. Clarion, and any driver
 * for a CPU, joins such work-items by itself. */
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
    const struct traced_device *device = use->main.first->device;
    return device && !(device->record->type & CL_DEVICE_TYPE_CPU) && !ran_on_own_driver(use->main.first) &&
           items >= FEWEST_ITEMS && bytes && largest / 2 < items;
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
    size_t lanes = lane_dimension(use);
    bool strided = has_pattern(access, lanes, "strided");
    char *what = string_format("%s %s of %lld byte%s", strided ? "strided" : "scattered",
                               member_text(access, "operation"), bytes, plural((size_t)bytes));
    if (strided && stride && member_integer(use->analysis, "lane_dimension") == (long long)lanes)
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
        if (!is_costly(access, lane_dimension(use)) || json_array_size(places) == MOST_PLACES)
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

/* Whether the dimension makes some costly access contiguous, and leaves fewer of them costly. */
static bool is_better(const struct kernel_use *use, size_t dimension, size_t lanes)
{
    bool mends = false;
    size_t i;
    json_t *access;
    json_array_foreach (accesses_of(use), i, access)
        mends |= is_costly(access, lanes) && has_pattern(access, dimension, "contiguous");
    return mends && count_costly(use, dimension) < count_costly(use, lanes);
}

/* The dimension that would be better in the lanes' place, or else theirs. Clarion's CPU has tried them all, and a
 * kernel whose work-items share a group's work would not survive the change. */
static size_t better_dimension(const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    size_t lanes = lane_dimension(use), best = lanes;
    if (ran_on_own_cpu(use->main.first) || json_is_true(json_object_get(use->analysis, "uses_groups")))
        return lanes;
    for (size_t dimension = lanes + 1; dimension < launch->dimensions; dimension++)
        if (launch->global[dimension] >= 16 && is_better(use, dimension, best))
            best = dimension;
    return best;
}

static json_t *fix_for(size_t lanes, size_t better, bool strided)
{
    if (better != lanes)
        return json_format(
            "Swap the dimensions, so that dimension %zu walks along a row: exchange get_global_id(%zu) "
            "with get_global_id(%zu) in the kernel, and the same two global and local sizes in the launch.",
            lanes, lanes, better);
    if (strided)
        return json_text("Give consecutive elements to consecutive work-items. Store a structure of arrays, or the "
                         "transposed matrix; or let the work-group copy a tile along its rows into local memory, and "
                         "take the strided accesses from there.");
    return json_text(
        "Order the data or the indices so that neighbouring work-items use nearby addresses. That pays where "
        "they now range over more than the cache holds, and not for a small table.");
}

static bool has_costly_access(const struct kernel_use *use, const json_t *line)
{
    size_t i;
    json_t *access;
    json_array_foreach (accesses_of(use), i, access)
        if (is_costly(access, lane_dimension(use)) && member_integer(access, "line") == member_integer(line, "line") &&
            strcmp(member_text(access, "file"), member_text(line, "file")) == 0)
            return true;
    return false;
}

/* Of the kernel's time; all of it, if there are no samples to say better. */
static double share_of_costly_lines(const struct kernel_use *use)
{
    json_t *lines = list_lines(use), *line;
    double share = json_array_size(lines) ? 0 : 1;
    size_t i;
    json_array_foreach (lines, i, line)
        share += has_costly_access(use, line) ? json_number_value(json_object_get(line, "share")) : 0;
    json_decref(lines);
    return share;
}

static void advise_on_access(json_t *list, const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    size_t lanes = lane_dimension(use), better = better_dimension(use), i;
    bool strided = false;
    json_t *access;
    json_array_foreach (accesses_of(use), i, access)
        strided |= is_costly(access, lanes) && has_pattern(access, lanes, "strided");
    json_t *advice =
        advice_add_for(list, "uncoalesced-access", use, share_of_costly_lines(use),
                       strided ? "access to global memory is strided" : "access to global memory is scattered",
                       fix_for(lanes, better, strided));
    add_places(json_object_get(advice, "places"), use);
    advice_evidence(advice,
                    "Work-items that are neighbours in dimension %zu run together, and here their addresses are not "
                    "adjacent, so one wide access to memory becomes many narrow ones.",
                    lanes);
    if (better != lanes)
        advice_evidence(advice, "Along dimension %zu of the %s range, %s.", better,
                        range_words(launch->global, launch->dimensions).text,
                        count_costly(use, better) ? "fewer accesses have that fault" : "no access has that fault");
}

static void advise_on_bytes(json_t *list, const struct kernel_use *use)
{
    const struct command_record *launch = use->main.first->record;
    json_t *advice = advice_add_for(
        list, "byte-per-work-item", use, 15.0 / 16, "each work-item handles one byte",
        json_text("Handle 16 consecutive bytes in each work-item, through pointers to uchar16, and launch a "
                  "sixteenth as many."));
    advice_evidence(advice,
                    "It runs %" PRIu64 " work-items, and its largest buffer has %" PRIu64 " bytes. Each of a "
                    "work-item's own accesses to global memory is one byte wide.",
                    work_items(launch), launch->largest_argument);
}

void advise_on_memory(json_t *list, const struct kernel_use *use)
{
    if (is_uncoalesced(use))
        advise_on_access(list, use);
    if (handles_single_bytes(use))
        advise_on_bytes(list, use);
}
