/* Whether a loop gets to its end with no help from other work-items. */
#ifndef CLARION_COMPILER_PROGRESS_H
#define CLARION_COMPILER_PROGRESS_H

#include "compiler/analysis/exits.h"

/* Whether one of its own atomic operations is sure to end it, once nothing else writes: an exchange that expects what
 * was just read must succeed, and a count that only rises must pass any bound. False if that cannot be shown. */
bool ends_by_itself(const struct item *item, const struct exit_causes *causes);

/* Whether a turn can leave all that the exits depend on as it found it. */
bool can_stand_still(const struct exit_causes *causes);

/* Whether two values are computed in the same way. */
bool is_same_expression(LLVMValueRef a, LLVMValueRef b);

#endif
