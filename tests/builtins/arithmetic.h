/* OpenCL C's scalar types on the host, where a long double holds any of their values, and one kernel that evaluates
 * many expressions for many samples. */
#ifndef CLARION_TESTS_BUILTINS_ARITHMETIC_H
#define CLARION_TESTS_BUILTINS_ARITHMETIC_H

#include "support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A multiple of every vector width. */
#define SAMPLE_COUNT ((size_t)48 * 64)

struct scalar_type {
    const char *name;
    int bits;
    int precision; /* 0 for an integer */
    bool is_signed;
};

enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE };

static const struct scalar_type scalar_types[] = {
    {"char", 8, 0, true},   {"uchar", 8, 0, false},  {"short", 16, 0, true},   {"ushort", 16, 0, false},
    {"int", 32, 0, true},   {"uint", 32, 0, false},  {"long", 64, 0, true},    {"ulong", 64, 0, false},
    {"half", 16, 11, true}, {"float", 32, 24, true}, {"double", 64, 53, true},
};

static inline int largest_exponent(const struct scalar_type *type)
{
    return (1 << (type->bits - type->precision - 1)) - 1;
}

static inline long double highest(const struct scalar_type *type)
{
    return type->precision ? ldexpl(2 - ldexpl(2, -type->precision), largest_exponent(type))
                           : ldexpl(1, type->bits - type->is_signed) - 1;
}

static inline long double lowest(const struct scalar_type *type)
{
    if (type->precision)
        return -highest(type);
    return type->is_signed ? -highest(type) - 1 : 0;
}

/* The distance between a floating-point type's values around a finite one. */
static inline long double ulp(const struct scalar_type *type, long double value)
{
    int exponent = ilogbl(value), smallest = 1 - largest_exponent(type);
    return ldexpl(1, (exponent > smallest ? exponent : smallest) + 1 - type->precision);
}

/* Rounds to a floating-point type, in the way that the function rounds to an integer. */
static inline long double round_to(const struct scalar_type *type, long double value, long double (*mode)(long double))
{
    if (!isfinite(value))
        return value;
    long double rounded = mode(value / ulp(type, value)) * ulp(type, value);
    if (fabsl(rounded) <= highest(type))
        return rounded;
    bool rounds_outwards = mode(copysignl(0.75L, value)) != 0;
    return copysignl(rounds_outwards ? INFINITY : highest(type), value);
}

/* Keeps the low bits that fit an integer type. */
static inline long double wrap_to(const struct scalar_type *type, __int128 value)
{
    uint64_t top_aligned = (uint64_t)value << (64 - type->bits);
    return type->is_signed ? (long double)((int64_t)top_aligned >> (64 - type->bits))
                           : (long double)(top_aligned >> (64 - type->bits));
}

static inline uint64_t random_bits(void)
{
    static unsigned short state[3] = {1, 2, 3};
    uint64_t high = (uint32_t)jrand48(state);
    return high << 32 | (uint32_t)jrand48(state);
}

/* From -1 to 1. */
static inline long double random_unit(void)
{
    return (long double)(int64_t)random_bits() * 0x1p-63L;
}

static inline int random_up_to(int limit)
{
    return (int)(random_bits() % (2U * limit + 1)) - limit;
}

/* Every value travels in 64 bits, as this type. */
static inline const char *carrier_of(const struct scalar_type *type)
{
    if (type->precision)
        return "double";
    return type->is_signed ? "long" : "ulong";
}

union carrier {
    cl_double floating;
    cl_long with_sign;
    cl_ulong without_sign;
};

static inline union carrier to_carrier(const struct scalar_type *type, long double value)
{
    if (type->precision)
        return (union carrier){.floating = (double)value};
    return value < 0 ? (union carrier){.with_sign = (cl_long)value} : (union carrier){.without_sign = (cl_ulong)value};
}

static inline long double from_carrier(const struct scalar_type *type, union carrier carrier)
{
    if (type->precision)
        return carrier.floating;
    return type->is_signed ? (long double)carrier.with_sign : (long double)carrier.without_sign;
}

/* Expressions see x, y and z of type T, and n of type N, which is int. All have the batch's width. */
enum { X, Y, Z, N, OPERAND_COUNT };

