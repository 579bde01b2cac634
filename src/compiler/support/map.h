/* A hash table from pointers to pointers, in the arena. Start with {0}.
 * A deleted value's address is soon another's, so a map of values must not outlast them, as a static one would. */
#ifndef CLARION_COMPILER_MAP_H
#define CLARION_COMPILER_MAP_H

#include <stdbool.h>
#include <stddef.h>

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

/* Null when the key is absent. */
void *map_get(const struct map *map, const void *key);
void map_put(struct map *map, const void *key, void *value);

/* Uses the map as a set. Returns whether the key is new. */
bool set_add(struct map *set, void *key);

#endif
