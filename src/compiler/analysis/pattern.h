/* How values, and above all addresses, differ between the work-items of a row or a group. */
#ifndef CLARION_COMPILER_PATTERN_H
#define CLARION_COMPILER_PATTERN_H

#include "compiler/analysis/divergence.h"
#include "compiler/passes/work_item.h"

/* The shapes of the item function's parameters, when lanes run along a dimension. */
const struct shape *shapes_along(const struct item *item, unsigned dimension);
struct divergence *analyse_along(const struct item *item, unsigned dimension, unsigned width, bool may_bail);
/* Tells only what is the same throughout a group, in a function of the item function's type. */
struct divergence *analyse_across_group(LLVMValueRef function);

enum access_pattern { PATTERN_UNIFORM, PATTERN_CONTIGUOUS, PATTERN_STRIDED, PATTERN_SCATTERED };
enum access_pattern pattern_of(const struct divergence *divergence, LLVMValueRef access);

#endif
