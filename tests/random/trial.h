/* Running kernels on each device under test, in a child process that may crash. */
#ifndef CLARION_RANDOM_TRIAL_H
#define CLARION_RANDOM_TRIAL_H

#include "results.h"
#include "support/settings.h"

/* A device that need not keep denormals may take each for zero or not, so a result that depends on them is open. */
enum outcome { OUTCOME_RIGHT, OUTCOME_OPEN, OUTCOME_WRONG, OUTCOME_ERROR, OUTCOME_CRASH };

struct verdict {
    enum outcome outcome;
    char reason[2000];
    bool may_have_flushed;
};

/* The kernels, which have the same options, are built as one program. */
void run_trial(struct settings settings, struct kernel *const *kernels, const struct results *expected, size_t count,
               struct verdict *verdicts);

#endif
