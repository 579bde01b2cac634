/* One turn of a loop as a function, which can then be widened as a work-item is. */
#ifndef CLARION_COMPILER_TURN_H
#define CLARION_COMPILER_TURN_H

#include "compiler/analysis/independent_turns.h"
#include "compiler/analysis/shape.h"

/* It leaves the sums alone, and returns a struct of their terms: for each sum in order, and each of its operations,
 * the operands other than the sum. If the turn skips an operation, they are such as change nothing. */
struct turn {
    LLVMValueRef function;
    value_list inputs;    /* the loop's value for each parameter */
    struct shape *shapes; /* of the parameters, from turn to turn */
};

struct turn copy_turn(const struct turns *turns);

/* An operation's operands, less a call's function. */
unsigned arity_of(LLVMValueRef operation);

#endif
