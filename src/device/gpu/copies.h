/* The shapes of copies. */
#ifndef CLARION_DEVICE_GPU_COPIES_H
#define CLARION_DEVICE_GPU_COPIES_H

#include "device/device.h"

/* The same bytes in as few slices and rows as can be. */
struct copy_work copy_simplified(struct copy_work copy);

#endif
