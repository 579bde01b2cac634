/* Counts the launches of one variant by the values of their integers, to find those that come again and again. */
#ifndef CLARION_DEVICE_CPU_TUNING_CENSUS_H
#define CLARION_DEVICE_CPU_TUNING_CENSUS_H

#include "abi/leeway.h"
#include "toolchain/toolchain.h"

#define MAX_TALLIES 8

struct usage {
    uint64_t launches, core_nanoseconds;
};

struct tally {
    struct known_integers integers;
    struct usage usage;
};

/* Starts as zeros. */
struct census {
    uint32_t restless; /* a bit for each integer that took too many values, and is left out from then on */
    unsigned count;
    struct tally tallies[MAX_TALLIES];
};

bool arguments_have(const char *arguments, const struct known_integers *integers);

/* Adds one if need be. It lasts until the next call. */
struct tally *census_find(struct census *census, const struct leeway *leeway, const char *arguments);

#endif
