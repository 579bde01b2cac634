#include "cli/build/print.h"

#include "cli/support/report.h"
#include "cli/support/terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct finding {
    const char *file;
    long long line, column;
    char *what, *note;
    long long bytes; /* 0 for a branch */
    bool is_costly;
};

static void print_bytes(const json_t *kernel, const char *key, const char *what)
{
    if (!member_integer(kernel, key))
        return;
    char *size = string_bytes((uint64_t)member_integer(kernel, key));
    printf(", %s %s", size, what);
    free(size);
}

static void print_resources(const json_t *kernel)
{
    long long arguments = member_integer(kernel, "arguments"), barriers = member_integer(kernel, "barriers");
    print_coloured(COLOUR_BOLD, "kernel %s", member_text(kernel, "kernel"));
    printf(": %lld argument%s", arguments, plural((size_t)arguments));
    print_bytes(kernel, "local_bytes", "of local memory");
    print_bytes(kernel, "private_bytes", "of private memory");
    if (barriers)
        printf(", %lld barrier%s", barriers, plural((size_t)barriers));
    putchar('\n');
    if (json_object_get(kernel, "max_group_size"))
        printf("  work-groups of up to %lld", member_integer(kernel, "max_group_size"));
    if (member_integer(kernel, "group_size_multiple") > 1)
        printf(", best in multiples of %lld", member_integer(kernel, "group_size_multiple"));
    if (json_object_get(kernel, "max_group_size"))
        putchar('\n');

    long long width = member_integer(kernel, "width");
    if (width > 1)
        printf("  %lld work-items at a time, along dimension %lld\n", width, member_integer(kernel, "lane_dimension"));
    else if (width)
        printf("  one work-item at a time: %s\n", member_text(kernel, "reason"));
}

static struct finding finding_at(const json_t *place, char *what, bool is_costly)
{
    return (struct finding){member_text(place, "file"),
                            member_integer(place, "line"),
                            member_integer(place, "column"),
                            what,
                            allocate(1, 1),
                            member_integer(place, "bytes"),
                            is_costly};
}

static struct finding describe_access(const json_t *access)
{
    const char *pattern = member_text(access, "pattern");
    const char *along_first = json_string_value(json_array_get(json_object_get(access, "by_dimension"), 0));
    char *what = string_format("%-10s  %s %s", pattern, member_text(access, "space"), member_text(access, "operation"));
    struct finding finding = finding_at(access, what, string_has_word("strided scattered", pattern));
    if (member_integer(access, "stride") && strcmp(pattern, "strided") == 0)
        string_append(&finding.note, " every %lld", member_integer(access, "stride"));
    if (along_first && strcmp(along_first, pattern) != 0)
        string_append(&finding.note, " (%s along dimension 0, as on a GPU)", along_first);
    return finding;
}

static struct finding describe_branch(const json_t *branch)
{
    const char *kind = json_is_true(json_object_get(branch, "leaves_loop")) ? "loop exit" : "branch";
    return finding_at(branch, string_format("%-10s  %s", "divergent", kind), true);
}

static int compare_ignoring_size(const struct finding *a, const struct finding *b)
{
    int by_file = strcmp(a->file, b->file), by_kind = strcmp(a->what, b->what);
    if (by_file)
        return by_file;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return by_kind ? by_kind : strcmp(a->note, b->note);
}

static int compare_findings(const void *first, const void *second)
{
    const struct finding *a = first, *b = second;
    int order = compare_ignoring_size(a, b);
    return order ? order : (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

static char *position_of(const struct finding *finding)
{
    if (!finding->line)
        return string_format("(no line)");
    return string_format("%s:%lld:%lld:", finding->file, finding->line, finding->column);
}

static void print_finding(const struct finding *finding, long long fewest_bytes, size_t position_width)
{
    char *position = position_of(finding);
    printf("  %-*s  %s%s", (int)position_width, position, finding->is_costly ? colour(COLOUR_YELLOW) : "",
           finding->what);
    if (fewest_bytes != finding->bytes)
        printf(", %lld to %lld bytes", fewest_bytes, finding->bytes);
    else if (finding->bytes)
        printf(", %lld byte%s", finding->bytes, plural((size_t)finding->bytes));
    printf("%s%s\n", finding->note, colour(COLOUR_RESET));
    free(position);
}

/* Inlining, unrolling and builtins such as read_imagef put many accesses at one position. They share a line. */
static void print_findings(struct finding *findings, size_t count)
{
    qsort(findings, count, sizeof *findings, compare_findings);
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        char *position = position_of(&findings[i]);
        width = max_size(width, strlen(position));
        free(position);
    }
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && compare_ignoring_size(&findings[first], &findings[last + 1]) == 0)
            last++;
        print_finding(&findings[last], findings[first].bytes, width);
    }
}

void print_kernel_report(const json_t *kernel)
{
    print_resources(kernel);
    json_t *accesses = json_object_get(kernel, "accesses"), *branches = json_object_get(kernel, "divergent_branches");
    struct finding *findings = allocate(json_array_size(accesses) + json_array_size(branches), sizeof *findings);
    size_t count = 0, i;
    json_t *item;
    json_array_foreach (accesses, i, item)
        findings[count++] = describe_access(item);
    json_array_foreach (branches, i, item)
        findings[count++] = describe_branch(item);
    print_findings(findings, count);
    for (i = 0; i < count; i++) {
        free(findings[i].what);
        free(findings[i].note);
    }
    free(findings);
}

/* PoCL writes "error: FILE:LINE:COLUMN: text". Editors expect the position first. */
static void print_diagnostic(const char *line)
{
    static const char *const severities[] = {"error: ", "warning: ", "note: "};
    for (size_t i = 0; i < ARRAY_LENGTH(severities); i++) {
        if (!string_starts_with(line, severities[i]))
            continue;
        const char *place = line + strlen(severities[i]), *end = strstr(place, ": ");
        if (end && end > place && isdigit((unsigned char)end[-1]) && memchr(place, ':', (size_t)(end - place))) {
            fprintf(stderr, "%.*s: %s%s\n", (int)(end - place), place, severities[i], end + strlen(": "));
            return;
        }
    }
    fprintf(stderr, "%s\n", line);
}

void print_diagnostics(const char *log)
{
    char *lines = string_format("%s", log);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            print_diagnostic(line);
    free(lines);
}
