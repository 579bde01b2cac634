/* Counts the bytes and the arithmetic of some launches, for the profile's roofline. Each of those first runs as a
 * rehearsal, in code that counts, and whose writes are undone. So the launch itself has its usual code and results. */
#ifndef CLARION_DEVICE_CPU_COUNTING_H
#define CLARION_DEVICE_CPU_COUNTING_H

#include "device/cpu/pool.h"

bool counts_launches(void);

/* These go round each launch, if that is so. The first rehearses it, if its turn has come. */
void counting_before_launch(struct pool *pool, const struct work *work);
void counting_after_launch(void);

#endif
