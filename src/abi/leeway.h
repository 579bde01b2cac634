/* How the driver may vary the code of a CPU kernel that runs for long. */
#ifndef CLARION_ABI_LEEWAY_H
#define CLARION_ABI_LEEWAY_H

#include <stdbool.h>
#include <stdint.h>

#define MAX_INTEGER_FIELDS 32

/* An integer in the argument block: a scalar argument, or a part of a vector or struct. */
struct integer_field {
    uint32_t offset, size;
};

struct leeway {
    uint32_t may_be_swapped;  /* other code for the same launch gives the same results */
    uint32_t must_keep_width; /* which is above 1 */
    uint32_t width;
    uint32_t instruction_count; /* which the time to compile follows */
    uint32_t integer_count;
    struct integer_field integers[MAX_INTEGER_FIELDS];
};

static inline bool may_vary_width(const struct leeway *leeway)
{
    return leeway->width > 1 && !leeway->must_keep_width;
}

#endif
