/* The maths, common and relational functions keep the specification's bounds and special cases. */
#include "builtins/arithmetic.h"

#include <limits.h>

static long double sin_pi(long double x)
{
    long double turn = remainderl(x, 2), folded = fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn;
    return folded == 0 ? copysignl(0, x) : sinl(M_PIl * folded);
}

static long double cos_pi(long double x)
{
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static long double positive_power(long double x, long double y)
{
    bool is_undefined = x < 0 || isnan(y * logl(x));
    return is_undefined ? NAN : powl(fabsl(x), y);
}

static long double root(long double x, int n)
{
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

static long double fraction(const struct scalar_type *type, long double x)
{
    long double below_one = 1 - ulp(type, 0.5L), difference = x - floorl(x);
    if (x == 0 || isinf(x))
        return copysignl(0, x);
    return difference > below_one ? below_one : difference;
}

static long double next_after(const struct scalar_type *type, long double x, long double y)
{
    if (isnan(x) || isnan(y) || x == y)
        return x == y ? y : NAN;
    return round_to(type, nextafterl(x == 0 ? 0 : x, y), y > x ? ceill : floorl); /* mingw mistakes -0. */
}

static long double by_magnitude(long double x, long double y, long double (*choose)(long double, long double))
{
    if (!islessgreater(fabsl(x), fabsl(y)))
        return choose(x, y);
    return choose(fabsl(x), fabsl(y)) == fabsl(x) ? x : y;
}

/* The low seven bits, where C promises only three. */
static long double quotient_bits(long double x, long double y)
{
    long double size = fmodl(fabsl(x), 128 * fabsl(y)), rest = remainderl(size, fabsl(y));
    return isnan(rest) ? 0 : copysignl(fmodl(rintl((size - rest) / fabsl(y)), 128), x * y) + 0;
}

static long double gamma_sign(long double x)
{
    if (x <= 0 && x == floorl(x))
        return 0;
    return x > 0 || fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

/* Each row: a name, OpenCL C, the exact value in C, and the bounds in ulps for half and for wider types.
 * Adding 0 hides the sign of a zero where either is right. A GPU's conversions may lose the sign of a NaN, so
 * fmax keeps those from the functions that show it. */
/* clang-format off */
#define PLAIN(ROW, name, ...) ROW(name, #name "(x)", name##l(x), __VA_ARGS__)
#define TRUTH(ROW, name, ...) ROW(name, #name "(" #__VA_ARGS__ ") & 1", name(__VA_ARGS__) != 0, 0, 0)
#define FUNCTIONS(ROW)                                                                                                 \
    PLAIN(ROW, acos, 2, 4) PLAIN(ROW, acosh, 2, 4) PLAIN(ROW, asin, 2, 4) PLAIN(ROW, asinh, 2, 4)                      \
    PLAIN(ROW, atan, 2, 5) PLAIN(ROW, atanh, 2, 5) PLAIN(ROW, cbrt, 2, 2) PLAIN(ROW, cos, 2, 4) PLAIN(ROW, cosh, 2, 4) \
    PLAIN(ROW, erf, 4, 16) PLAIN(ROW, erfc, 4, 16) PLAIN(ROW, exp, 2, 3) PLAIN(ROW, exp2, 2, 3)                        \
    PLAIN(ROW, exp10, 2, 3) PLAIN(ROW, expm1, 2, 3) PLAIN(ROW, log, 2, 3) PLAIN(ROW, log2, 2, 3)                       \
    PLAIN(ROW, log10, 2, 3) PLAIN(ROW, log1p, 2, 2) PLAIN(ROW, sin, 2, 4) PLAIN(ROW, sinh, 2, 4) PLAIN(ROW, tan, 2, 5) \
    PLAIN(ROW, tanh, 2, 5) PLAIN(ROW, tgamma, 4, 16) PLAIN(ROW, sqrt, 0.5, 3) PLAIN(ROW, logb, 0, 0)                   \
    PLAIN(ROW, fabs, 0, 0) PLAIN(ROW, ceil, 0, 0) PLAIN(ROW, floor, 0, 0) PLAIN(ROW, rint, 0, 0)                       \
    PLAIN(ROW, round, 0, 0) PLAIN(ROW, trunc, 0, 0)                                                                    \
    ROW(acospi, "acospi(x)", acosl(x) / M_PIl, 2, 5)                                                                   \
    ROW(asinpi, "asinpi(x)", asinl(x) / M_PIl, 2, 5)                                                                   \
    ROW(atanpi, "atanpi(x)", atanl(x) / M_PIl, 2, 5)                                                                   \
    ROW(atan2, "atan2(x, y)", atan2l(x, y), 2, 6)                                                                      \
    ROW(atan2pi, "atan2pi(x, y)", atan2l(x, y) / M_PIl, 2, 6)                                                          \
    ROW(sinpi, "sinpi(x)", sin_pi(x), 2, 4)                                                                            \
    ROW(cospi, "cospi(x)", cos_pi(x), 2, 4)                                                                            \
    ROW(tanpi, "tanpi(x)", sin_pi(x) / cos_pi(x), 2, 6)                                                                \
    ROW(sincos_sine, "sincos(x, &second)", sinl(x), 2, 4)                                                              \
    ROW(sincos_cosine, "second", cosl(x), 2, 4)                                                                        \
    ROW(lgamma, "lgamma(fabs(x))", lgammal(fabsl(x)), 2, 16)                                                           \
    ROW(lgamma_sign, "lgamma_r(x, &whole), x != x ? (T)0 : to_T(whole)", isnan(x) ? 0 : gamma_sign(x), 0, 0)           \
    ROW(rsqrt, "rsqrt(x)", 1 / sqrtl(x), 1, 2)                                                                         \
    ROW(hypot, "hypot(x, y)", hypotl(x, y), 2, 4)                                                                      \
    ROW(pow, "pow(x, y)", powl(x, y), 4, 16)                                                                           \
    ROW(powr, "powr(x, y)", positive_power(x, y), 4, 16)                                                               \
    ROW(pown, "pown(x, n)", powl(x, n), 4, 16)                                                                         \
    ROW(rootn, "rootn(x, n)", root(x, n), 4, 16)                                                                       \
    ROW(fma, "fma(x, y, z)", fmal(x, y, z), 0.5, 0.5)                                                                  \
    ROW(mad, "mad(x, (T)1, y)", x + y, 0.5, 0.5)                                                                       \
    ROW(fdim, "fdim(x, y)", fdiml(x, y), 0.5, 0.5)                                                                     \
    ROW(fmod, "fmod(x, y)", fmodl(x, y), 0, 0)                                                                         \
    ROW(remainder, "remainder(x, y)", remainderl(x, y), 0, 0)                                                          \
    ROW(remquo, "remquo(x, y, &whole)", remainderl(x, y), 0, 0)                                                        \
    ROW(remquo_quotient, "whole % 128", quotient_bits(x, y), 0, 0)                                                     \
    ROW(ldexp, "ldexp(x, n)", ldexpl(x, n), 0.5, 0.5)                                                                  \
    ROW(frexp, "frexp(x, &whole)", frexpl(x, &n), 0, 0)                                                                \
    ROW(frexp_exponent, "whole", isnormal(x) ? ilogbl(x) + 1 : 0, 0, 0)                                                \
    ROW(ilogb, "ilogb(x)", isnan(x) ? INT_MAX : x == 0 ? INT_MIN : ilogbl(x), 0, 0)                                               \
    ROW(fract, "fract(x, &second)", fraction(type, x), 0.5, 0.5)                                                       \
    ROW(fract_whole, "second", floorl(x), 0, 0)                                                                        \
    ROW(modf, "modf(x, &second)", modfl(x, &y), 0, 0)                                                                  \
    ROW(modf_whole, "second", truncl(x), 0, 0)                                                                         \
    ROW(nextafter, "nextafter(x, y)", next_after(type, x, y), 0, 0)                                                    \
    ROW(copysign, "copysign(x, fmax(y, (T)-1))", copysignl(x, fmaxl(y, -1)), 0, 0)                                     \
    ROW(fmax, "fmax(x, y) + (T)0", fmaxl(x, y) + 0, 0, 0)                                                              \
    ROW(fmin, "fmin(x, y) + (T)0", fminl(x, y) + 0, 0, 0)                                                              \
    ROW(maxmag, "maxmag(x, y) + (T)0", by_magnitude(x, y, fmaxl) + 0, 0, 0)                                            \
    ROW(minmag, "minmag(x, y) + (T)0", by_magnitude(x, y, fminl) + 0, 0, 0)                                            \
    ROW(clamp, "clamp(x, (T)-2, (T)3)", fminl(fmaxl(x, -2), 3), 0, 0)                                                  \
    ROW(max, "max(x, y)", x < y ? y : x, 0, 0)                                                                         \
    ROW(min, "min(x, y)", y < x ? y : x, 0, 0)                                                                         \
    ROW(degrees, "degrees(x)", x * 180 / M_PIl, 2, 2)                                                                  \
    ROW(radians, "radians(x)", x * M_PIl / 180, 2, 2)                                                                  \
    ROW(step, "step(y, x)", !(x < y), 0, 0)                                                                            \
    ROW(sign, "sign(x)", isnan(x) ? 0 : copysignl(x != 0, x), 0, 0)                                                    \
    TRUTH(ROW, isfinite, x) TRUTH(ROW, isinf, x) TRUTH(ROW, isnan, x) TRUTH(ROW, isgreater, x, y)                      \
    TRUTH(ROW, isgreaterequal, x, y) TRUTH(ROW, isless, x, y) TRUTH(ROW, islessequal, x, y)                            \
    TRUTH(ROW, islessgreater, x, y) TRUTH(ROW, isunordered, x, y)                                                      \
    ROW(signbit, "signbit(fmax(x, (T)-1)) & 1", signbit(fmaxl(x, -1)) != 0, 0, 0)                                      \
    ROW(isnormal, "isnormal(x) & 1", isfinite(x) && ilogbl(x) > -largest_exponent(type), 0, 0)
/* clang-format on */

#define APPROXIMATE_FUNCTIONS(ROW)                                                                                     \
    ROW(half_sin, "half_sin(x)", sinl(x), 0, 8192)                                                                     \
    ROW(half_exp, "half_exp(x)", expl(x), 0, 8192)                                                                     \
    ROW(half_exp10, "half_exp10(x)", exp10l(x), 0, 8192)                                                               \
    ROW(half_log, "half_log(x)", logl(x), 0, 8192)                                                                     \
    ROW(half_log10, "half_log10(x)", log10l(x), 0, 8192)                                                               \
    ROW(half_rsqrt, "half_rsqrt(fmax(x, FLT_MIN))", 1 / sqrtl(fmaxl(x, 0x1p-126L)), 0, 8192)                           \
    ROW(half_powr, "half_powr(x, y)", positive_power(x, y), 0, 8192)

/* The CPU's promise. */
#define NATIVE_FUNCTIONS(ROW)                                                                                          \
    ROW(native_cos, "native_cos(fmod(x, 65536))", cosl(fmodl(x, 65536)), 0, 8192)                                      \
    ROW(native_sin, "islessequal(fabs(native_sin(x)), 1) & 1", isfinite(x), 0, 0)                                      \
    ROW(native_tan, "native_tan(fmod(x, 65536))", tanl(fmodl(x, 65536)), 0, 8192)                                      \
    ROW(native_exp, "native_exp(x)", expl(x), 0, 8192)                                                                 \
    ROW(native_log2, "native_log2(x)", log2l(x), 0, 8192)                                                              \
    ROW(native_divide, "native_divide(x, y)", x / y, 0, 8192)

/* A GPU's instructions are good only for moderate arguments, and away from a result of zero. */
#define MODERATE(ROW, name, exact)                                                                                     \
    ROW(moderate_##name, "native_" #name "(clamp(x, 0.25f, 0.75f))", exact(fminl(fmaxl(x, 0.25L), 0.75L)), 0, 8192)
/* clang-format off */
#define MODERATE_FUNCTIONS(ROW)                                                                                        \
    MODERATE(ROW, sin, sinl) MODERATE(ROW, cos, cosl) MODERATE(ROW, tan, tanl) MODERATE(ROW, exp, expl)                \
    MODERATE(ROW, exp2, exp2l) MODERATE(ROW, exp10, exp10l) MODERATE(ROW, log, logl) MODERATE(ROW, log2, log2l)        \
    MODERATE(ROW, log10, log10l) MODERATE(ROW, sqrt, sqrtl) MODERATE(ROW, rsqrt, 1 / sqrtl) MODERATE(ROW, recip, 1 /)

#define POWER(ROW, name, exponent) ROW(power_##name, "pow(x, (T)" #exponent ")", powl(x, exponent), 4, 8)
#define LITERAL_POWERS(ROW) \
    POWER(ROW, 1, 1) POWER(ROW, 3, 3) POWER(ROW, 8, 8) POWER(ROW, less_1, -1) POWER(ROW, less_4, -4) \
    POWER(ROW, half, 0.5) POWER(ROW, 15_halves, 7.5) POWER(ROW, less_half, -0.5) POWER(ROW, less_3_halves, -1.5) \
    ROW(pown_less_3, "pown(x, -3)", powl(x, -3), 4, 8)
/* clang-format on */

#define UNUSED __attribute__((unused))
#define DEFINE_REFERENCE(name, source, exact, ...)                                                                     \
    static long double exact_##name(UNUSED const struct scalar_type *type, long double x, UNUSED long double y,        \
                                    UNUSED long double z, UNUSED int n)                                                \
    {                                                                                                                  \
        return exact;                                                                                                  \
    }
FUNCTIONS(DEFINE_REFERENCE)
LITERAL_POWERS(DEFINE_REFERENCE)
APPROXIMATE_FUNCTIONS(DEFINE_REFERENCE)
NATIVE_FUNCTIONS(DEFINE_REFERENCE)
MODERATE_FUNCTIONS(DEFINE_REFERENCE)

struct function {
    const char *source;
    long double (*exact)(const struct scalar_type *type, long double x, long double y, long double z, int n);
    double half_bound, bound;
};

#define TABLE_ROW(name, source, exact, half_bound, bound) {source, exact_##name, half_bound, bound},
static const struct function functions[] = {FUNCTIONS(TABLE_ROW){0}};
static const struct function approximate_functions[] = {APPROXIMATE_FUNCTIONS(TABLE_ROW)
                                                            MODERATE_FUNCTIONS(TABLE_ROW){0}};
static const struct function literal_powers[] = {LITERAL_POWERS(TABLE_ROW){0}};
static const struct function native_functions[] = {NATIVE_FUNCTIONS(TABLE_ROW){0}};

#define SPECIAL_COUNT 34UL

static long double special_value(const struct scalar_type *type, size_t index)
{
    long double denormal = ulp(type, 0), normal = ldexpl(denormal, type->precision - 1);
    long double values[SPECIAL_COUNT / 2] = {
        0,
        INFINITY,
        NAN,
        highest(type),
        denormal,
        2 * denormal,
        3 * denormal,
        normal,
        0.5L,
        1,
        2,
        2.5,
        3,
        1e4,
        1 - ulp(type, 0.5L),
        1 + ulp(type, 1),
        ldexpl(1, type->precision) - 1,
    };
    return index % 2 ? -values[index / 2] : values[index / 2];
}

/* Of any size, or where some function is hardest: near 1, near a multiple of pi / 2, or about to leave the range. */
static long double random_value(const struct scalar_type *type)
{
    int exponents = largest_exponent(type) + type->precision;
    long double unit = random_unit();
    switch (random_bits() % 7) {
    case 0: return ldexpl(unit, random_up_to(exponents));
    case 1: return ldexpl(unit, random_up_to(12) + 10);
    case 2: return 1 + ldexpl(unit, random_up_to(6) - 6);
    case 3: return M_PI_2l * rintl(ldexpl(unit, random_up_to(12) + 12));
    case 4: return unit * exponents;
    case 5: return unit * 30;
    default: return unit * 2;
    }
}

static void choose_operands(struct batch *batch)
{
    static const int special_integers[] = {0, 1, -1, 2, -2, 3, -3, INT_MAX, INT_MIN};
    const struct scalar_type *type = batch->type;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        for (int which = X; which <= Z; which++)
            set_operand(batch, which, i, round_to(type, random_value(type), rintl));
        set_operand(batch, N, i, random_up_to(i % 2 ? 20 : 3 * largest_exponent(type)));
    }
    for (size_t i = 0; i < SPECIAL_COUNT * SPECIAL_COUNT; i++) {
        set_operand(batch, X, i, special_value(type, i / SPECIAL_COUNT));
        set_operand(batch, Y, i, special_value(type, i % SPECIAL_COUNT));
        set_operand(batch, N, i, special_integers[i % COUNT_OF(special_integers)]);
    }
}

/* In ulps. An infinite result counts as the first power of two out of range. */
static long double error_of(const struct scalar_type *type, long double actual, long double exact)
{
    long double beyond = ldexpl(2, largest_exponent(type));
    if (are_identical(actual, exact))
        return 0;
    if (exact == 0 || !isfinite(exact) || isnan(actual) || !signbit(actual) != !signbit(exact))
        return INFINITY;
    return fabsl(fminl(fabsl(actual), beyond) - fminl(fabsl(exact), beyond)) /
           ulp(type, fminl(fabsl(exact), highest(type)));
}

/* A device without denormals may give a zero of either sign for one, and take any of its operands for such a zero. */
static bool is_excused_by_flushing(const struct batch *batch, const struct function *function, size_t sample,
                                   long double actual, double bound)
{
    const struct scalar_type *type = batch->type;
    for (int choices = 0; choices < 3 * 3 * 3; choices++) {
        long double operands[3];
        for (int which = X, rest = choices; which <= Z; which++, rest /= 3) {
            operands[which] = operand(batch, which, sample);
            if (rest % 3 && may_flush(batch, type, operands[which]))
                operands[which] = rest % 3 == 1 ? 0.0L : -0.0L;
        }
        long double exact =
            function->exact(type, operands[X], operands[Y], operands[Z], (int)operand(batch, N, sample));
        bool is_tiny = actual == 0 || may_flush(batch, type, actual);
        if (error_of(type, actual, exact) <= bound || (is_tiny && may_flush(batch, type, exact)) ||
            (exact == 0 && may_flush(batch, type, actual)))
            return true;
    }
    return false;
}

static bool is_within_bound(const struct batch *batch, const struct function *function, const union carrier *results)
{
    const struct scalar_type *type = batch->type;
    double bound = type == &scalar_types[HALF] ? function->half_bound : function->bound;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        long double exact = function->exact(type, operand(batch, X, i), operand(batch, Y, i), operand(batch, Z, i),
                                            (int)operand(batch, N, i));
        if (error_of(type, results[i].floating, exact) > bound &&
            !is_excused_by_flushing(batch, function, i, results[i].floating, bound)) {
            report_sample(batch, function->source, i, results[i].floating, exact);
            return false;
        }
    }
    return true;
}

static void check_with_options(struct fixture *cl, const struct function *table, int type, int width,
                               const char *options)
{
    struct batch *batch = start_batch(cl, &scalar_types[type], width);
    batch->options = options;
    choose_operands(batch);
    for (const struct function *function = table; function->source; function++)
        add_expression(batch, batch->type, function->source);
    run_batch(cl, batch);
    unsigned failures = 0;
    for (unsigned i = 0; table[i].source; i++)
        failures += !is_within_bound(batch, &table[i], batch->results[i]);
    assert_int_equal(failures, 0);
}

static void check_functions(struct fixture *cl, const struct function *table, int type, int width)
{
    check_with_options(cl, table, type, width, "");
}

TEST(half_functions_keep_their_bounds)
{
    check_functions(cl, functions, HALF, 1);
}

/* Some levels have no fused multiply-add. */
TEST_AT_EACH_LEVEL(float_functions_keep_their_bounds)
{
    check_functions(cl, functions, FLOAT, 1);
}

TEST_AT_EACH_LEVEL(double_functions_keep_their_bounds)
{
    check_functions(cl, functions, DOUBLE, 1);
}

TEST(powers_with_a_literal_exponent_keep_their_bounds)
{
    check_functions(cl, literal_powers, FLOAT, 1);
    check_functions(cl, literal_powers, FLOAT, 4);
    check_functions(cl, literal_powers, DOUBLE, 1);
}

TEST(vector_functions_keep_their_bounds)
{
    check_functions(cl, functions, FLOAT, 3);
}

/* OpenCL prescribes a few of these. Programs count on the rest, as when they convert a power to an integer. */
TEST_AT_EACH_LEVEL(whole_results_are_exact)
{
    static const char *const zeros[] = {
        "pow(x, y) - z",
        "pown(x, n) - z",
        "pow(-x, 2 * y + 1) + x * z * z",
        "rootn(z, n) - x",
        "cbrt(x * x * x) - x",
        "hypot(3 * x, 4 * x) - 5 * x",
        "log10(pown((T)10, n)) - y",
        "log2(exp2(x)) - x",
        "rsqrt(exp2(2 * x)) - exp2(-x)",
        "cos(x - x) - 1",
        "cos(ldexp(x, -n - 30)) - 1",
        "sin(x / x * (T)M_PI_2) - 1",
        "fabs(cospi(x)) - 1",
        "fabs(sinpi(x + (T)0.5)) - 1",
        "atan2pi(x, -x) - (T)0.75",
        "atan2(x - x, -x) - (T)M_PI",
        "acos(-x / x) - (T)M_PI",
        "erf(x + 6) - 1",
        "erfc(x - x) - 1",
        "tanh(x + 20) - 1",
    };
    for (int type = FLOAT; type <= DOUBLE; type++) {
        struct batch *batch = start_batch(cl, &scalar_types[type], 1);
        for (size_t i = 0; i < SAMPLE_COUNT; i++) {
            size_t base = 1 + i % 10, exponent = 1 + i / 10 % (type == FLOAT ? 3 : 7);
            set_operand(batch, X, i, base);
            set_operand(batch, Y, i, exponent);
            set_operand(batch, N, i, exponent);
            set_operand(batch, Z, i, powl(base, exponent));
        }
        for (size_t i = 0; i < COUNT_OF(zeros); i++)
            add_expression(batch, batch->type, zeros[i]);
        run_batch(cl, batch);
        unsigned failures = 0;
        for (size_t i = 0; i < COUNT_OF(zeros); i++) {
            size_t sample = 0;
            while (sample < SAMPLE_COUNT && batch->results[i][sample].floating == 0)
                sample++;
            if (sample < SAMPLE_COUNT)
                report_sample(batch, zeros[i], sample, batch->results[i][sample].floating, 0);
            failures += sample < SAMPLE_COUNT;
        }
        assert_int_equal(failures, 0);
    }
}

/* One work-item's loop goes through LLVM's vectoriser or stays scalar, where a range goes through ours. */
CPU_TEST_AT_EACH_LEVEL(results_do_not_depend_on_the_width)
{
    static const char source[] =
        "kernel void apply(global const float *in, global double *out, uint count) {\n"
        "    size_t first = get_global_id(0) * count;\n"
        "    for (size_t i = first; i < first + count; i++)\n"
        "        out[i] = exp(in[i]) + (double)native_rsqrt(fabs(in[i])) + log(fabs((double)in[i]));\n"
        "    for (size_t i = first; i < first + count; i++)\n"
        "        out[i] += sin(in[i]) + fmod((double)in[i], 1e-9);\n"
        "}\n";
    static float in[SAMPLE_COUNT];
    static double alone[SAMPLE_COUNT], together[SAMPLE_COUNT];
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        in[i] = (float)(i % 7 ? random_unit() * 5 : -ldexpl(2 + random_unit(), (int)(i % 60)));
    cl_kernel kernel = build_kernel(cl, source, "");
    LAUNCH(cl, kernel, RANGE(.global = {1}, .local = {1}), IN(in), OUT(alone), VALUE((cl_uint)SAMPLE_COUNT));
    LAUNCH(cl, kernel, GLOBAL(SAMPLE_COUNT), IN(in), OUT(together), VALUE((cl_uint)1));
    assert_memory_equal(alone, together, sizeof alone);
}

TEST(roots_and_quotients_are_exact_on_request)
{
    static const struct function exact_functions[] = {
        {"sqrt(x)", exact_sqrt, 0, 0.5}, {"x / y", exact_native_divide, 0, 0.5}, {0}};
    check_with_options(cl, exact_functions, FLOAT, 2, "-cl-fp32-correctly-rounded-divide-sqrt");
    check_functions(cl, exact_functions, DOUBLE, 1);
}

TEST_AT_EACH_LEVEL(approximate_functions_keep_their_bounds)
{
    check_functions(cl, approximate_functions, FLOAT, 2);
}

CPU_TEST(native_functions_take_any_argument)
{
    check_functions(cl, native_functions, FLOAT, 2);
}
