/* Arithmetic and maths functions. */
#include "cli/bench/benchmarks.h"
#include "cli/bench/per_item.h"

#include <math.h>

enum { STEPS_PER_ROUND = 16 };

static const struct type {
    const char *options, *extension;
    cl_device_info width_query;
    bool is_integer;
} types[] = {
    [TYPE_INT] = {"-DTYPE=uint -DINTEGER", NULL, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, true},
    [TYPE_LONG] = {"-DTYPE=ulong -DINTEGER", NULL, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, true},
    [TYPE_FLOAT] = {"-DTYPE=float", NULL, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, false},
    [TYPE_DOUBLE] = {"-DTYPE=double -DEXTENSION_FP64", "cl_khr_fp64", CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, false},
    [TYPE_HALF] = {"-DTYPE=half -DEXTENSION_FP16", "cl_khr_fp16", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, false},
};

/* All the steps together are one multiply-add too. */
static double expected_chains(const struct per_item *kernel, size_t id)
{
    uint32_t factor = 1, addend = 0, sum = 0;
    for (size_t step = 0; step < kernel->rounds * STEPS_PER_ROUND; step++) {
        factor *= kernel->a;
        addend = addend * kernel->a + kernel->b;
    }
    for (size_t i = 0; i < kernel->chains * kernel->width; i++)
        sum += pattern_byte(id * kernel->width + i) * factor + addend;
    return sum;
}

void bench_arithmetic(struct bench *bench, int choice)
{
    const struct type *type = &types[choice];
    if (type->extension && !require_extension(bench, type->extension))
        return;
    if (choice == TYPE_LONG && bench->session->embedded && !require_extension(bench, "cles_khr_int64"))
        return;
    /* Scalars suit GPUs and compilers that vectorise across work-items. Others need vectors that fill a register, or
     * fewer and wider ones if they understate its size. */
    const unsigned shapes[][2] = {{1, 8}, {native_width(bench, type->width_query), 12}, {16, 4}};
    for (size_t i = 0; i < (is_cpu(bench) && !bench->quick ? 3 : 2); i++) {
        /* Reals count upwards in ones, and stay below 2048, where even a half is exact. */
        struct per_item kernel = {.width = shapes[i][0],
                                  .chains = shapes[i][1],
                                  .rounds = bench->quick ? 4 : 96,
                                  .a = type->is_integer ? 1664525 : 1,
                                  .b = type->is_integer ? 1013904223 : 1,
                                  .expected = expected_chains};
        kernel.work = 2.0 * kernel.rounds * STEPS_PER_ROUND * kernel.chains * kernel.width;
        kernel.program = bench_build(bench, "arithmetic.cl", "%s -DWIDTH=%u -DCHAINS=%u", type->options, kernel.width,
                                     kernel.chains);
        per_item_measure(bench, &kernel);
    }
}

enum { EXPONENT_NUMERATOR = 7, EXPONENT_DENOMINATOR = 3 };

static double pow_x(double x)
{
    return pow(x, (double)EXPONENT_NUMERATOR / EXPONENT_DENOMINATOR);
}

static const struct {
    const char *name;
    double (*reference)(double);
} functions[] = {[MATHS_SQRT] = {"sqrt", sqrt},
                 [MATHS_EXP] = {"exp", exp},
                 [MATHS_LOG] = {"log", log},
                 [MATHS_SIN] = {"sin", sin},
                 [MATHS_POW] = {"pow_x", pow_x}};

static double expected_sum(const struct per_item *kernel, size_t id)
{
    double sum = 0;
    for (size_t lane = 0; lane < kernel->width; lane++)
        for (cl_uint round = 0; round < kernel->rounds; round++)
            sum += functions[kernel->choice].reference(1.5 + pattern_byte(id * kernel->width + lane) / 512.0 +
                                                       round / 256.0);
    return sum;
}

void bench_maths(struct bench *bench, int choice)
{
    const unsigned widths[] = {1, native_width(bench, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)};
    for (size_t i = 0; i < (is_cpu(bench) && !bench->quick ? 2 : 1); i++) {
        struct per_item kernel = {.width = widths[i],
                                  .rounds = bench->quick ? 16 : 256,
                                  .a = EXPONENT_NUMERATOR,
                                  .b = EXPONENT_DENOMINATOR,
                                  .is_float = true,
                                  .expected = expected_sum,
                                  .choice = choice};
        kernel.work = kernel.rounds * kernel.width;
        kernel.program =
            bench_build(bench, "maths.cl", "-DFUNCTION=%s -DWIDTH=%u", functions[choice].name, kernel.width);
        per_item_measure(bench, &kernel);
    }
}
