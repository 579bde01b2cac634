/* An index such as `id ^ distance`, as in sorting networks and FFTs, only permutes each aligned register of elements.
 * So the access is contiguous, with a shuffle that is its own inverse. */
#ifndef CLARION_COMPILER_BUTTERFLY_H
#define CLARION_COMPILER_BUTTERFLY_H

#include "compiler/analysis/divergence.h"

struct butterfly {
    LLVMValueRef index; /* the address's one varying index */
    LLVMValueRef id, distance;
};

bool find_butterfly(const struct divergence *divergence, LLVMValueRef access, struct butterfly *butterfly);

struct widener;

LLVMValueRef butterfly_holds(struct widener *w, const struct butterfly *butterfly);
/* Loads when `value` is null, else stores it. */
LLVMValueRef access_butterfly(struct widener *w, LLVMValueRef access, const struct butterfly *butterfly,
                              LLVMValueRef value);

#endif
