#ifndef CLARION_COMPILER_PRESSURE_H
#define CLARION_COMPILER_PRESSURE_H

#include "compiler/analysis/divergence.h"

/* Roughly how many vector registers the hottest code needs at once, if a register holds a 32-bit value of every lane.
 */
unsigned live_registers(const struct divergence *divergence);

#endif
