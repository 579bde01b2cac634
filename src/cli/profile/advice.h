/* Each piece of advice is {"kind", "title", "kernel" if it is about one, "saving_ns", "places", "evidence", "fix"}. */
#ifndef CLARION_CLI_PROFILE_ADVICE_H
#define CLARION_CLI_PROFILE_ADVICE_H

#include "cli/profile/kernels.h"
#include "cli/support/report.h"

/* The advice that is worth having, as a list, with what could save most first. `totals` are the report's. */
json_t *advice_gather(const struct recording *recording, const struct list *uses, const json_t *totals);

/* Appends a piece to `list` and returns it. The fix could save at most `saving` nanoseconds. Takes the title and the
 * fix. */
json_t *advice_add(json_t *list, const char *kind, uint64_t saving, json_t *title, json_t *fix);
/* The same for advice on a kernel, which could save this fraction of its time. */
json_t *advice_add_for(json_t *list, const char *kind, const struct kernel_use *use, double fraction, const char *fault,
                       json_t *fix);
void advice_evidence(json_t *advice, const char *format, ...) PRINTF_LIKE(2);

void advise_on_memory(json_t *list, const struct kernel_use *use);
void advise_on_local_size(json_t *list, const struct kernel_use *use);
void advise_on_commands(json_t *list, const struct recording *recording);
void advise_on_builds(json_t *list, const struct recording *recording);

#endif
