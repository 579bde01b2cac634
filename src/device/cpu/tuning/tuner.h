/* A kernel that runs for long is compiled again: with its integer arguments as constants, and at other widths. The
 * fastest code stays. docs/building-programs.md has the rules. */
#ifndef CLARION_DEVICE_CPU_TUNING_TUNER_H
#define CLARION_DEVICE_CPU_TUNING_TUNER_H

#include "device/cpu/loader.h"

/* Gives the variant a tuner, if it can use one. */
void tuner_open(struct cpu_variant *variant);
void tuner_close(struct tuner *tuner);

/* At the enqueue, does the compiling that CLARION_TUNE=constants asks for. A failure is as kernel_load's. */
bool tuner_prepare(struct tuner *tuner, const struct launch_work *launch, struct text *log);

/* What is to run one launch. */
struct turn {
    struct loaded_kernel *code;

    /* For code on trial, which may be many times slower: what runs the groups that are left after the allowance. */
    struct loaded_kernel *relief;
    uint64_t allowance;

    struct contest *contest;
    bool is_timed;
};

struct turn tuner_begin_turn(struct tuner *tuner, const struct launch_work *launch);

/* Times are nanoseconds in the kernel's code, summed over threads, so they do not depend on how many were free. */
void tuner_end_turn(struct tuner *tuner, const struct turn *turn, const struct launch_work *launch, uint64_t time);

#endif
