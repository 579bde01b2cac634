/* Costly values that few integers decide are computed once for each launch, and work-items look them up. The tables
 * follow the arguments, in their block. */
#ifndef CLARION_COMPILER_CPU_TABLES_LAUNCH_TABLES_H
#define CLARION_COMPILER_CPU_TABLES_LAUNCH_TABLES_H

#include "compiler/passes/work_item.h"

struct launch_tables {
    LLVMValueRef filler; /* null if there are none */
    uint32_t block_bytes;
};

/* Needs normal form, and leaves dead code. */
struct launch_tables tabulate_formulas(const struct item *item, unsigned lanes);

#endif
