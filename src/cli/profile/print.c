/* The report on a terminal. */
#include "cli/profile/summary.h"
#include "cli/profile/words.h"
#include "cli/support/report.h"
#include "cli/support/terminal.h"
#include "os/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 15, MOST_CALL_ROWS = 5, LONGEST_TEXT = 48, MOST_LOG_LINES = 20 };
enum { MOST_KERNELS_BY_LINE = 3, MOST_SOURCE_LINES = 8, LONGEST_CODE = 90 };

#define LEAST_LINE_SHARE 0.02

enum cell_kind { TEXT, DEVICE, COUNT, DURATION, SIZE, RATE, RANGE, CHANGE, SOURCE };

struct column {
    const char *heading, *key;
    enum cell_kind kind;
};

static const struct column kernel_columns[] = {
    {"Kernel", "label", TEXT},           {"Launches", "count", COUNT},    {"Total", "total_ns", DURATION},
    {"Median", "median_ns", DURATION},   {"Longest", "max_ns", DURATION}, {"Global size", "global_size", RANGE},
    {"Local size", "local_size", RANGE}, {"Device", "device", DEVICE},    {0}};
static const struct column transfer_columns[] = {{"Transfer", "function", TEXT},
                                                 {"Count", "count", COUNT},
                                                 {"Total", "total_ns", DURATION},
                                                 {"Size", "bytes", SIZE},
                                                 {"Rate", "bytes", RATE},
                                                 {"Device", "device", DEVICE},
                                                 {0}};
static const struct column build_columns[] = {{"Build", "program", TEXT},      {"Count", "count", COUNT},
                                              {"Total", "total_ns", DURATION}, {"Options", "options", TEXT},
                                              {"Device", "device", DEVICE},    {0}};
static const struct column wait_columns[] = {
    {"Wait", "function", TEXT}, {"Count", "count", COUNT}, {"Total", "total_ns", DURATION}, {0}};
static const struct column call_columns[] = {
    {"Other call", "function", TEXT}, {"Count", "count", COUNT}, {"Total", "total_ns", DURATION}, {0}};
static const struct column unfinished_columns[] = {
    {"Not seen to finish", "name", TEXT}, {"Count", "count", COUNT}, {0}};
static const struct column leak_columns[] = {{"Never released", "kind", TEXT},
                                             {"Count", "count", COUNT},
                                             {"Made by", "function", TEXT},
                                             {"Size", "bytes", SIZE},
                                             {0}};
static const struct column namesake_columns[] = {{"Kernels of one name", "label", TEXT},
                                                 {"Source", "source", SOURCE},
                                                 {"Options that differ", "own_options", TEXT},
                                                 {"Device", "device", DEVICE},
                                                 {0}};
static const struct column change_columns[] = {{"Changed", "name", TEXT},
                                               {"Kind", "kind", TEXT},
                                               {"Count before", "old_count", COUNT},
                                               {"Now", "count", COUNT},
                                               {"Total before", "old_total_ns", DURATION},
                                               {"Now", "total_ns", DURATION},
                                               {"Change", "total_ns", CHANGE},
                                               {0}};

static uint64_t amount(const json_t *row, const char *key)
{
    return (uint64_t)member_integer(row, key);
}

static json_t *range_cell(const json_t *sizes)
{
    uint64_t values[3];
    for (size_t i = 0; i < ARRAY_LENGTH(values); i++)
        values[i] = (uint64_t)json_integer_value(json_array_get(sizes, i));
    return json_text(json_is_array(sizes) ? range_words(values, json_array_size(sizes)).text : "driver's");
}

static json_t *text_cell(const char *text)
{
    int length = (int)min_size(strcspn(text, "\n"), LONGEST_TEXT);
    return json_format("%.*s%s", length, text, text[length] ? "..." : "");
}

static json_t *change_cell(const json_t *row)
{
    uint64_t old = amount(row, "old_total_ns"), new = amount(row, "total_ns");
    if (!amount(row, "old_count") || !amount(row, "count"))
        return json_text(amount(row, "count") ? "new" : "gone");
    if (old && new / 3 >= old)
        return json_format("%.0f times", (double)new / (double)old);
    return old ? json_format("%+.0f%%", percentage(new, old) - 100) : json_text("");
}

static json_t *cell(const json_t *row, const struct column *column)
{
    uint64_t value = amount(row, column->key);
    switch (column->kind) {
    case COUNT: return json_format("%lld", member_integer(row, column->key));
    case DURATION: return json_text(value ? duration_words(value).text : "-");
    case SIZE: return json_text(value ? size_words(value).text : "");
    case RATE: /* A map may move nothing. */
        return json_text(strstr(member_text(row, "function"), "Map") ? ""
                                                                     : rate_words(value, amount(row, "total_ns")).text);
    case RANGE: return range_cell(json_object_get(row, column->key));
    case SOURCE: return json_text(*member_text(row, column->key) ? member_text(row, column->key) : "a binary");
    case CHANGE: return change_cell(row);
    default: return text_cell(member_text(row, column->key));
    }
}

