#include "os/tree.h"

#include <search.h>
#include <stddef.h>

void *tree_add(void **root, const void *item, tree_order *order)
{
    void **node = (void **)tsearch(item, root, order);
    return node ? *node : NULL;
}

void *tree_find(void *const *root, const void *key, tree_order *order)
{
    void **node = (void **)tfind(key, root, order);
    return node ? *node : NULL;
}

void tree_remove(void **root, const void *key, tree_order *order)
{
    tdelete(key, root, order);
}

void tree_free(void *root, void (*free_item)(void *item))
{
    tdestroy(root, free_item);
}
