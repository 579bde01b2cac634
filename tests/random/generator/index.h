/* Integer expressions whose range is known, for subscripts and loop bounds. Knowing it lets them use plain signed
 * arithmetic, which is what the compiler's stride analysis looks at. */
#ifndef CLARION_RANDOM_INDEX_H
#define CLARION_RANDOM_INDEX_H

#include "scope.h"

struct index {
    const char *text;
    enum scalar type; /* int, uint, long or ulong */
    wide low, high;
};

enum scalar random_index_type(void);
struct index random_index(const struct scope *scope, unsigned varies);
struct index convert_index(struct index index, enum scalar type);

/* Returns the index as it is if the sum could overflow. */
struct index offset_index(struct index index, wide offset);

/* From 0 to length - 1. */
struct index fit_index(struct index index, unsigned length);
struct index index_below(const struct scope *scope, unsigned varies, unsigned length);

/* Adds a variable that always stays in the index's range, and returns its declaration. */
const char *declare_index(struct scope *scope, const char *name, struct index index, unsigned varies);

#endif
