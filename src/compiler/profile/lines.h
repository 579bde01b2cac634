/* Source lines for a kernel that is to be sampled, which leave its code as it would have been.
 *
 * Each line that has code is a place, with a number. All other debug information goes, and an instruction keeps only
 * its place's number, as a line of a function that does not exist. So any pass may move it to any other function. */
#ifndef CLARION_COMPILER_PROFILE_LINES_H
#define CLARION_COMPILER_PROFILE_LINES_H

#include "compiler/support/ir.h"

struct places;

/* In place of stripping the debug information. Null if there is none. */
struct places *number_places(LLVMModuleRef module);

/* The last step before machine code: has LLVM write those numbers as a line table, and adds CPU_PLACES_SYMBOL.
 * Takes null too. */
void publish_places(const struct places *places, LLVMModuleRef module);

#endif
