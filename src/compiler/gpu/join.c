#include "compiler/gpu/thread.h"

#include "compiler/passes/rows.h"

struct joined_items join_items(const struct item *item, struct layout *layout)
{
    if (items_per_thread(layout) == 1)
        return (struct joined_items){0};
    struct joined_items joined = {.function = copy_item_function(item)};
    /* The axis that is joined last has its accesses side by side. */
    for (unsigned axis = 3; axis--;) {
        struct copies *copies = &layout->copies[axis];
        struct rows rows = {.count = copies->count,
                            .dimension = layout->dimension[axis],
                            .step = copies->step,
                            .may_bail = !item->has_barriers,
                            .may_take_turns = true};
        enum rows_outcome outcome = copies->count > 1 ? join_rows(joined.function, rows) : ROWS_JOINED;
        joined.may_bail |= outcome == ROWS_JOINED_AND_MAY_BAIL;
        if (outcome == ROWS_LEFT_APART) {
            layout->threads[axis] *= uses_groups(item) ? copies->count : 1;
            layout->reason = "more would take different paths";
            *copies = (struct copies){1, 1};
        }
    }
    prepare_for_inlining(joined.function);
    return items_per_thread(layout) > 1 ? joined : (struct joined_items){0};
}
