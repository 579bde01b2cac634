#include "core/mapping.h"

#include "core/process.h"

#include <stdlib.h>

struct mapping {
    struct mapping *next;
    cl_mem memory;
    struct area area;
    bool writes;
};

/* An object and all its views share one list. */
static struct mapping **list_of(cl_mem memory)
{
    while (memory->parent)
        memory = memory->parent;
    return &memory->mappings;
}

static bool is_being_written(const struct mapping *mapping, struct area area)
{
    while (mapping && !(mapping->writes && areas_overlap(mapping->area, area)))
        mapping = mapping->next;
    return mapping != NULL;
}

enum mapping_result mapping_add(cl_mem memory, struct area area, bool writes)
{
    struct mapping *mapping = malloc(sizeof *mapping), **list = list_of(memory);
    if (!mapping)
        return MAPPING_LACKS_MEMORY;
    process_lock();
    bool overlaps = writes && is_being_written(*list, area);
    if (overlaps) {
        free(mapping);
    } else {
        *mapping = (struct mapping){*list, memory, area, writes};
        *list = mapping;
        memory->map_count++;
    }
    process_unlock();
    return overlaps ? MAPPING_OVERLAPS : MAPPING_ADDED;
}

static void remove_at(struct mapping **link)
{
    struct mapping *mapping = *link;
    *link = mapping->next;
    mapping->memory->map_count--;
    free(mapping);
}

bool mapping_remove(cl_mem memory, const void *pointer, bool writes, struct area *area)
{
    process_lock();
    struct mapping **link = list_of(memory);
    while (*link &&
           ((*link)->memory != memory || (*link)->area.placement.start != pointer || (*link)->writes != writes))
        link = &(*link)->next;
    bool found = *link != NULL;
    if (found) {
        *area = (*link)->area;
        remove_at(link);
    }
    process_unlock();
    return found;
}

void mapping_remove_all(cl_mem memory)
{
    if (!memory->map_count)
        return;
    process_lock();
    for (struct mapping **link = list_of(memory); *link;) {
        if ((*link)->memory == memory)
            remove_at(link);
        else
            link = &(*link)->next;
    }
    process_unlock();
}
