/* The bandwidth of each kind of memory. */
#include "cli/bench/benchmarks.h"
#include "cli/bench/per_item.h"

#include <math.h>

enum { VECTORS_SUMMED = 16, TEXELS_SUMMED = 8, READS_PER_ROUND = 8, ROW_STEP = 32, SPOILT = 1 };

struct layout {
    unsigned width;
    bool own_run;
};

struct global_trial {
    struct layout layout;
    struct launch fill;
    size_t size;
};

/* Well beyond the last cache. GPUs understate theirs, so there the size of the memory stands in for it. */
static size_t large_size(const struct bench *bench)
{
    if (bench->quick)
        return MIB;
    cl_ulong memory = property(bench, CL_DEVICE_GLOBAL_MEM_SIZE),
             largest = property(bench, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    double wanted =
        is_cpu(bench) ? 8.0 * (double)property(bench, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) : (double)memory / 16;
    wanted = fmin(fmax(wanted, 256 * MIB), 1024 * MIB);
    return power_of_two_below((size_t)fmax(fmin(wanted, fmin((double)largest, (double)memory / 6)), MIB));
}

static void fill(struct trial *trial, cl_mem buffer, cl_uint salt)
{
    const struct global_trial *global = trial->context;
    set_arguments(global->fill.kernel, MEMORY(buffer), VALUES(salt));
    enqueue(trial->bench->session->queue, &global->fill);
}

static void spoil_output(struct trial *trial)
{
    fill(trial, trial->output, SPOILT);
}

/* In pieces, since the host may have little memory to spare. */
static void check_pattern(struct trial *trial)
{
    struct session *session = trial->bench->session;
    uint32_t *words = session_allocate(session, 4 * MIB, 1);
    for (size_t offset = 0; offset < trial->output_size; offset += 4 * MIB) {
        size_t size = min_size(trial->output_size - offset, 4 * MIB), first = offset / sizeof *words;
        CHECKED(EnqueueReadBuffer, session->queue, trial->output, CL_TRUE, offset, size, words, 0, NULL, NULL);
        for (size_t i = 0; i < size / sizeof *words; i++)
            if (words[i] != pattern(first + i) && !expect(trial, first + i, words[i], pattern(first + i)))
                return;
    }
}

/* The pattern is linear, so a sum of it is the pattern of the sum of the indices. */
static void check_sums(struct trial *trial)
{
    struct layout layout = ((const struct global_trial *)trial->context)->layout;
    const uint32_t *sums = read_output(trial);
    size_t group = trial->launch.local, stride = layout.own_run ? 1 : group, width = layout.width;
    for (size_t id = 0; id < trial->launch.global[0]; id++) {
        size_t in_group = id & (group - 1),
               first = layout.own_run ? VECTORS_SUMMED * id : VECTORS_SUMMED * (id - in_group) + in_group;
        size_t vectors = VECTORS_SUMMED * first + stride * (VECTORS_SUMMED * (VECTORS_SUMMED - 1) / 2);
        if (!expect(trial, id, sums[id], pattern(vectors * width * width + VECTORS_SUMMED * width * (width - 1) / 2)))
            return;
    }
}

static struct launch launch_over(struct bench *bench, cl_program program, const char *name, size_t items)
{
    cl_kernel kernel = session_kernel(bench->session, program, name);
    return (struct launch){kernel, {items}, group_size(bench, kernel)};
}

/* The trial has its buffers, and a struct global_trial for its context. */
static void prepare_global(struct trial *trial, struct global_trial *global, int choice)
{
    struct bench *bench = trial->bench;
    cl_program program =
        bench_build(bench, "global_memory.cl", "-DWIDTH=%u -DOWN_RUN=%d", global->layout.width, global->layout.own_run);
    size_t vectors = global->size / sizeof(cl_uint) / global->layout.width;
    global->fill = launch_over(bench, program, "fill", vectors);
    if (choice == GLOBAL_WRITE) {
        trial->launch = launch_over(bench, program, "fill", vectors);
        set_arguments(trial->launch.kernel, MEMORY(trial->output), VALUES(0));
    } else {
        fill(trial, trial->input, 0);
        trial->launch = choice == GLOBAL_COPY ? launch_over(bench, program, "copy", vectors)
                                              : launch_over(bench, program, "sum", vectors / VECTORS_SUMMED);
        set_arguments(trial->launch.kernel, MEMORY(trial->output, trial->input), NO_VALUES);
    }
    trial->output_size = choice == GLOBAL_READ ? trial->launch.global[0] * sizeof(cl_uint) : global->size;
    trial->work = (double)trial->output_size + (trial->input ? (double)global->size : 0);
    trial->reset = choice == GLOBAL_READ ? zero_output : spoil_output;
    trial->check = choice == GLOBAL_READ ? check_sums : check_pattern;
}

static struct trial global_buffers(struct bench *bench, const struct global_trial *global, int choice)
{
    struct trial trial = {.bench = bench, .context = global};
    if (choice != GLOBAL_WRITE)
        trial.input = session_buffer(bench->session, CL_MEM_READ_WRITE, global->size, NULL);
    trial.output = session_buffer(bench->session, CL_MEM_READ_WRITE,
                                  global->size / (choice == GLOBAL_READ ? VECTORS_SUMMED : 1), NULL);
    return trial;
}

void bench_global_memory(struct bench *bench, int choice)
{
    /* The later ones matter only to reading. */
    const struct layout layouts[] = {{4, false}, {is_cpu(bench) ? 16 : 1, is_cpu(bench)}, {16, false}, {1, false}};
    size_t count = 2 + (choice == GLOBAL_READ && !bench->quick ? 1U + is_cpu(bench) : 0);
    struct global_trial global = {.size = large_size(bench)};
    struct trial trial = global_buffers(bench, &global, choice);
    for (size_t i = 0; i < count; i++) {
        global.layout = layouts[i];
        prepare_global(&trial, &global, choice);
        trial_measure(&trial, "width %u, %zu MiB", global.layout.width, global.size / MIB);
    }
}

static double time_on_device(cl_command_queue queue, const struct launch *launch)
{
    cl_event event;
    cl_ulong start, end;
    CHECKED(EnqueueNDRangeKernel, queue, launch->kernel, 1, NULL, launch->global, &launch->local, 0, NULL, &event);
    CHECKED(WaitForEvents, 1, &event);
    CHECKED(GetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    CHECKED(GetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    CHECKED(ReleaseEvent, event);
    return (double)(end - start) * 1e-9;
}

double plain_copy_seconds(struct session *session, size_t size)
{
    struct bench bench = {.session = session};
    struct global_trial global = {.layout = {is_cpu(&bench) ? 16 : 4, is_cpu(&bench)}, .size = size};
    struct trial trial = global_buffers(&bench, &global, GLOBAL_COPY);
    prepare_global(&trial, &global, GLOBAL_COPY);
    double best = INFINITY;
    for (int run = 0; run < 10; run++)
        best = fmin(best, time_on_device(session->queue, &trial.launch));
    trial.check(&trial);
    return bench.wrong ? 0 : best;
}

static void check_texels(struct trial *trial)
{
    const uint32_t *sums = read_output(trial);
    size_t width = trial->launch.global[0];
    for (size_t id = 0; id < width * trial->launch.global[1]; id++) {
        uint32_t expected = 0;
        for (size_t row = 0; row < TEXELS_SUMMED; row++)
            for (size_t channel = 0; channel < 4; channel++)
                expected += pattern(((id / width * TEXELS_SUMMED + row) * width + id % width) * 4 + channel);
        if (!expect(trial, id, sums[id], expected))
            return;
    }
}

void bench_image_memory(struct bench *bench, int choice)
{
    (void)choice;
    if (!require_images(bench))
        return;
    struct session *session = bench->session;
    size_t texels = min_size(large_size(bench), 512 * MIB) / sizeof(cl_uint4);
    size_t width =
        power_of_two_below(min_size(size_property(bench, CL_DEVICE_IMAGE2D_MAX_WIDTH), min_size(4096, texels / 64)));
    size_t height = power_of_two_below(min_size(size_property(bench, CL_DEVICE_IMAGE2D_MAX_HEIGHT), texels / width));
    if (!require(bench, height >= TEXELS_SUMMED, "the device does not say how large an image can be"))
        return;
    uint32_t *words = session_allocate(session, width * height, sizeof(cl_uint4));
    for (size_t i = 0; i < width * height * 4; i++)
        words[i] = pattern(i);
    struct trial trial = {.bench = bench, .reset = zero_output, .check = check_texels};
    trial.input =
        session_image(session, CL_MEM_READ_ONLY, (cl_image_format){CL_RGBA, CL_UNSIGNED_INT32}, width, height, words);
    trial.output_size = width * height / TEXELS_SUMMED * sizeof(cl_uint);
    trial.output = session_buffer(session, CL_MEM_READ_WRITE, trial.output_size, NULL);
    trial.work = (double)(width * height * sizeof(cl_uint4) + trial.output_size);
    trial.launch = (struct launch){session_kernel(session, bench_build(bench, "image_memory.cl", "-DWIDTH=1"), "run"),
                                   {width, height / TEXELS_SUMMED},
                                   0};
    set_arguments(trial.launch.kernel, MEMORY(trial.output, trial.input), NO_VALUES);
    trial_measure(&trial, "%zu x %zu texels of 16 bytes", width, height);
}

static double expected_rows(const struct per_item *kernel, size_t id)
{
    uint32_t by_start[2] = {0, 0};
    for (size_t start = 0; start < 2; start++)
        for (size_t step = 0; step < READS_PER_ROUND; step++)
            for (size_t lane = 0; lane < kernel->width; lane++)
                by_start[start] += pattern_byte((id + (start + step) * ROW_STEP) * kernel->width + lane);
    return (by_start[0] + by_start[1]) * (kernel->rounds / 2.0); /* The rounds alternate between the two starts. */
}

void bench_small_memory(struct bench *bench, int choice)
{
    bool local = choice == SPACE_LOCAL;
    cl_ulong room = property(bench, local ? CL_DEVICE_LOCAL_MEM_SIZE : CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    const unsigned widths[] = {1, native_width(bench, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT)};
    if (!require(bench, room >= TABLE_LENGTH * sizeof(cl_uint), "the device has under 2 KiB of that memory"))
        return;
    for (size_t i = 0; i < (bench->quick ? 1 : 2) && TABLE_LENGTH * sizeof(cl_uint) * widths[i] <= room; i++) {
        struct per_item kernel = {.width = widths[i],
                                  .rounds = bench->quick ? 8 : 256,
                                  .a = ROW_STEP,
                                  .b = ROW_STEP,
                                  .expected = expected_rows};
        kernel.work = (double)(sizeof(cl_uint) * kernel.width * READS_PER_ROUND * kernel.rounds);
        kernel.program = bench_build(bench, "small_memory.cl", "-DWIDTH=%u -DTABLE_LENGTH=%d%s", kernel.width,
                                     TABLE_LENGTH, local ? " -DIN_LOCAL" : "");
        per_item_measure(bench, &kernel);
    }
}
