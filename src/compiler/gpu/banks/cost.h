/* How long a warp spends on a local array, as NVIDIA's GPUs serve it. AMD's have the same banks. */
#ifndef CLARION_COMPILER_GPU_BANKS_COST_H
#define CLARION_COMPILER_GPU_BANKS_COST_H

#include "compiler/gpu/banks/arrangement.h"
#include "compiler/gpu/banks/uses.h"

/* In cycles of a multiprocessor. */
struct bank_cost {
    double total;
    double conflicts; /* the part that threads wait for each other's banks */
};

struct bank_cost cost_in_banks(const struct local_array *array, const struct arrangement *arrangement);

#endif
