#include "cli/profile/kernels.h"

#include "cli/build/analysis.h"
#include "cli/opencl/devices.h"
#include "cli/profile/words.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

enum { HOT_PERCENTAGE = 1, MOST_HOT_KERNELS = 10 };

typedef int launch_order(const struct traced_command *, const struct traced_command *);

static int order_by_kernel(const struct traced_command *a, const struct traced_command *b)
{
    int order = strcmp(command_name(a), command_name(b));
    if (!order && a->device != b->device)
        order = strcmp(device_name(a->device), device_name(b->device));
    if (order || a->build == b->build)
        return order;
    if (!a->build || !b->build)
        return a->build ? 1 : -1;
    order = ORDER(a->build->record->content, b->build->record->content);
    return order ? order : strcmp(a->build->options, b->build->options);
}

static int order_by_sizes(const struct traced_command *a, const struct traced_command *b)
{
    size_t from = offsetof(struct command_record, bytes);
    return memcmp((const char *)a->record + from, (const char *)b->record + from, sizeof *a->record - from);
}

static int compare_launches(const void *left, const void *right)
{
    const struct traced_command *a = *(void *const *)left, *b = *(void *const *)right;
    int order = order_by_kernel(a, b);
    return order ? order : order_by_sizes(a, b);
}

static int compare_times(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static int compare_weights(const struct launches *a, const struct launches *b)
{
    return a->total != b->total ? ORDER(a->total, b->total) : ORDER(a->count, b->count);
}

static int compare_uses(const void *left, const void *right)
{
    const struct kernel_use *a = *(void *const *)left, *b = *(void *const *)right;
    return compare_weights(&b->all, &a->all);
}

/* Removes and returns the launches at the front that are alike. */
static struct list take_alike(struct list *launches, launch_order *order)
{
    struct list alike = {launches->items, 1};
    while (alike.count < launches->count && order(alike.items[0], alike.items[alike.count]) == 0)
        alike.count++;
    *launches = (struct list){launches->items + alike.count, launches->count - alike.count};
    return alike;
}

static struct launches add_up(struct list commands)
{
    struct launches launches = {.first = commands.items[0], .count = commands.count};
    uint64_t *times = allocate(commands.count, sizeof *times);
    size_t timed = 0;
    FOR_EACH (const struct traced_command, command, commands) {
        launches.total += command_duration(command);
        if (command_was_timed(command))
            times[timed++] = command_duration(command);
    }
    qsort(times, timed, sizeof *times, compare_times);
    if (timed) {
        launches.shortest = times[0];
        launches.median = times[(timed - 1) / 2];
        launches.longest = times[timed - 1];
    }
    free(times);
    return launches;
}

static struct kernel_use *new_use(struct list commands)
{
    struct kernel_use *use = allocate(1, sizeof *use);
    use->all = add_up(commands);
    FOR_EACH (struct traced_command, command, commands)
        list_add(&use->commands, command);
    while (commands.count) {
        struct launches alike = add_up(take_alike(&commands, order_by_sizes));
        if (compare_weights(&alike, &use->main) > 0)
            use->main = alike;
    }
    return use;
}

static void label_uses(struct list uses)
{
    json_t *totals = json_object(), *seen = json_object();
    FOR_EACH (const struct kernel_use, use, uses) {
        const char *name = command_name(use->all.first);
        json_object_set_new_nocheck(totals, name, json_integer(member_integer(totals, name) + 1));
    }
    FOR_EACH (struct kernel_use, use, uses) {
        const char *name = command_name(use->all.first);
        long long number = member_integer(seen, name) + 1;
        json_object_set_new_nocheck(seen, name, json_integer(number));
        use->label =
            member_integer(totals, name) > 1 ? string_format("%s #%lld", name, number) : string_format("%s", name);
    }
    json_decref(totals);
    json_decref(seen);
}

struct list kernel_uses_find(const struct recording *recording)
{
    struct list launches = {0}, uses = {0};
    uint64_t total = 0;
    FOR_EACH (struct traced_command, command, recording->commands) {
        if (command->record->kind == COMMAND_KERNEL && command_was_accepted(command)) {
            list_add(&launches, command);
            total += command_duration(command);
        }
    }
    list_sort(&launches, compare_launches);
    for (struct list rest = launches; rest.count;)
        list_add(&uses, new_use(take_alike(&rest, order_by_kernel)));
    free(launches.items);
    list_sort(&uses, compare_uses);
    FOR_EACH (struct kernel_use, use, uses)
        use->is_hot = use_index < MOST_HOT_KERNELS && use->all.first->object &&
                      percentage(use->all.total, total) >= HOT_PERCENTAGE;
    label_uses(uses);
    return uses;
}

void kernel_uses_free(struct list *uses)
{
    FOR_EACH (struct kernel_use, use, *uses) {
        json_decref(use->analysis);
        free(use->label);
        free(use->commands.items);
    }
    list_free_all(uses);
}

bool have_equal_sizes(const struct traced_command *a, const struct traced_command *b)
{
    return order_by_sizes(a, b) == 0;
}

uint64_t work_items(const struct command_record *launch)
{
    uint64_t count = 1;
    for (size_t i = 0; i < launch->dimensions; i++)
        count *= launch->global[i];
    return count;
}

bool ran_on_own_driver(const struct traced_command *launch)
{
    return launch->device && strcmp(launch->device->platform, OWN_PLATFORM) == 0;
}

bool ran_on_own_cpu(const struct traced_command *launch)
{
    return ran_on_own_driver(launch) && launch->device->record->type & CL_DEVICE_TYPE_CPU;
}

/* Works where the program built it, so that relative -I options mean the same. */
static json_t *analyse(const struct traced_build *build, const struct traced_command *launch)
{
    const char *text = build->program->text;
    char *options = string_format("%s -g", build->options);
    struct source source = {.name = SOURCE_NAME, .text = text, .size = strlen(text), .options = options};
    char *here = os_working_folder();
    bool moved = here && os_enter_folder(build->directory);
    struct offline_build request = {.emit = "report", .kernel = command_name(launch)};
    if (ran_on_own_cpu(launch)) {
        request.dimensions = (unsigned)launch->record->dimensions;
        request.global_size = launch->record->global;
        request.local_size = launch->record->local;
    }
    json_t *result = build_offline(&source, &request);
    if (moved)
        os_enter_folder(here);
    free(here);
    free(options);
    return result;
}

const struct traced_build *source_build(const struct traced_command *launch)
{
    const struct traced_build *build = launch->build;
    if (!build || !build->program)
        return NULL;
    if (*build->program->text)
        return build;
    FOR_EACH (const struct traced_object, input, build->program->inputs)
        if (input->build && strstr(input->text, command_name(launch)))
            return input->build;
    return NULL;
}

static void analyse_use(struct kernel_use *use, json_t *notes)
{
    const char *name = use->label;
    const struct traced_build *build = source_build(use->all.first);
    json_t *result = analyse(build, use->main.first);
    use->analysis = json_incref(json_array_get(json_object_get(result, "kernels"), 0));
    use->source = build->program->text;
    const char *log = member_text(result, "log"), *error = strstr(log, "error: ");
    log = error ? error : log;
    if (!use->analysis)
        json_array_append_new(notes, json_format("There is no advice by source line for %s, which Clarion's compiler "
                                                 "could not analyse: %.*s",
                                                 name, (int)strcspn(log, "\n"), log));
    json_decref(result);
}

void kernel_uses_analyse(const struct list *uses, json_t *notes)
{
    char *from_binaries = NULL;
    FOR_EACH (struct kernel_use, use, *uses) {
        if (use->is_hot && source_build(use->all.first))
            analyse_use(use, notes);
        else if (use->is_hot && use->all.first->build) /* A built-in kernel has none. */
            string_append(&from_binaries, "%s%s", from_binaries ? ", " : "", use->label);
    }
    if (from_binaries)
        json_array_append_new(notes, json_format("There is no advice by source line for what was not built from source "
                                                 "in this run: %s. If the program caches binaries, turn that off.",
                                                 from_binaries));
    free(from_binaries);
}
