/* Bounds on a floating-point value, from the clamps and arithmetic that made it. */
#ifndef CLARION_COMPILER_REAL_RANGE_H
#define CLARION_COMPILER_REAL_RANGE_H

#include "compiler/support/edit.h"

struct real_range {
    double low, high; /* which may be infinite, and say nothing of NaNs */
    bool may_be_nan;
};

struct real_range range_of_real(LLVMValueRef value);

#endif
