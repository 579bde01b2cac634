/* Sharing out groups that may wait for earlier ones. */
#ifndef CLARION_DEVICE_CPU_IN_ORDER_H
#define CLARION_DEVICE_CPU_IN_ORDER_H

#include "device/cpu/pool.h"

/* As pool_run for the range's groups, but they start in ascending order. The earliest unfinished group is then always
 * running, however few threads come. */
void run_groups_in_order(struct pool *pool, const struct work *work, const struct launch *range, pool_chunk *chunk,
                         void *data);

#endif
