/* What changed between two runs. */
#ifndef CLARION_CLI_PROFILE_COMPARE_H
#define CLARION_CLI_PROFILE_COMPARE_H

#include <jansson.h>

/* Takes two summaries. Returns {"command", "duration_ns", "totals_ns"} of the old one, and "changes": a list of
 * {"kind", "name", "old_count", "count", "old_total_ns", "total_ns"}, with the largest change in time first. */
json_t *compare_reports(const json_t *old, const json_t *new);

#endif
