/* Sorted sets of pointers, from the C library. A null root is an empty set. */
#ifndef CLARION_OS_TREE_H
#define CLARION_OS_TREE_H

typedef int tree_order(const void *left, const void *right);

/* Returns the item, or an equal one that was there already; or null when out of memory. */
void *tree_add(void **root, const void *item, tree_order *order);
/* Null if no item equals the key. */
void *tree_find(void *const *root, const void *key, tree_order *order);
void tree_remove(void **root, const void *key, tree_order *order);
void tree_free(void *root, void (*free_item)(void *item));

#endif
