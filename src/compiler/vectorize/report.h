/* Tells what the vectoriser found in a kernel, and what it did. */
#ifndef CLARION_COMPILER_REPORT_H
#define CLARION_COMPILER_REPORT_H

#include "compiler/vectorize/plan.h"

#include <jansson.h>

/* The accesses and divergent branches of the report below. Needs the item function, with its line tables. */
json_t *survey_kernel(const struct item *item, const struct plan *plan, unsigned lanes);

/* Adds the rest of the report. */
void add_outcome(json_t *report, const struct item *item, const struct plan *plan, const char *target,
                 uint64_t stack_bytes);

/* The report is JSON, with source positions when the program has line tables, else "" and 0:
 *   {"kernel", "target", "width", "lane_dimension", "rows", "interleaved", "reason", "barriers", "stack_bytes",
 *    "accesses": [{"file", "line", "column", "operation": "load" | "store" | "atomic",
 *                  "space": "global" | "constant" | "local" | "private" | "generic", "bytes",
 *                  "pattern": "uniform" | "contiguous" | "strided" | "scattered",
 *                  "stride": bytes between neighbours, when a constant,
 *                  "by_dimension": the patterns along dimensions 0, 1 and 2, of which a GPU's lanes take the first}],
 *    "divergent_branches": [{"file", "line", "column", "leaves_loop"}]} */
void write_report(json_t *report);

/* The report in a few lines of prose. */
const char *explain(json_t *report, unsigned known_integers);

#endif
