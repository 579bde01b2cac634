/* Some kernels are written with vector types, and run best as they are, one work-item at a time. */
#ifndef CLARION_COMPILER_OWN_VECTORS_H
#define CLARION_COMPILER_OWN_VECTORS_H

#include "compiler/vectorize/plan.h"

/* A quick test, without which the next one need not run. */
bool has_own_vectors(const struct item *item);

/* Why the kernel should not be widened, or null if it should. Needs what analyse_divergence needs, with the kernel's
 * vectors not yet split. */
const char *reason_to_keep_own_vectors(const struct item *item, struct registers registers);

#endif
