/* Elements of arrays, and pointers to them. */
#ifndef CLARION_RANDOM_MEMORY_H
#define CLARION_RANDOM_MEMORY_H

#include "scope.h"

const char *element(const struct symbol *array, const char *index);

/* A variable's name, or an array's element at a random index. */
const char *place(const struct scope *scope, const struct symbol *symbol, unsigned varies);

/* Null if no array suits. */
const char *vector_load(const struct scope *scope, struct type type, unsigned varies);

/* The same elements, for one atomic operation. */
struct symbol as_counters(struct symbol elements);

/* Whether every work-item may do through a pointer all that the symbol allows. */
bool can_point_to(const struct symbol *symbol, const void *unused);

/* The same for a symbol that a pointer, described by another symbol, could refer to. */
bool suits_pointer(const struct symbol *symbol, const void *pointer);

/* Describes a new pointer to the symbol, which is sometimes a generic one. */
struct symbol pointer_to(const struct scope *scope, const struct symbol *symbol);
const char *pointer_type(const struct symbol *pointer);

/* An address in the symbol that has the pointer's length of elements after it. */
const char *address_in(const struct scope *scope, const struct symbol *symbol, const struct symbol *pointer);

/* Makes what a pointer of this name refers to visible. */
void add_pointer(struct scope *scope, struct symbol pointer);

#endif
