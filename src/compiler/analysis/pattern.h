/* How the work-items that lie along one dimension reach memory. */
#ifndef CLARION_COMPILER_PATTERN_H
#define CLARION_COMPILER_PATTERN_H

#include "compiler/analysis/divergence.h"
#include "compiler/passes/work_item.h"

/* The shapes of the item function's parameters, when lanes run along a dimension. */
const struct shape *shapes_along(const struct item *item, unsigned dimension);
struct divergence *analyse_along(const struct item *item, unsigned dimension, unsigned width, bool may_bail);

enum access_pattern { PATTERN_UNIFORM, PATTERN_CONTIGUOUS, PATTERN_STRIDED, PATTERN_SCATTERED };
enum access_pattern pattern_of(const struct divergence *divergence, LLVMValueRef access);

#endif
