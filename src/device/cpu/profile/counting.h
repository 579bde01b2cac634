/* Chooses the launches that are rehearsed for the profile's roofline, within the time that the observer allows. */
#ifndef CLARION_DEVICE_CPU_COUNTING_H
#define CLARION_DEVICE_CPU_COUNTING_H

#include "device/launch.h"

/* Of one variant. It starts as zeros. */
struct counting_history {
    _Atomic uint64_t launches, nanoseconds;
    _Atomic uint64_t counted_launch, counted_items; /* the latest's number, from 1; the most work-items that one had */
    _Atomic bool is_uncountable;
};

void counting_before_launch(const struct launch_work *launch);
void counting_after_launch(const struct launch_work *launch, uint64_t nanoseconds);

#endif
