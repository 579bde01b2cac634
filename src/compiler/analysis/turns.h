/* How long loops run. */
#ifndef CLARION_COMPILER_TURNS_H
#define CLARION_COMPILER_TURNS_H

#include "compiler/analysis/cfg.h"

/* Right for a loop that counts between constants, up to a limit; a guess for any other. */
double likely_turns(const struct loop *loop);

#endif
