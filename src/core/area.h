/* The bytes that a region covers once it has been placed. */
#ifndef CLARION_CORE_AREA_H
#define CLARION_CORE_AREA_H

#include "device/device.h"

struct area {
    struct placement placement;
    struct region region;
};

/* Whether they share a byte. Each must have a row. */
bool areas_overlap(struct area a, struct area b);

#endif
