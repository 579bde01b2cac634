/* Atomic counters, and the histogram that is built on them. */
#include "cli/bench/benchmarks.h"

enum { BINS = 256, SPREAD_COUNTERS = 1 << 18, HISTOGRAM_ROUNDS = 64 };

/* The context is what one run adds to each counter. */
static void check_counters(struct trial *trial)
{
    const uint32_t *each_run = trial->context, *counters = read_output(trial);
    for (size_t i = 0; i < trial->output_size / sizeof *counters; i++)
        if (!expect(trial, i, counters[i], each_run[i] * (uint32_t)trial->runs))
            return;
}

static struct trial counting_trial(struct bench *bench, const char *name, const uint32_t *each_run, size_t counters)
{
    struct trial trial = {.bench = bench, .reset = zero_output, .check = check_counters, .context = each_run};
    trial.output_size = counters * sizeof(cl_uint);
    trial.output = session_buffer(bench->session, CL_MEM_READ_WRITE, trial.output_size, NULL);
    trial.launch.kernel = session_kernel(bench->session, bench_build(bench, "atomics.cl", "-DWIDTH=1"), name);
    trial.launch.local = group_size(bench, trial.launch.kernel);
    return trial;
}

void bench_atomics(struct bench *bench, int choice)
{
    static const struct {
        const char *kernel;
        cl_uint counters, rounds;
    } choices[] = {[ATOMICS_ONE_COUNTER] = {"in_global", 1, 16},
                   [ATOMICS_SPREAD] = {"in_global", SPREAD_COUNTERS, 1},
                   [ATOMICS_LOCAL] = {"in_local", BINS, BINS}};
    if (!require_atomics(bench))
        return;
    cl_uint counters = choices[choice].counters, rounds = choices[choice].rounds;
    uint32_t *each_run = session_allocate(bench->session, counters, sizeof *each_run);
    struct trial trial = counting_trial(bench, choices[choice].kernel, each_run, counters);
    set_arguments(trial.launch.kernel, MEMORY(trial.output), VALUES(rounds, counters - 1));
    size_t additions = trial_grow(&trial, bench->quick ? 4 * LARGEST_GROUP : 1024 * MIB / rounds) * rounds;
    for (size_t i = 0; i < counters; i++)
        each_run[i] = (uint32_t)(additions / counters + (i < additions % counters));
    trial.work = (double)additions;
    trial_measure(&trial, "%u counter%s", counters, plural(counters));
}

void bench_histogram(struct bench *bench, int choice)
{
    (void)choice;
    if (!require_atomics(bench))
        return;
    size_t size = application_size(bench, 128 * KIB, 8 * MIB, 64 * MIB);
    uint8_t *bytes = session_allocate(bench->session, size, 1);
    uint32_t each_run[BINS] = {0};
    for (size_t i = 0; i < size; i++) {
        bytes[i] = pattern_byte(i);
        each_run[bytes[i]]++;
    }
    struct trial trial = counting_trial(bench, "histogram", each_run, BINS);
    trial.input = session_buffer(bench->session, CL_MEM_READ_ONLY, size, bytes);
    trial.launch.global[0] = size / sizeof(cl_uint) / HISTOGRAM_ROUNDS;
    trial.work = (double)size;
    set_arguments(trial.launch.kernel, MEMORY(trial.output, trial.input), VALUES(HISTOGRAM_ROUNDS));
    trial_measure(&trial, "%zu KiB into %d bins", size / KIB, BINS);
}
