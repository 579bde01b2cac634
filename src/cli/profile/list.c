#include "cli/profile/list.h"

#include "cli/support/strings.h"

#include <stdlib.h>

void list_add(struct list *list, void *item)
{
    if (!list->count || is_power_of_two(list->count))
        list->items = reallocate(list->items, max_size(1, 2 * list->count), sizeof(void *));
    list->items[list->count++] = item;
}

void list_sort(struct list *list, int (*compare)(const void *, const void *))
{
    if (list->count)
        qsort(list->items, list->count, sizeof(void *), compare);
}

void list_free_all(struct list *list)
{
    FOR_EACH (void, item, *list)
        free(item);
    free(list->items);
}
