/* Expressions without side effects, whose value is defined for any operands. */
#ifndef CLARION_RANDOM_EXPRESSION_H
#define CLARION_RANDOM_EXPRESSION_H

#include "scope.h"

/* Has exactly this type, and is safe to use as an operand. */
const char *expression(const struct scope *scope, struct type type, unsigned varies, unsigned depth);

/* Of a usual depth, and often varying less than it may. */
const char *random_value(const struct scope *scope, struct type type, unsigned varies);

/* An int that is true for some work-items, as a rule. */
const char *condition(const struct scope *scope, unsigned varies, unsigned depth);

const char *convert(const char *value, struct type from, struct type to);

/* Such as ".s302". */
const char *swizzle(unsigned from_lanes, unsigned to_lanes, bool without_repeats);

#endif
