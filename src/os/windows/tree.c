#include "os/tree.h"

#include <stdbool.h>
#include <stdlib.h>

/* An AVL tree. mingw's tsearch keeps no balance, and addresses tend to come in order. */
struct node {
    void *item;
    struct node *sides[2];
    int height;
};

static int height(const struct node *node)
{
    return node ? node->height : 0;
}

static bool taller_side(const struct node *node)
{
    return height(node->sides[1]) > height(node->sides[0]);
}

static struct node *measured(struct node *node)
{
    node->height = 1 + height(node->sides[taller_side(node)]);
    return node;
}

/* Lifts the child on that side into the node's place. */
static struct node *rotated(struct node *node, bool side)
{
    struct node *child = node->sides[side];
    node->sides[side] = child->sides[!side];
    child->sides[!side] = measured(node);
    return measured(child);
}

static struct node *balanced(struct node *node)
{
    bool side = taller_side(node);
    struct node *child = node->sides[side];
    if (!child || child->height <= height(node->sides[!side]) + 1)
        return measured(node);
    if (height(child->sides[!side]) > height(child->sides[side]))
        node->sides[side] = rotated(child, !side);
    return rotated(node, side);
}

static struct node *with_item(struct node *node, const void *item, tree_order *order, void **result)
{
    if (!node) {
        node = malloc(sizeof *node);
        if (node)
            *node = (struct node){.item = *result = (void *)item, .height = 1};
        return node;
    }
    int comparison = order(item, node->item);
    if (comparison)
        node->sides[comparison > 0] = with_item(node->sides[comparison > 0], item, order, result);
    else
        *result = node->item;
    return balanced(node);
}

void *tree_add(void **root, const void *item, tree_order *order)
{
    void *result = NULL;
    *root = with_item(*root, item, order, &result);
    return result;
}

void *tree_find(void *const *root, const void *key, tree_order *order)
{
    for (const struct node *node = *root; node;) {
        int comparison = order(key, node->item);
        if (!comparison)
            return node->item;
        node = node->sides[comparison > 0];
    }
    return NULL;
}

static struct node *freed_for(struct node *node, struct node *heir)
{
    free(node);
    return heir;
}

static struct node *without_first(struct node *node, void **item)
{
    *item = node->item;
    if (!node->sides[0])
        return freed_for(node, node->sides[1]);
    node->sides[0] = without_first(node->sides[0], item);
    return balanced(node);
}

static struct node *without_key(struct node *node, const void *key, tree_order *order)
{
    if (!node)
        return NULL;
    int comparison = order(key, node->item);
    if (comparison)
        node->sides[comparison > 0] = without_key(node->sides[comparison > 0], key, order);
    else if (node->sides[1])
        node->sides[1] = without_first(node->sides[1], &node->item);
    else
        return freed_for(node, node->sides[0]);
    return balanced(node);
}

void tree_remove(void **root, const void *key, tree_order *order)
{
    *root = without_key(*root, key, order);
}

void tree_free(void *root, void (*free_item)(void *item))
{
    struct node *node = root;
    if (!node)
        return;
    tree_free(node->sides[0], free_item);
    tree_free(node->sides[1], free_item);
    free_item(node->item);
    free(node);
}
