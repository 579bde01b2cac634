/* Conversions between every two types are exact, in each rounding mode, with and without saturation. */
#include "builtins/arithmetic.h"

struct conversion {
    const struct scalar_type *to;
    long double (*round)(long double);
    bool saturates;
    const char *source;
};

static const struct {
    const char *suffix;
    long double (*round)(long double);
} modes[] = {{"", NULL}, {"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

/* Mostly a few bits at each end of a run of equal ones: such values lie at or beside ties and the ends of ranges. */
static long double random_value(const struct scalar_type *type, size_t sample)
{
    static const long double specials[] = {0, -0.0L, INFINITY, -INFINITY, NAN, 65519, 65520, 0x1p-25L, 0x1p-150L};
    long double value = ldexpl(random_up_to(2), random_up_to(32) + 32);
    value += ldexpl(value, -random_up_to(27) - 27) * random_up_to(1);
    value += ldexpl(random_up_to(3), type->precision ? random_up_to(1) - 1 : 0);
    if (!type->precision)
        return wrap_to(type, sample % 4 ? (__int128)value : random_bits());
    if (sample % 4 == 0)
        value = ldexpl(random_unit(), random_up_to(sample % 8 ? 30 : 160));
    return round_to(type, sample < COUNT_OF(specials) ? specials[sample] : value, rintl);
}

/* False where the specification leaves the result open. */
static bool convert(const struct conversion *conversion, const struct scalar_type *from, long double *value)
{
    const struct scalar_type *to = conversion->to;
    if (to->precision) {
        *value = round_to(to, *value, conversion->round ? conversion->round : rintl);
        return true;
    }
    if (!from->precision && !conversion->saturates) {
        *value = wrap_to(to, (__int128)*value);
        return true;
    }
    long double rounded = (conversion->round ? conversion->round : truncl)(*value);
    *value = isnan(rounded) ? 0 : fminl(fmaxl(rounded, lowest(to)), highest(to));
    *value = *value == 0 ? 0 : *value;
    return conversion->saturates || *value == rounded;
}

static bool is_exact(const struct batch *batch, const struct conversion *conversion, const union carrier *results)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        long double expected = operand(batch, X, i), actual = from_carrier(conversion->to, results[i]);
        long double flushed = may_flush(batch, batch->type, expected) ? copysignl(0, expected) : expected;
        if (convert(conversion, batch->type, &expected) && !are_identical(actual, expected) &&
            convert(conversion, batch->type, &flushed) && !are_identical(actual, flushed) &&
            !(actual == 0 && may_flush(batch, conversion->to, operand(batch, X, i)))) {
            report_sample(batch, conversion->source, i, actual, expected);
            return false;
        }
    }
    return true;
}

static void check_conversions_from(struct fixture *cl, const struct scalar_type *from, int width)
{
    struct batch *batch = start_batch(cl, from, width);
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        set_operand(batch, X, i, random_value(from, i));

    struct conversion conversions[COUNT_OF(scalar_types) * COUNT_OF(modes) * 2];
    for (const struct scalar_type *to = scalar_types; to < scalar_types + COUNT_OF(scalar_types); to++) {
        for (size_t i = 0; i < COUNT_OF(modes) * (to->precision ? 1 : 2); i++) {
            size_t mode = i % COUNT_OF(modes);
            bool saturates = i >= COUNT_OF(modes);
            /* Between integers the mode changes nothing, so each pair of types tries one. */
            if (!from->precision && !to->precision &&
                mode != (size_t)(from - scalar_types + (to - scalar_types)) % COUNT_OF(modes))
                continue;
            char *source =
                format_text(cl, "CONVERT(%s, %s%s)(x)", to->name, saturates ? "_sat" : "", modes[mode].suffix);
            conversions[batch->expression_count] = (struct conversion){to, modes[mode].round, saturates, source};
            add_expression(batch, to, source);
        }
    }
    run_batch(cl, batch);
    unsigned failures = 0;
    for (unsigned i = 0; i < batch->expression_count; i++)
        failures += !is_exact(batch, &conversions[i], batch->results[i]);
    assert_int_equal(failures, 0);
}

TEST(scalars_convert_exactly)
{
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++)
        check_conversions_from(cl, &scalar_types[i], 1);
}

TEST(vectors_convert_exactly)
{
    check_conversions_from(cl, &scalar_types[FLOAT], 3);
    check_conversions_from(cl, &scalar_types[LONG], 2);
}
