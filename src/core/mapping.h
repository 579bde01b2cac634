/* What the application has mapped. A map or unmap counts from the moment that it is enqueued. Mappings may overlap. */
#ifndef CLARION_CORE_MAPPING_H
#define CLARION_CORE_MAPPING_H

#include "core/area.h"
#include "core/memory.h"

/* False when out of memory. */
bool mapping_add(cl_mem memory, struct area area, bool writes);

struct ended_mapping {
    struct area area; /* of one for writing */
    bool has_twin;    /* the object is still mapped at that pointer */
};

/* Removes the latest of that kind at the pointer. Fails if the object has none. */
bool mapping_remove(cl_mem memory, const void *pointer, bool writes, struct ended_mapping *ended);
void mapping_remove_all(cl_mem memory);

#endif
