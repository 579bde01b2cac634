/* The last changes to the work-item function before it is widened, which depend on how its lanes will lie. */
#ifndef CLARION_COMPILER_PACKETS_H
#define CLARION_COMPILER_PACKETS_H

#include "compiler/cpu/object.h"
#include "compiler/vectorize/report.h"

/* Returns the report, which is of the accesses as they were written. No LLVM pass may run between this and widening. */
json_t *plan_packets(struct item *item, const struct machine *machine, struct plan *plan);

#endif
