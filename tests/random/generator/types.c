#include "types.h"

#include <math.h>
#include <string.h>

#include "chance.h"
#include "text.h"

static const struct {
    const char *name;
    unsigned size;
    const char *suffix;
} scalars[SCALAR_COUNT] = {
    {"char", 1, NULL}, {"uchar", 1, NULL}, {"short", 2, NULL}, {"ushort", 2, NULL}, {"int", 4, ""},
    {"uint", 4, "u"},  {"long", 8, "L"},   {"ulong", 8, "UL"}, {"float", 4, "f"},   {"double", 8, ""},
};

bool is_real(enum scalar scalar)
{
    return scalar >= FLOAT;
}

bool is_signed(enum scalar scalar)
{
    return !is_real(scalar) && scalar % 2 == 0;
}

unsigned scalar_size(enum scalar scalar)
{
    return scalars[scalar].size;
}

enum scalar integer_of_size(unsigned size, bool has_sign)
{
    return 2 * __builtin_ctz(size) + !has_sign;
}

wide highest_value(enum scalar integer)
{
    return ((wide)1 << (8 * scalar_size(integer) - is_signed(integer))) - 1;
}

wide lowest_value(enum scalar integer)
{
    return is_signed(integer) ? -highest_value(integer) - 1 : 0;
}

bool same_type(struct type one, struct type other)
{
    return one.scalar == other.scalar && one.lanes == other.lanes;
}

size_t type_size(struct type type)
{
    return scalar_size(type.scalar) * (type.lanes == 3 ? 4 : type.lanes);
}

const char *type_name(struct type type)
{
    return type.lanes == 1 ? scalars[type.scalar].name : text("%s%u", scalars[type.scalar].name, type.lanes);
}

const char *integer_literal(enum scalar integer, wide value)
{
    wide lowest = lowest_value(integer);
    value = ((value - lowest) & (highest_value(integer) - lowest)) + lowest;
    const char *suffix = scalars[integer].suffix;
    if (!suffix)
        return text("((%s)%d)", scalars[integer].name, (int)value);
    if (value >= 0)
        return text("%lu%s", (unsigned long)value, suffix);
    return value == lowest ? text("(%ld%s - 1)", (long)value + 1, suffix) : text("(%ld%s)", (long)value, suffix);
}

struct type random_type(void)
{
    enum scalar scalar = percent(35) ? ONE_OF(enum scalar, INT, UINT, FLOAT) : below(SCALAR_COUNT);
    if (percent(60))
        return SCALAR_TYPE(scalar);
    /* The largest vectors take long to compile, and add little. */
    unsigned lanes = ONE_OF(unsigned, 2, 2, 3, 3, 4, 4, 4, 8, 16);
    return (struct type){scalar, lanes * scalar_size(scalar) > 32 && percent(80) ? 2 : lanes};
}

static wide random_integer(enum scalar integer)
{
    if (percent(10))
        return ONE_OF(wide, 0, -1, lowest_value(integer), highest_value(integer));
    return percent(55) ? (wide)below(40) - 8 : (wide)random_bits();
}

/* Exact in either real type. */
static double random_finite_real(void)
{
    double mantissa = (double)below(1 << 20) - (1 << 19);
    return percent(50) ? (double)((int)mantissa % 40) / 4 : ldexp(mantissa, (int)below(12) - 22);
}

const char *random_literal(struct type type)
{
    if (type.lanes > 1)
        return text("((%s)%s)", type_name(type), random_literal(SCALAR_TYPE(type.scalar)));
    if (is_real(type.scalar))
        return text("(%a%s)", random_finite_real(), scalars[type.scalar].suffix);
    return integer_literal(type.scalar, random_integer(type.scalar));
}

void fill_randomly(void *values, enum scalar scalar, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!is_real(scalar)) {
            wide integer = random_integer(scalar);
            memcpy((char *)values + i * scalar_size(scalar), &integer, scalar_size(scalar));
            continue;
        }
        double real = percent(2) ? ONE_OF(double, -0.0, INFINITY, NAN, 0x1p-140, -0x1p100) : random_finite_real();
        if (scalar == FLOAT)
            ((float *)values)[i] = (float)real;
        else
            ((double *)values)[i] = real;
    }
}
