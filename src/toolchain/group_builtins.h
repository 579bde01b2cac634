/* The builtins of Intel's sub-groups and of cl_khr_work_group_uniform_arithmetic, which clang does not declare. */
#ifndef CLARION_TOOLCHAIN_GROUP_BUILTINS_H
#define CLARION_TOOLCHAIN_GROUP_BUILTINS_H

#include "toolchain/toolchain.h"

/* Those that the target has. */
void declare_group_builtins(const struct target *target, unsigned version, struct text *prelude);

#endif
