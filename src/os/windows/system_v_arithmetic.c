/* The compiler's library, for kernels: halves, and numbers of 128 bits. */
#include "os/windows/system_v.h"

#include <math.h>
#include <stdbool.h>

/* Compilers for Windows disagree on how to pass these types, so each travels as one on which they agree. */
typedef float half; /* in the low bits */
typedef uint64_t vector __attribute__((vector_size(16)));
struct pair {
    _Alignas(16) uint64_t low; /* as libgcc expects */
    uint64_t high;
};

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_ONE_BIT = 0x400, HALF_FRACTION_BITS = 10 };
enum { HALF_LEAST_POWER = -24, DOUBLE_FRACTION_BITS = 52 };

static double from_half(half packed)
{
    uint32_t bits = REINTERPRET(uint32_t, packed), fraction = bits % HALF_ONE_BIT;
    uint32_t exponent = (bits & HALF_INFINITY) / HALF_ONE_BIT;
    double magnitude = (double)((uint64_t)(exponent ? HALF_ONE_BIT + fraction : 2 * fraction) << exponent) * 0x1p-25;
    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        magnitude = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static half to_half(double x)
{
    uint32_t bits = isnan(x) ? HALF_NAN : HALF_INFINITY;
    if (fabs(x) < 0x1p16) {
        int unit_power = fabs(x) < 0x1p-14 ? HALF_LEAST_POWER : ilogb(x) - HALF_FRACTION_BITS;
        /* Adding this leaves no bits below that unit. A carry out of the fraction raises the exponent. */
        double shifter = ldexp(1, unit_power + DOUBLE_FRACTION_BITS), shifted = fabs(x) + shifter;
        bits = (uint32_t)REINTERPRET(uint64_t, shifted) + (uint32_t)(unit_power - HALF_LEAST_POWER) * HALF_ONE_BIT;
    }
    bits |= signbit(x) ? HALF_SIGN : 0;
    return REINTERPRET(half, bits);
}

/* libgcc's functions, as GCC calls them. */
struct pair quad_add(struct pair a, struct pair b) __asm__("__addtf3");
struct pair quad_subtract(struct pair a, struct pair b) __asm__("__subtf3");
struct pair quad_multiply(struct pair a, struct pair b) __asm__("__multf3");
struct pair quad_divide(struct pair a, struct pair b) __asm__("__divtf3");
struct pair quad_from_double(double x) __asm__("__extenddftf2");
struct pair quad_from_signed(int64_t x) __asm__("__floatditf");
struct pair quad_from_unsigned(uint64_t x) __asm__("__floatunditf");
double quad_to_double(struct pair x) __asm__("__trunctfdf2");
float quad_to_float(struct pair x) __asm__("__trunctfsf2");
int64_t quad_to_signed(struct pair x) __asm__("__fixtfdi");
uint64_t quad_to_unsigned(struct pair x) __asm__("__fixunstfdi");
/* Each gives the sign of a - b. With a NaN, the first is positive and the second negative. */
int quad_compare_for_less(struct pair a, struct pair b) __asm__("__letf2");
int quad_compare_for_greater(struct pair a, struct pair b) __asm__("__getf2");
int quad_is_unordered(struct pair a, struct pair b) __asm__("__unordtf2");

/* As fmaf does with doubles. */
double multiply_add_by_quads(double a, double b, double c)
{
    if (!isfinite(a) || !isfinite(b) || !isfinite(c))
        return isfinite(a) && isfinite(b) ? c : a * b + c;
    struct pair product = quad_multiply(quad_from_double(a), quad_from_double(b)), addend = quad_from_double(c);
    struct pair sum = quad_add(product, addend), part = quad_subtract(sum, product);
    struct pair error = quad_add(quad_subtract(product, quad_subtract(sum, part)), quad_subtract(addend, part));
    __uint128_t bits = REINTERPRET(__uint128_t, sum);
    if ((error.low || error.high << 1) && !(bits & 1))
        bits = (error.high ^ sum.high) >> 63 ? bits - 1 : bits + 1;
    return quad_to_double(REINTERPRET(struct pair, bits));
}

/* With the low word reduced to one bit, a double holds it exactly. */
static half quad_to_half(struct pair x)
{
    return to_half(quad_to_double((struct pair){0, x.high | (x.low != 0)}));
}

#define QUAD(value) REINTERPRET(struct pair, value)
/* Not by REINTERPRET, on which clang-tidy's analyser crashes. */
#define UNSIGNED(value) ((__uint128_t)(value).high << 64 | (value).low)
#define SIGNED(value) ((__int128_t)UNSIGNED(value))

#define GIVES(result, name, expression, ...)                                                                           \
    IMPORT(result, name, __VA_ARGS__)                                                                                  \
    {                                                                                                                  \
        return (result)(expression);                                                                                   \
    }
#define GIVES_BYTES(result, name, expression, ...)                                                                     \
    IMPORT(result, name, __VA_ARGS__)                                                                                  \
    {                                                                                                                  \
        return REINTERPRET(result, expression);                                                                        \
    }
#define GIVES_WIDE(...) GIVES_BYTES(struct pair, __VA_ARGS__)
#define GIVES_QUAD(...) GIVES_BYTES(vector, __VA_ARGS__)

GIVES(float, __powisf2, __builtin_powif(x, power), float x, int power)
GIVES(double, __powidf2, __builtin_powi(x, power), double x, int power)

GIVES(float, __extendhfsf2, from_half(x), half x)
GIVES(double, __extendhfdf2, from_half(x), half x)
GIVES(half, __truncsfhf2, to_half(x), float x)
GIVES(half, __truncdfhf2, to_half(x), double x)

GIVES_WIDE(__multi3, UNSIGNED(a) * UNSIGNED(b), struct pair a, struct pair b)
GIVES_WIDE(__divti3, SIGNED(a) / SIGNED(b), struct pair a, struct pair b)
GIVES_WIDE(__udivti3, UNSIGNED(a) / UNSIGNED(b), struct pair a, struct pair b)
GIVES_WIDE(__modti3, SIGNED(a) % SIGNED(b), struct pair a, struct pair b)
GIVES_WIDE(__umodti3, UNSIGNED(a) % UNSIGNED(b), struct pair a, struct pair b)
GIVES_WIDE(__ashlti3, UNSIGNED(x) << count, struct pair x, int count)
GIVES_WIDE(__ashrti3, SIGNED(x) >> count, struct pair x, int count)
GIVES_WIDE(__lshrti3, UNSIGNED(x) >> count, struct pair x, int count)
GIVES_WIDE(__fixhfti, (__int128_t)from_half(x), half x)
GIVES_WIDE(__fixsfti, (__int128_t)x, float x)
GIVES_WIDE(__fixdfti, (__int128_t)x, double x)
GIVES_WIDE(__fixunshfti, (__uint128_t)from_half(x), half x)
GIVES_WIDE(__fixunssfti, (__uint128_t)x, float x)
GIVES_WIDE(__fixunsdfti, (__uint128_t)x, double x)
GIVES(half, __floattihf, to_half((double)SIGNED(x)), struct pair x)
GIVES(float, __floattisf, SIGNED(x), struct pair x)
GIVES(double, __floattidf, SIGNED(x), struct pair x)
GIVES(half, __floatuntihf, to_half((double)UNSIGNED(x)), struct pair x)
GIVES(float, __floatuntisf, UNSIGNED(x), struct pair x)
GIVES(double, __floatuntidf, UNSIGNED(x), struct pair x)

GIVES_QUAD(__addtf3, quad_add(QUAD(a), QUAD(b)), vector a, vector b)
GIVES_QUAD(__subtf3, quad_subtract(QUAD(a), QUAD(b)), vector a, vector b)
GIVES_QUAD(__multf3, quad_multiply(QUAD(a), QUAD(b)), vector a, vector b)
GIVES_QUAD(__divtf3, quad_divide(QUAD(a), QUAD(b)), vector a, vector b)
GIVES(int64_t, __eqtf2, quad_compare_for_less(QUAD(a), QUAD(b)), vector a, vector b)
GIVES(int64_t, __netf2, quad_compare_for_less(QUAD(a), QUAD(b)), vector a, vector b)
GIVES(int64_t, __lttf2, quad_compare_for_less(QUAD(a), QUAD(b)), vector a, vector b)
GIVES(int64_t, __letf2, quad_compare_for_less(QUAD(a), QUAD(b)), vector a, vector b)
GIVES(int64_t, __gttf2, quad_compare_for_greater(QUAD(a), QUAD(b)), vector a, vector b)
GIVES(int64_t, __getf2, quad_compare_for_greater(QUAD(a), QUAD(b)), vector a, vector b)
GIVES(int64_t, __unordtf2, quad_is_unordered(QUAD(a), QUAD(b)), vector a, vector b)
GIVES_QUAD(__extendhftf2, quad_from_double(from_half(x)), half x)
GIVES_QUAD(__extendsftf2, quad_from_double(x), float x)
GIVES_QUAD(__extenddftf2, quad_from_double(x), double x)
GIVES(half, __trunctfhf2, quad_to_half(QUAD(x)), vector x)
GIVES(float, __trunctfsf2, quad_to_float(QUAD(x)), vector x)
GIVES(double, __trunctfdf2, quad_to_double(QUAD(x)), vector x)
GIVES(int32_t, __fixtfsi, quad_to_signed(QUAD(x)), vector x)
GIVES(int64_t, __fixtfdi, quad_to_signed(QUAD(x)), vector x)
GIVES(uint32_t, __fixunstfsi, quad_to_unsigned(QUAD(x)), vector x)
GIVES(uint64_t, __fixunstfdi, quad_to_unsigned(QUAD(x)), vector x)
GIVES_QUAD(__floatsitf, quad_from_signed(x), int32_t x)
GIVES_QUAD(__floatditf, quad_from_signed(x), int64_t x)
GIVES_QUAD(__floatunsitf, quad_from_unsigned(x), uint32_t x)
GIVES_QUAD(__floatunditf, quad_from_unsigned(x), uint64_t x)