struct batch {
    struct fixture *cl;
    const struct scalar_type *type;
    int width;
    const char *suffix; /* the width, as in a type's name */
    const char *options;
    bool flushes[COUNT_OF(scalar_types)]; /* the denormals of each type */
    union carrier operands[OPERAND_COUNT][SAMPLE_COUNT];
    union carrier (*results)[SAMPLE_COUNT];
    unsigned expression_count;
    const char *source;
};

#define ADD_SOURCE(batch, ...)                                                                                         \
    ((batch)->source = format_text((batch)->cl, "%s%s", (batch)->source, format_text((batch)->cl, __VA_ARGS__)))

static inline struct batch *start_batch(struct fixture *cl, const struct scalar_type *type, int width)
{
    struct batch *batch = allocate(cl, sizeof *batch);
    batch->cl = cl;
    batch->type = type;
    batch->width = width;
    batch->options = "";
    batch->flushes[FLOAT] = !keeps_denormals(cl, 32);
    batch->flushes[DOUBLE] = !keeps_denormals(cl, 64);
    batch->suffix = width > 1 ? format_text(cl, "%d", width) : "";
    batch->source = "";
    ADD_SOURCE(batch,
               "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
               "#define vload(i, p) (p)[i]\n"
               "#define vstore(value, i, p) (p)[i] = (value)\n"
               "#define JOIN(prefix, width, suffix) prefix##width##suffix\n"
               "#define CONVERT(type, mode) JOIN(convert_##type, %1$s, mode)\n"
               "#define LOAD(row) vload%1$s(get_global_id(0), operands + row * %2$d)\n"
               "#define STORE(row, carrier, value) vstore%1$s(CONVERT(carrier, )(value), get_global_id(0), \\\n"
               "    (global carrier *)results + row * %2$d)\n"
               "#define to_T convert_%3$s%1$s\n"
               "typedef %3$s%1$s T;\n"
               "typedef int%1$s N;\n"
               "kernel void evaluate(global const %4$s *operands, global ulong *results) {\n"
               "    T x = to_T(LOAD(0)), y = to_T(LOAD(1)), z = to_T(LOAD(2)), second;\n"
               "    N n = convert_int%1$s(LOAD(3)), whole;\n",
               batch->suffix, (int)SAMPLE_COUNT, type->name, carrier_of(type));
    return batch;
}

static inline void add_expression(struct batch *batch, const struct scalar_type *result, const char *expression)
{
    ADD_SOURCE(batch, "    STORE(%u, %s, (%s));\n", batch->expression_count++, carrier_of(result), expression);
}

static inline void run_batch(struct fixture *cl, struct batch *batch)
{
    ADD_SOURCE(batch, "}\n");
    cl_kernel kernel = build_kernel(cl, batch->source, format_text(cl, "-cl-std=CL3.0 %s", batch->options));
    size_t size = batch->expression_count * sizeof *batch->results;
    batch->results = allocate(cl, size);
    LAUNCH(cl, kernel, GLOBAL(SAMPLE_COUNT / batch->width), IN(batch->operands), OUT_BYTES(batch->results, size));
}

static inline void set_operand(struct batch *batch, int which, size_t sample, long double value)
{
    batch->operands[which][sample] = to_carrier(batch->type, value);
}

static inline long double operand(const struct batch *batch, int which, size_t sample)
{
    return from_carrier(batch->type, batch->operands[which][sample]);
}

/* Whether the device may take the value for a zero. */
static inline bool may_flush(const struct batch *batch, const struct scalar_type *type, long double value)
{
    return batch->flushes[type - scalar_types] && value != 0 && fabsl(value) < ldexpl(1, 1 - largest_exponent(type));
}

static inline bool are_identical(long double left, long double right)
{
    return isnan(left) ? isnan(right) : left == right && !signbit(left) == !signbit(right);
}

static inline void report_sample(const struct batch *batch, const char *expression, size_t sample, long double actual,
                                 long double expected)
{
    print_error("%s%s: %s is %.20Lg, not %.20Lg, for x = %.20Lg, y = %.20Lg, z = %.20Lg, n = %.0Lf\n",
                batch->type->name, batch->suffix, expression, actual, expected, operand(batch, X, sample),
                operand(batch, Y, sample), operand(batch, Z, sample), operand(batch, N, sample));
}

#endif
