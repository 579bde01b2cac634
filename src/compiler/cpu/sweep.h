/* Runs one group. */
#ifndef CLARION_COMPILER_SWEEP_H
#define CLARION_COMPILER_SWEEP_H

#include "compiler/cpu/groups.h"

struct group {
    const struct item *item;
    const struct plan *plan;
    const struct group_code *code;
    LLVMBuilderRef builder;
    LLVMValueRef *arguments;         /* for the packet functions; the sweeps fill in those that vary in a group */
    LLVMValueRef size[3], origin[3]; /* as i64; the origin is the first global id */
    LLVMValueRef is_last;            /* of the groups in this call of the entry */
    LLVMValueRef end_of_piece;       /* along the lanes, where packets must end before the row does; or null */
};

/* Converts an id or a size to the parameter's type. */
void set_parameter(struct group *group, unsigned parameter, LLVMValueRef value);

/* How many packets cover a group of the given size. */
LLVMValueRef count_packets(struct group *group, const LLVMValueRef size[3]);

void run_group(struct group *group);

#endif