static void print_rows(const json_t *report, const json_t *rows, const struct column *columns, size_t most)
{
    size_t count = json_array_size(rows);
    if (!count)
        return;
    bool several_devices = json_array_size(json_object_get(report, "devices")) > 1;
    json_t *table = json_array();
    for (size_t line = 0; line <= min_size(count, most); line++) {
        json_t *cells = json_array();
        for (const struct column *column = columns; column->heading; column++)
            if (column->kind != DEVICE || several_devices)
                json_array_append_new(cells,
                                      line ? cell(json_array_get(rows, line - 1), column) : json_text(column->heading));
        json_array_append_new(table, cells);
    }
    putchar('\n');
    print_table(table);
    if (count > most)
        print_coloured(COLOUR_DIM, "and %zu more\n", count - most);
    json_decref(table);
}

static void print_section(const json_t *report, const char *key, const struct column *columns, size_t most)
{
    print_rows(report, json_object_get(report, key), columns, most);
}

/* Those among the rows that were shown. */
static void print_namesakes(const json_t *report)
{
    json_t *namesakes = json_array(), *kernel;
    size_t i;
    json_array_foreach (json_object_get(report, "kernels"), i, kernel)
        if (i < MOST_ROWS && strcmp(member_text(kernel, "label"), member_text(kernel, "name")) != 0)
            json_array_append(namesakes, kernel);
    print_rows(report, namesakes, namesake_columns, MOST_ROWS);
    json_decref(namesakes);
}

