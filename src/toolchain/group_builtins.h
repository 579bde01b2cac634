/* The builtins of groups that clang does not declare: Intel's, further reductions, and copies of boxes. */
#ifndef CLARION_TOOLCHAIN_GROUP_BUILTINS_H
#define CLARION_TOOLCHAIN_GROUP_BUILTINS_H

#include "toolchain/toolchain.h"

/* Those that the target has. */
void declare_group_builtins(const struct target *target, unsigned version, struct text *prelude);

#endif
