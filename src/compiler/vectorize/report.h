/* Tells what the vectoriser found in a kernel, and what it did. */
#ifndef CLARION_COMPILER_REPORT_H
#define CLARION_COMPILER_REPORT_H

#include "compiler/vectorize/plan.h"

#include <jansson.h>

/* The accesses and divergent branches of commands.h's report. Needs the item function, with its line tables. */
json_t *survey_kernel(const struct item *item, const struct plan *plan, unsigned lanes);

/* Adds the rest of the report. */
void add_outcome(json_t *report, const struct item *item, const struct plan *plan, const char *target,
                 uint64_t stack_bytes);

void write_report(json_t *report, const char *path);

/* The report in a few lines of prose. */
const char *explain(json_t *report, unsigned known_integers);

#endif
