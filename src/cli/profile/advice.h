/* Each piece of advice is {"kind", "title", "kernel" if it is about one, "places", "evidence", "fix"}. */
#ifndef CLARION_CLI_PROFILE_ADVICE_H
#define CLARION_CLI_PROFILE_ADVICE_H

#include "cli/profile/kernels.h"
#include "cli/support/report.h"

/* All the advice, as a list. */
json_t *advice_gather(const struct recording *recording, const struct list *uses);

/* Appends a piece to `list` and returns it. Takes the title and the fix. */
json_t *advice_add(json_t *list, const char *kind, json_t *title, json_t *fix);
void advice_evidence(json_t *advice, const char *format, ...) PRINTF_LIKE(2);

/* Whether advise_on_memory has anything to say, for which a plain copy's time is good evidence. */
bool has_memory_advice(const struct kernel_use *use);
void advise_on_memory(json_t *list, const struct recording *recording, const struct kernel_use *use);
void advise_on_local_size(json_t *list, const struct kernel_use *use);
void advise_on_host(json_t *list, const struct recording *recording);

#endif
