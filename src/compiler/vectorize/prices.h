/* What each instruction set charges for an operation on one register. */
#ifndef CLARION_COMPILER_PRICES_H
#define CLARION_COMPILER_PRICES_H

#include "abi/cpu_level.h"
#include "compiler/support/edit.h"

struct price {
    double slots;   /* of which a processor has about four in each cycle */
    double latency; /* in cycles */
};

/* For an instruction that accesses no memory. */
struct price price_of(LLVMValueRef instruction, enum cpu_level level);
/* The same instruction, on one value. */
struct price scalar_price_of(LLVMValueRef instruction);

#endif
