/* Advice on programs that are built more often than they need be. */
#include "cli/profile/advice.h"
#include "cli/profile/summary.h"
#include "cli/profile/words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 5 };

static int order_by_content(const struct traced_build *a, const struct traced_build *b)
{
    if (a->origin.process != b->origin.process)
        return ORDER(a->origin.process->stream, b->origin.process->stream);
    if (a->record->content != b->record->content)
        return ORDER(a->record->content, b->record->content);
    return a->record->device != b->record->device ? ORDER(a->record->device, b->record->device)
                                                  : strcmp(a->options, b->options);
}

static int compare_builds(const void *left, const void *right)
{
    const struct traced_build *a = *(void *const *)left, *b = *(void *const *)right;
    int order = order_by_content(a, b);
    return order ? order : ORDER(a->record->start, b->record->start);
}

/* Whether their programs are in contexts that different threads made. */
static bool are_of_other_threads(const struct traced_build *a, const struct traced_build *b)
{
    return a->program && b->program && a->program->parent && b->program->parent &&
           order_by_thread(&a->program->parent->origin, &b->program->parent->origin) != 0;
}

struct repeats {
    const char *kind, *title, *fix, *where;
    json_t *advice;
};

static void add_repeats(json_t *list, struct repeats *repeats, const struct traced_build *original, size_t count,
                        uint64_t time)
{
    if (!count)
        return;
    if (!repeats->advice)
        repeats->advice = advice_add(list, repeats->kind, 0, json_text(repeats->title), json_text(repeats->fix));
    uint64_t saving = (uint64_t)member_integer(repeats->advice, "saving_ns") + time;
    json_object_set_new(repeats->advice, "saving_ns", json_integer((json_int_t)saving));
    if (json_array_size(json_object_get(repeats->advice, "evidence")) == MOST_NAMED)
        return;
    char *label = program_label(original->program);
    advice_evidence(repeats->advice,
                    "The %s was built %zu times from the same code, with the same options, for the same device%s. The "
                    "repeats took %s.",
                    label, count + 1, repeats->where, duration_words(time).text);
    free(label);
}

void advise_on_builds(json_t *list, const struct recording *recording)
{
    struct repeats kinds[] = {
        {"rebuilt-program", "The same program is built more than once",
         "Build it once, and keep the cl_program and its context. Creating more kernels from it is cheap.", "", NULL},
        {"context-per-thread", "Threads each create their own context",
         "Create one context and build each program once; both are safe to share. Give each thread only its own queue "
         "and cl_kernel objects.",
         ", in contexts of different threads", NULL}};
    struct list builds = {0};
    FOR_EACH (struct traced_build, build, recording->builds)
        if (build->record->content && !build->record->status)
            list_add(&builds, build);
    list_sort(&builds, compare_builds);
    for (size_t first = 0, end; first < builds.count; first = end) {
        const struct traced_build *original = builds.items[first];
        size_t counts[ARRAY_LENGTH(kinds)] = {0};
        uint64_t times[ARRAY_LENGTH(kinds)] = {0};
        for (end = first + 1; end < builds.count && order_by_content(original, builds.items[end]) == 0; end++) {
            const struct traced_build *repeat = builds.items[end];
            size_t kind = are_of_other_threads(original, repeat);
            counts[kind]++;
            times[kind] += repeat->record->end - repeat->record->start;
        }
        for (size_t kind = 0; kind < ARRAY_LENGTH(kinds); kind++)
            add_repeats(list, &kinds[kind], original, counts[kind], times[kind]);
    }
    free(builds.items);
}
