/* Two image filters and a matrix product, written as an application would, and not tuned for any device. */
#include "cli/bench/benchmarks.h"

struct square {
    size_t side;
    const void *input;
};

/* The kernel is run(output, input, side). */
static void measure_square(struct trial trial, const char *file, size_t element_size)
{
    struct session *session = trial.bench->session;
    size_t side = ((const struct square *)trial.context)->side;
    trial.reset = zero_output;
    trial.output_size = side * side * element_size;
    trial.output = session_buffer(session, CL_MEM_READ_WRITE, trial.output_size, NULL);
    trial.launch.kernel = session_kernel(session, bench_build(trial.bench, file, "-DWIDTH=1"), "run");
    set_arguments(trial.launch.kernel, MEMORY(trial.output, trial.input), VALUES((cl_uint)side));
    trial_measure(&trial, "%zu x %zu", side, side);
}

static void measure_filter(struct bench *bench, const char *file, const struct square *square, cl_mem input,
                           size_t pixel_size, void (*check)(struct trial *))
{
    size_t side = square->side;
    measure_square((struct trial){.bench = bench,
                                  .work = (double)(side * side),
                                  .launch.global = {side, side},
                                  .check = check,
                                  .input = input,
                                  .context = square},
                   file, pixel_size);
}

static uint8_t *noise(struct bench *bench, size_t size)
{
    uint8_t *bytes = session_allocate(bench->session, size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = pattern_byte(i);
    return bytes;
}

static void check_blur(struct trial *trial)
{
    static const uint32_t weights[] = {1, 4, 6, 4, 1};
    const struct square *square = trial->context;
    const uint8_t *from = square->input, *to = read_output(trial);
    for (size_t i = 0, side = square->side; i < side * side; i++) {
        const uint8_t *corner = from + i / side * (side + 4) + i % side;
        uint32_t sum = 128;
        for (size_t y = 0; y < 5; y++)
            for (size_t x = 0; x < 5; x++)
                sum += weights[y] * weights[x] * corner[y * (side + 4) + x];
        if (!expect(trial, i, to[i], sum / 256))
            return;
    }
}

void bench_blur(struct bench *bench, int choice)
{
    (void)choice;
    if (bench->session->language_version < 110 && !require_extension(bench, "cl_khr_byte_addressable_store"))
        return;
    size_t side = application_size(bench, 64, 2048, 4096), size = (side + 4) * (side + 4);
    struct square square = {side, noise(bench, size)};
    measure_filter(bench, "blur.cl", &square, session_buffer(bench->session, CL_MEM_READ_ONLY, size, square.input), 1,
                   check_blur);
}

/* The texel that has a quarter of the weight for this coordinate of the output. The other is at half the coordinate. */
static size_t farther_texel(size_t at, size_t texels)
{
    if (at % 2)
        return min_size(at / 2 + 1, texels - 1);
    return at ? at / 2 - 1 : 0;
}

static void check_resize(struct trial *trial)
{
    const struct square *square = trial->context;
    const uint8_t *to = read_output(trial);
    size_t side = square->side, texels = side / 2;
    for (size_t i = 0; i < side * side * 4; i++) {
        size_t x = i / 4 % side, y = i / 4 / side, near_x = x / 2 * 4, far_x = farther_texel(x, texels) * 4;
        const uint8_t *near = (const uint8_t *)square->input + y / 2 * texels * 4 + i % 4;
        const uint8_t *far = (const uint8_t *)square->input + farther_texel(y, texels) * texels * 4 + i % 4;
        if (!expect_near(trial, i, to[i], (9 * near[near_x] + 3 * near[far_x] + 3 * far[near_x] + far[far_x]) / 16.0,
                         2))
            return;
    }
}

void bench_resize(struct bench *bench, int choice)
{
    (void)choice;
    if (!require_images(bench))
        return;
    size_t side = application_size(bench, 64, 1024, 4096);
    struct square square = {side, noise(bench, side * side)};
    cl_mem image = session_image(bench->session, CL_MEM_READ_ONLY, (cl_image_format){CL_RGBA, CL_UNORM_INT8}, side / 2,
                                 side / 2, square.input);
    measure_filter(bench, "resize.cl", &square, image, 4, check_resize);
}

static double *times_vector(struct session *session, const float *matrix, const double *vector, size_t side)
{
    double *result = session_allocate(session, side, sizeof *result);
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++)
            result[row] += matrix[row * side + column] * vector[column];
    return result;
}

/* Freivalds' check: (AB)v = A(Bv), in far less time than AB. All values are small whole numbers, so it is exact. */
static void check_product(struct trial *trial)
{
    struct session *session = trial->bench->session;
    const struct square *square = trial->context;
    const float *factors = square->input;
    size_t side = square->side;
    double *vector = session_allocate(session, side, sizeof *vector);
    for (size_t i = 0; i < side; i++)
        vector[i] = 1 + pattern_byte(i);
    const double *actual = times_vector(session, read_output(trial), vector, side);
    const double *expected =
        times_vector(session, factors, times_vector(session, factors + side * side, vector, side), side);
    for (size_t row = 0; row < side && !trial->bench->wrong; row++)
        if (actual[row] != expected[row])
            trial->bench->wrong =
                string_format("row %zu has the checksum %.0f, and should have %.0f", row, actual[row], expected[row]);
}

void bench_matrix_product(struct bench *bench, int choice)
{
    (void)choice;
    size_t side = application_size(bench, 32, 512, 2048), count = 2 * side * side;
    float *factors = session_allocate(bench->session, count, sizeof *factors);
    for (size_t i = 0; i < count; i++)
        factors[i] = (float)(pattern_byte(i) % 16) - 7;
    struct square square = {side, factors};
    measure_square(
        (struct trial){.bench = bench,
                       .work = 2.0 * (double)side * (double)(side * side),
                       .launch.global = {side / 8, side / 4},
                       .check = check_product,
                       .context = &square,
                       .input = session_buffer(bench->session, CL_MEM_READ_ONLY, count * sizeof *factors, factors)},
        "matrix_product.cl", sizeof(float));
}
