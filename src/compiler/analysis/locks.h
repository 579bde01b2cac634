#ifndef CLARION_COMPILER_LOCKS_H
#define CLARION_COMPILER_LOCKS_H

#include "compiler/support/ir.h"

/* Whether a loop repeats one and the same atomic exchange, as a spin lock does. A retry with a fresh value, or at
 * another address, waits for nobody. Needs: what build_cfg needs, and loop-invariant code hoisted. */
bool spins_on_lock(LLVMModuleRef module);

#endif
