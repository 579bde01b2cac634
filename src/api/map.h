#ifndef CLARION_API_MAP_H
#define CLARION_API_MAP_H

#include "api/memory.h"

/* The host may do what CL_MAP_READ and CL_MAP_WRITE in the access stand for. */
bool check_host_access(struct call *call, cl_mem memory, cl_map_flags access, const char *argument);

bool check_map_flags(struct call *call, cl_map_flags flags);
bool check_migration_flags(struct call *call, cl_mem_migration_flags flags);

/* Returns the start of the area, or NULL with the call failed. */
void *enqueue_map(struct call *call, const struct enqueue *enqueue, cl_mem memory, cl_map_flags flags,
                  struct area area);

#endif
