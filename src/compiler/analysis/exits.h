/* All that decides when a loop ends, and is done within it. */
#ifndef CLARION_COMPILER_EXITS_H
#define CLARION_COMPILER_EXITS_H

#include "compiler/analysis/cfg.h"
#include "compiler/analysis/overlap.h"

struct exit_causes {
    const struct cfg *cfg;
    const struct loop *loop;
    node_list every_turn; /* the blocks that run in each turn but the last */
    write_table writes;   /* all of the loop's */

    value_list reads;      /* loads, atomic operations, and calls that were not inlined */
    value_list variables;  /* the header's phis */
    bool reads_own_writes; /* with a plain load */
};

/* Follows operands, the branches that choose among values, and memory that the loop writes. It may list too much. */
struct exit_causes find_exit_causes(const struct item *item, const struct cfg *cfg, const struct loop *loop);

bool is_in_loop(const struct exit_causes *causes, LLVMValueRef value);
bool is_loop_variable(const struct exit_causes *causes, LLVMValueRef value);
LLVMValueRef value_in_next_turn(const struct exit_causes *causes, LLVMValueRef variable);
/* Whether it is computed from one of the loop's variables. */
bool changes_with_turns(const struct exit_causes *causes, LLVMValueRef value);

#endif
