/* OpenCL C's scalar and vector types. */
#ifndef CLARION_RANDOM_TYPES_H
#define CLARION_RANDOM_TYPES_H

#include <stdbool.h>
#include <stddef.h>

/* Each signed integer is followed by its unsigned one. */
enum scalar { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, SCALAR_COUNT };

struct type {
    enum scalar scalar;
    unsigned lanes;
};

#define SCALAR_TYPE(scalar) ((struct type){(scalar), 1})

/* Holds any integer of OpenCL C, and the sum of two. */
typedef __int128 wide;

bool is_real(enum scalar scalar);
bool is_signed(enum scalar scalar);
unsigned scalar_size(enum scalar scalar);
enum scalar integer_of_size(unsigned size, bool has_sign);
wide lowest_value(enum scalar integer);
wide highest_value(enum scalar integer);

bool same_type(struct type one, struct type other);
size_t type_size(struct type type);
const char *type_name(struct type type);

/* The integer, wrapped to the type and then written so that it has that type. */
const char *integer_literal(enum scalar integer, wide value);

struct type random_type(void);
const char *random_literal(struct type type);
void fill_randomly(void *values, enum scalar scalar, size_t count);

#endif
