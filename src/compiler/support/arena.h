/* Memory that lasts until the process ends, and growing arrays in it. */
#ifndef CLARION_COMPILER_ARENA_H
#define CLARION_COMPILER_ARENA_H

#include <stddef.h>

/* Zeroed, and never null. */
void *arena_allocate(size_t size);
char *arena_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define NEW(type, count) ((type *)arena_allocate(sizeof(type) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Start with {0}. Pushing may move the items. */
#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        unsigned count, capacity;                                                                                      \
    }

void *array_make_room(void *items, unsigned count, unsigned *capacity, size_t item_size);

#define PUSH(array, ...)                                                                                               \
    do {                                                                                                               \
        __typeof__(*(array).items) pushed_ = __VA_ARGS__;                                                              \
        (array).items = array_make_room((array).items, (array).count, &(array).capacity, sizeof(__typeof__(pushed_))); \
        (array).items[(array).count++] = pushed_;                                                                      \
    } while (0)

/* `item` points to each item in turn. The body must not push to the same array. */
#define FOR_EACH(item, array)                                                                                          \
    for (__typeof__(*(array).items) *item = (array).items; item && item < (array).items + (array).count; item++)

#endif
