/* What the application has mapped. A map or unmap counts from the moment that it is enqueued. */
#ifndef CLARION_CORE_MAPPING_H
#define CLARION_CORE_MAPPING_H

#include "core/area.h"
#include "core/memory.h"

enum mapping_result { MAPPING_ADDED, MAPPING_OVERLAPS, MAPPING_LACKS_MEMORY };

/* Two mappings for writing may not overlap, even through different views of one buffer. */
enum mapping_result mapping_add(cl_mem memory, struct area area, bool writes);

/* Gives the mapping's area. Fails unless the object has one of that kind at the pointer. */
bool mapping_remove(cl_mem memory, const void *pointer, bool writes, struct area *area);
void mapping_remove_all(cl_mem memory);

#endif
