/* A growing list of pointers, none of them NULL. */
#ifndef CLARION_CLI_PROFILE_LIST_H
#define CLARION_CLI_PROFILE_LIST_H

#include <stddef.h>

struct list {
    void **items;
    size_t count;
};

void list_add(struct list *list, void *item);
void list_sort(struct list *list, int (*compare)(const void *, const void *));
/* Frees the items too. */
void list_free_all(struct list *list);

#define FOR_EACH(type, item, list)                                                                                     \
    for (size_t item##_index = 0; item##_index < (list).count; item##_index++)                                         \
        for (type *item = (list).items[item##_index]; item; item = NULL)

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
