/* Where the contents of global memory decide what a kernel does. Everywhere else, any data gives the same counts. */
#ifndef CLARION_COMPILER_PROFILE_DATA_DEPENDENCE_H
#define CLARION_COMPILER_PROFILE_DATA_DEPENDENCE_H

#include "compiler/passes/work_item.h"

/* The accesses whose address or length may depend on those contents, and likewise the branches outside builtins.
 * Needs: tag_builtins. */
value_list find_steering_by_data(const struct item *item);

/* Whether it points into the arguments or the program's constants, which are no part of the data. */
bool points_to_settings(const struct item *item, LLVMValueRef pointer);

#endif
