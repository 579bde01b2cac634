#ifndef CLARION_COMPILER_CPU_H
#define CLARION_COMPILER_CPU_H

#include "compiler/front/front.h"

/* Returns false, with nothing written, if one work-item at a time turns out to be faster. The kernel has been suited to
 * packets by then, so a second attempt takes a fresh one. */
bool compile_for_cpu(struct extracted_kernel kernel, const struct variant *variant, bool is_faster_unwidened);

#endif
