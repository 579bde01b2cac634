/* The geometric functions, and the common ones that interpolate. */
#include "builtins/arithmetic.h"

struct example {
    const char *source;
    double expected;
};

/* Each result is within a few ulps. x is 1, y is the least number that the device keeps, and z is so large that its
 * square overflows. */
static void check_examples(struct fixture *cl, int type_index, const struct example *examples, size_t count)
{
    const struct scalar_type *type = &scalar_types[type_index];
    struct batch *batch = start_batch(cl, type, 1);
    set_operand(batch, X, 0, 1);
    set_operand(batch, Y, 0, batch->flushes[type_index] ? ldexpl(1, 1 - largest_exponent(type)) : ulp(type, 0));
    set_operand(batch, Z, 0, ldexpl(1, largest_exponent(type) - 3));
    ADD_SOURCE(batch, "typedef %1$s2 T2; typedef %1$s3 T3; typedef %1$s4 T4;\n", type->name);
    for (size_t i = 0; i < count; i++)
        add_expression(batch, type, examples[i].source);
    run_batch(cl, batch);
    for (size_t i = 0; i < count; i++) {
        double actual = batch->results[i][0].floating, expected = examples[i].expected;
        if (!are_identical(actual, expected) && !(fabs(actual - expected) <= 3 * ulp(type, expected)))
            FAIL("%s: %s is %g, not %g", type->name, examples[i].source, actual, expected);
    }
}

TEST(geometry_survives_overflow_and_underflow)
{
    static const struct example examples[] = {
        {"dot((T4)(x, 2, 3, 4), (T4)(5, 6, 7, 8))", 70},
        {"cross((T3)(x, 2, 3), (T3)(4, 5, 7)).y", 5},
        {"cross((T4)(x, 2, 3, 9), (T4)(4, 5, 7, 9)).w", 0},
        {"length(-x)", 1},
        {"length((T3)(2, 3, 6) * x)", 7},
        {"length((T3)(2, 3, 6) * y) / y", 7},
        {"length((T3)(2, 3, 6) * z) / z", 7},
        {"length((T2)(x, INFINITY))", INFINITY},
        {"distance((T2)(x, 1), (T2)(4, 5))", 5},
        {"normalize(-y)", -1},
        {"normalize((T2)(3, 4) * x).x", 0.6},
        {"normalize((T2)(3, 4) * y).x", 0.6},
        {"normalize((T2)(3, 4) * z).y", 0.8},
        {"normalize((T2)(z, 3)).y * z", 3},
        {"normalize((T4)(x - 1)).z", 0},
        {"normalize((T3)(-INFINITY, z, INFINITY)).x", -M_SQRT1_2},
        {"normalize((T3)(-INFINITY, z, INFINITY)).y", 0},
        {"normalize((T3)(x, INFINITY, NAN)).x", NAN},
        {"mix((T2)x, (T2)9, (T)0.25).y", 3},
        {"smoothstep((T)0, (T)4, (T2)x).y", 0.15625},
        {"smoothstep((T)2, (T)4, x)", 0},
    };
    for (int type = HALF; type <= DOUBLE; type++)
        check_examples(cl, type, examples, COUNT_OF(examples));
}

TEST(fast_geometry)
{
    static const struct example examples[] = {
        {"fast_length((T3)(2, 3, 6) * x)", 7},
        {"fast_distance((T2)(x, 1), (T2)(4, 5))", 5},
        {"fast_normalize((T2)(3, 4) * x).x", 0.6},
        {"fast_normalize((T4)(x - 1)).x", 0},
    };
    check_examples(cl, FLOAT, examples, COUNT_OF(examples));
}
