/* Advice on the local size. */
#include "cli/profile/advice.h"
#include "cli/profile/words.h"

#include <CL/cl.h>

enum {
    FEWEST_ITEMS = 1024,
    WIDEST_CPU_LANES = 8, /* CPU drivers prefer multiples as large as 128, but lose little at this one. */
    USUAL_GROUP = 256,
};

struct groups {
    const struct kernel_use *use;
    const struct command_record *launch;
    size_t items, lanes, largest, compute_units;
};

static json_t *advise(json_t *list, const struct groups *groups, double used, json_t *fix)
{
    return advice_add_for(list, "local-size", groups->use, 1 - used / 100, "the local size is poor", fix);
}

static size_t good_size(const struct groups *groups, size_t at_most)
{
    size_t size = min_size(min_size(groups->largest, USUAL_GROUP), at_most);
    return max_size(size / groups->lanes, 1) * groups->lanes;
}

static json_t *rounding_fix(const struct groups *groups)
{
    bool uses_groups = json_is_true(json_object_get(groups->use->analysis, "uses_groups"));
    return json_format("Use a multiple of %zu work-items, such as %zu. %s", groups->lanes,
                       good_size(groups, groups->items / groups->compute_units),
                       uses_groups ? "The kernel uses its group, so see that it allows that size."
                                   : "Round the global size up to match, and let the extra work-items return early.");
}

static void check_given_size(json_t *list, const struct groups *groups)
{
    const struct command_record *launch = groups->launch;
    size_t size = 1;
    for (size_t i = 0; i < launch->dimensions; i++)
        size = saturating_multiply(size, saturating_size(launch->local[i]));
    if (!size || size > groups->largest)
        return;
    double used = percentage(size, round_up(size, groups->lanes));
    size_t count = divide_up(groups->items, size);
    if (used < 80)
        advice_evidence(advise(list, groups, used, rounding_fix(groups)),
                        "The local size is %s, and the device runs at least %zu work-items of a group at a time, so "
                        "at most %.0f%% of its lanes have work.",
                        range_words(launch->local, launch->dimensions).text, groups->lanes, used);
    else if (count * 2 <= groups->compute_units && size >= 2 * groups->lanes)
        advice_evidence(advise(list, groups, percentage(count, groups->compute_units),
                               json_format("Use smaller groups, such as %zu, or give each launch more work.",
                                           good_size(groups, groups->items / groups->compute_units))),
                        "The local size is %s, which makes %zu work-group%s for %zu compute units.",
                        range_words(launch->local, launch->dimensions).text, count, plural(count),
                        groups->compute_units);
}

static size_t largest_divisor(uint64_t number, size_t at_most)
{
    size_t divisor = max_size(min_size(saturating_size(number), at_most), 1);
    while (number % divisor)
        divisor--;
    return divisor;
}

static void check_drivers_choice(json_t *list, const struct groups *groups)
{
    const struct command_record *launch = groups->launch;
    size_t best = 1;
    for (size_t i = 0; i < launch->dimensions; i++)
        best = saturating_multiply(best, largest_divisor(launch->global[i], groups->largest));
    if (best <= groups->lanes / 2)
        advice_evidence(advise(list, groups, percentage(best, groups->lanes), rounding_fix(groups)),
                        "The driver chooses the local size, which must divide the global size, %s. The largest that "
                        "does is %zu, and the device runs at least %zu work-items of a group at a time.",
                        range_words(launch->global, launch->dimensions).text, best, groups->lanes);
}

void advise_on_local_size(json_t *list, const struct kernel_use *use)
{
    const struct traced_command *command = use->main.first;
    if (!use->is_hot || !command->limits || !command->device)
        return;
    /* Clarion chooses its own groups for a kernel that cannot tell. */
    if (ran_on_own_driver(command) && !json_is_true(json_object_get(use->analysis, "uses_groups")))
        return;
    struct groups groups = {.use = use,
                            .launch = command->record,
                            .items = saturating_size(work_items(command->record)),
                            .lanes = max_size(saturating_size(command->limits->preferred_multiple), 1),
                            .largest = min_size(saturating_size(command->limits->largest_group), MIB),
                            .compute_units = max_size(saturating_size(command->device->record->compute_units), 1)};
    if (command->device->record->type & CL_DEVICE_TYPE_CPU)
        groups.lanes = min_size(groups.lanes, WIDEST_CPU_LANES);
    if (groups.items < FEWEST_ITEMS || groups.lanes > groups.largest)
        return;
    if (groups.launch->local[0])
        check_given_size(list, &groups);
    else
        check_drivers_choice(list, &groups);
}
