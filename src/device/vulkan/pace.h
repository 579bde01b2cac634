/* How long a variant's launches take, as far as the last ones that were timed can tell. */
#ifndef CLARION_DEVICE_VULKAN_PACE_H
#define CLARION_DEVICE_VULKAN_PACE_H

#include "device/launch.h"
#include "util/lock.h"

/* Starts as zeros. */
struct pace {
    struct lock lock;
    uint64_t groups, nanoseconds; /* of one measurement; no groups if there is none */
    unsigned era;                 /* which ends when measurements cease to apply */
    unsigned launches;            /* in this era */
    uint64_t magnitudes[MAX_SHAPING_INTEGERS];
};

/* A measurement under way. */
struct sample {
    struct pace *pace;
    unsigned era;
    uint64_t groups;
};

#define UNKNOWN_TIME UINT64_MAX

/* Forgets what it knows if the launch has a far greater integer than before, among those that may bound a loop. */
void pace_note_arguments(struct pace *pace, const struct kernel_metadata *metadata, const char *arguments);

/* In nanoseconds, or UNKNOWN_TIME. */
uint64_t pace_estimate(struct pace *pace, uint64_t groups);

/* How many groups take about that long, or 0 if that is unknown. */
uint64_t pace_groups_within(struct pace *pace, uint64_t nanoseconds);

/* For each launch. The sample has no pace if this one is not worth timing. */
struct sample pace_count_launch(struct pace *pace, uint64_t groups, bool is_long);

void pace_learn(struct sample sample, uint64_t nanoseconds);

#endif