static double real(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

static json_t *share_cell(const json_t *roofline, const char *rate, const char *unit, const char *share)
{
    double percent = 100 * real(roofline, share);
    return real(roofline, rate) > 0
               ? json_format("%s, %.*f%% of peak", scaled_words(real(roofline, rate), unit).text, percent < 10, percent)
               : json_text("none");
}

static void print_rooflines(const json_t *report)
{
    json_t *table = json_pack("[[s, s, s, s, s]]", "Roofline", "Touches", "Memory", "Arithmetic", "Limited by"),
           *kernel;
    size_t i;
    json_array_foreach (json_object_get(report, "kernels"), i, kernel) {
        const json_t *roofline = json_object_get(kernel, "roofline");
        if (json_is_object(roofline))
            json_array_append_new(
                table,
                json_pack(
                    "[o, o, o, o, s]", text_cell(member_text(kernel, "label")),
                    json_format("%s%s", json_is_true(json_object_get(roofline, "is_estimate")) ? "about " : "",
                                size_words(amount(roofline, "bytes_read") + amount(roofline, "bytes_written")).text),
                    share_cell(roofline, "bytes_per_second", "B/s", "memory_share"),
                    share_cell(roofline, "operations_per_second", "FLOP/s", "arithmetic_share"),
                    member_text(roofline, "limit")));
    }
    if (json_array_size(table) > 1) {
        putchar('\n');
        print_table(table);
    }
    if (amount(report, "counting_ns"))
        printf("Counting for the roofline took %s, which the times of kernels and waits leave out.\n",
               duration_words(amount(report, "counting_ns")).text);
    json_decref(table);
}

/* The least share that one of the slowest lines has. */
static double share_to_be_shown(const json_t *lines)
{
    double least = INFINITY;
    for (int count = 0; count < MOST_SOURCE_LINES; count++) {
        double next = LEAST_LINE_SHARE;
        for (size_t i = 0; i < json_array_size(lines); i++)
            if (real(json_array_get(lines, i), "share") < least)
                next = fmax(next, real(json_array_get(lines, i), "share"));
        least = next;
    }
    return least;
}

static void print_lines(const json_t *kernel)
{
    json_t *lines = json_object_get(kernel, "lines"), *line;
    double least = share_to_be_shown(lines);
    size_t i;
    print_coloured(COLOUR_BOLD, "\nSlowest lines of %s\n", member_text(kernel, "label"));
    json_array_foreach (lines, i, line) {
        const char *code = member_text(line, "code");
        code += strspn(code, " \t");
        if (real(line, "share") < least)
            continue;
        printf("%4.0f%%  %8s  ", 100 * real(line, "share"), duration_words(amount(line, "total_ns")).text);
        if (amount(line, "line")) {
            json_t *shown = json_format("%.*s", LONGEST_CODE, code);
            printf("%s:%-4lld %s\n", member_text(line, "file"), member_integer(line, "line"), json_string_value(shown));
            json_decref(shown);
        } else {
            puts("on no line: starting work-items, barriers, and builtins that were not inlined");
        }
    }
}

static void print_slowest_lines(const json_t *report)
{
    size_t i;
    json_t *kernel;
    json_array_foreach (json_object_get(report, "kernels"), i, kernel)
        if (i < MOST_KERNELS_BY_LINE && json_array_size(json_object_get(kernel, "lines")))
            print_lines(kernel);
}

static void print_totals(const json_t *totals)
{
    printf("On the device:  kernels %s, transfers %s\n", duration_words(amount(totals, "kernels")).text,
           duration_words(amount(totals, "transfers")).text);
    printf("On the host:    builds %s, waits %s, other calls %s\n", duration_words(amount(totals, "builds")).text,
           duration_words(amount(totals, "waits")).text, duration_words(amount(totals, "calls")).text);
}

static void print_comparison(const json_t *report)
{
    const json_t *old = json_object_get(report, "against");
    if (!old)
        return;
    print_coloured(COLOUR_BOLD, "\nAgainst %s\n", member_text(old, "command"));
    printf("That ran for %s.\n", duration_words(amount(old, "duration_ns")).text);
    print_totals(json_object_get(old, "totals_ns"));
    print_rows(report, json_object_get(old, "changes"), change_columns, MOST_ROWS);
}

static void print_heading(const json_t *report)
{
    const json_t *exit = json_object_get(report, "exit");
    int signal = (int)member_integer(exit, "signal");
    print_coloured(COLOUR_BOLD, "Profile of %s\n", member_text(report, "command"));
    printf("It ran for %s", duration_words(amount(report, "duration_ns")).text);
    if (signal)
        print_coloured(COLOUR_RED, " and was killed by signal %d (%s)", signal, os_signal_meaning(signal));
    else if (json_is_object(exit))
        printf(" and exited with status %lld", member_integer(exit, "code"));
    puts(".");
    size_t i;
    json_t *device;
    json_array_foreach (json_object_get(report, "devices"), i, device)
        printf("Device:  %s (%s)\n", member_text(device, "name"), member_text(device, "platform"));
    print_totals(json_object_get(report, "totals_ns"));
}

static void print_log(const char *log)
{
    for (int lines = 0; *log && lines < MOST_LOG_LINES; lines++) {
        int length = (int)strcspn(log, "\n");
        printf("    %.*s\n", length, log);
        log += length + (log[length] == '\n');
    }
    if (*log)
        print_coloured(COLOUR_DIM, "    (the HTML report has the rest)\n");
}

static void print_failure(const json_t *failure)
{
    const char *subject = member_text(failure, "subject");
    long long count = member_integer(failure, "count");
    printf("  %s%s%s%s: ", member_text(failure, "function"), *subject ? " (" : "", subject, *subject ? ")" : "");
    print_coloured(COLOUR_RED, "%s (%lld)", member_text(failure, "error_name"), member_integer(failure, "error"));
    if (count > 1)
        printf(", %lld times", count);
    putchar('\n');
    print_log(member_text(failure, "log"));
}

static void print_paragraph(const char *label, const char *text)
{
    print_wrapped(printf("%s", label), text);
}

static void print_advice(const json_t *advice)
{
    size_t i;
    json_t *item;
    print_coloured(COLOUR_YELLOW, "* %s (could save up to %s)\n", member_text(advice, "title"),
                   duration_words(amount(advice, "saving_ns")).text);
    json_array_foreach (json_object_get(advice, "places"), i, item) {
        printf("  %s:%lld:%lld: %s\n", member_text(item, "file"), member_integer(item, "line"),
               member_integer(item, "column"), member_text(item, "what"));
        const json_t *following = json_array_get(json_object_get(advice, "places"), i + 1);
        if (*member_text(item, "code") && strcmp(member_text(item, "code"), member_text(following, "code")) != 0)
            print_coloured(COLOUR_BOLD, "      %s\n", member_text(item, "code"));
    }
    json_array_foreach (json_object_get(advice, "evidence"), i, item)
        print_paragraph("  ", json_string_value(item));
    print_paragraph("  Fix: ", member_text(advice, "fix"));
}

static void print_note(const json_t *note)
{
    print_paragraph("  ", json_string_value(note));
}

static void print_list(const char *heading, const json_t *items, void (*print)(const json_t *), const char *separator)
{
    size_t i;
    json_t *item;
    json_array_foreach (items, i, item) {
        if (i)
            fputs(separator, stdout);
        else
            print_coloured(COLOUR_BOLD, "\n%s\n", heading);
        print(item);
    }
}

void print_summary(const json_t *report)
{
    print_heading(report);
    print_section(report, "kernels", kernel_columns, MOST_ROWS);
    print_namesakes(report);
    print_rooflines(report);
    print_slowest_lines(report);
    print_section(report, "transfers", transfer_columns, MOST_ROWS);
    print_section(report, "builds", build_columns, MOST_ROWS);
    print_section(report, "waits", wait_columns, MOST_ROWS);
    print_section(report, "calls", call_columns, MOST_CALL_ROWS);
    print_section(report, "unfinished", unfinished_columns, MOST_ROWS);
    print_section(report, "leaks", leak_columns, MOST_ROWS);
    print_list("Failed calls (`clarion explain NUMBER` gives the usual causes)", json_object_get(report, "failures"),
               print_failure, "");
    print_list("Advice", json_object_get(report, "advice"), print_advice, "\n");
    print_list("Notes", json_object_get(report, "notes"), print_note, "");
    print_comparison(report);
}
