#include "reduce.h"

#include <string.h>

#include "generator/text.h"
#include "reference.h"

struct reduction {
    struct kernel *kernel;
    struct settings settings;
    struct verdict *verdict;
};

struct part {
    const char *start, *body, *end; /* at its first mark, its MARK_BODY, and just past its MARK_END */
};

static bool starts_part(char character)
{
    return character == MARK_SEALED || character == MARK_OPEN;
}

static struct part part_at(const char *start)
{
    struct part part = {start, strchr(start, MARK_BODY), start + 1};
    for (int depth = 1; depth > 0; part.end++)
        depth += starts_part(*part.end) - (*part.end == MARK_END);
    return part;
}

/* Returns whether the kernel still fails in the same way with the part replaced, and then keeps the change. */
static bool try_replacing(const struct reduction *reduction, struct part part, const char *start, const char *end)
{
    const char *source = reduction->kernel->source;
    struct kernel candidate = *reduction->kernel, *kernels[] = {&candidate};
    candidate.source = text("%.*s%.*s%s", (int)(part.start - source), source, (int)(end - start), start, part.end);

    struct verdict verdict = {OUTCOME_RIGHT};
    struct results expected = map_results(&candidate);
    if (run_reference(kernels, &expected, 1, true))
        run_trial(reduction->settings, kernels, &expected, 1, &verdict);
    unmap_results(&candidate, &expected);
    if (verdict.outcome != reduction->verdict->outcome)
        return false;
    reduction->kernel->source = candidate.source;
    *reduction->verdict = verdict;
    return true;
}

static bool try_simplifying(const struct reduction *reduction, struct part part)
{
    if (try_replacing(reduction, part, part.start + 1, part.body))
        return true;
    size_t header_length = (size_t)(part.body - part.start);
    for (const char *at = part.body; *part.start == MARK_OPEN && at < part.end; at++) {
        if (!starts_part(*at))
            continue;
        struct part inner = part_at(at);
        if (strncmp(inner.start + 1, part.start + 1, header_length) == 0 &&
            try_replacing(reduction, part, inner.start, inner.end))
            return true;
        at = inner.end - 1;
    }
    return false;
}

/* Outer parts come before inner ones, and later ones before earlier ones, so that a use goes before its declaration.
 * The bounds are distances from the source's start and from its end, which cuts between them do not change. */
static void reduce_between(const struct reduction *reduction, size_t head, size_t tail, bool statements_only)
{
    for (;;) {
        const char *source = reduction->kernel->source;
        size_t length = strlen(source);
        struct part last = {0};
        for (const char *at = source + head; at < source + length - tail; at++) {
            if (starts_part(*at)) {
                last = part_at(at);
                at = last.end - 1;
            }
        }
        if (!last.start)
            return;
        bool is_statement = last.body == last.start + 1;
        size_t start = (size_t)(last.start - source), after = length - (size_t)(last.end - source);
        if (is_statement || !statements_only) {
            if (try_simplifying(reduction, last))
                continue;
            reduce_between(reduction, start + 1, after, statements_only);
        }
        tail = strlen(reduction->kernel->source) - start;
    }
}

void reduce_kernel(struct kernel *kernel, struct settings settings, struct verdict *verdict)
{
    struct reduction reduction = {kernel, settings, verdict};
    reduce_between(&reduction, 0, 0, true);
    for (const char *before = NULL; before != kernel->source;) {
        before = kernel->source;
        reduce_between(&reduction, 0, 0, false);
    }
}
