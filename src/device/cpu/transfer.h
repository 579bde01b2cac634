/* Copies and fills, on several cores when they are large. */
#ifndef CLARION_DEVICE_CPU_TRANSFER_H
#define CLARION_DEVICE_CPU_TRANSFER_H

#include "device/cpu/pool.h"

void run_copy(struct pool *pool, const struct work *work);
void run_fill(struct pool *pool, const struct work *work);

#endif
