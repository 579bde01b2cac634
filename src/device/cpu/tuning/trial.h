/* Tells which of two codes is faster, from launches that may differ in size and data, and may be interrupted. */
#ifndef CLARION_DEVICE_CPU_TUNING_TRIAL_H
#define CLARION_DEVICE_CPU_TUNING_TRIAL_H

#include <stdbool.h>

struct timing {
    double items, pace; /* nanoseconds for each item */
};

/* Starts as zeros. */
struct trial {
    double large_items; /* about those of the largest recent launch */
    struct timing champion, challenger;
    unsigned launches, jumps; /* the champion's since the last verdict, and those unlike the one before */

    unsigned turns;
    int lead;          /* the challenger's */
    double time_saved; /* by it, for each item */
};

enum verdict { VERDICT_OPEN, VERDICT_WON, VERDICT_LOST };

bool is_challengers_turn(const struct trial *trial, double items);

/* Takes every launch, also while there is no challenger. A verdict makes the trial ready for the next one. */
enum verdict trial_record(struct trial *trial, bool has_challenger, double items, double nanoseconds);

#endif
