/* A loop that retries a compare-and-exchange, as for an atomic sum of floats, lets one lane succeed in each turn if the
 * lanes share its address. Run by one lane after another, it takes time linear in the width, not quadratic. */
#ifndef CLARION_COMPILER_RETRIES_H
#define CLARION_COMPILER_RETRIES_H

#include "compiler/support/edit.h"

/* Moves each such loop into a function. Returns whether there were any. Needs: what build_cfg needs. */
bool outline_retries(LLVMModuleRef module);

/* Whether it is one of those functions, which are not to be widened. */
bool is_outlined_retry(LLVMValueRef function);

#endif
