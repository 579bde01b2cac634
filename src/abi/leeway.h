/* How the driver may vary the code of a CPU kernel that runs for long. */
#ifndef CLARION_ABI_LEEWAY_H
#define CLARION_ABI_LEEWAY_H

#include <stdint.h>

#define MAX_INTEGER_FIELDS 32

/* An integer in the argument block: a scalar argument, or a part of a vector or struct. */
struct integer_field {
    uint32_t offset, size;
};

struct leeway {
    uint32_t may_be_swapped;  /* other code for the same launch gives the same results, to the bit */
    uint32_t must_keep_width; /* if not, and the width is above 1, others are worth trying */
    uint32_t width;
    uint32_t instruction_count; /* which the time to compile follows */
    uint32_t integer_count;
    struct integer_field integers[MAX_INTEGER_FIELDS];
};

#endif
