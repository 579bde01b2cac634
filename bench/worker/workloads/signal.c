#include "workload.h"

#include <math.h>

/* Peaking filters, an octave apart, that boost and cut by turns. */
static void equaliser(struct job *job)
{
    enum { SECTIONS = 6, COEFFICIENTS = 5 };
    int channels = size_named(job, "channels"), length = size_named(job, "length");
    float (*filters)[COEFFICIENTS] = allocate(SECTIONS, sizeof *filters);
    for (int section = 0; section < SECTIONS; section++) {
        double centre = 0.08 * (1 << section), alpha = sin(centre) / 2, gain = section % 2 ? 0.7 : 1.4;
        double terms[] = {1 + alpha * gain, -2 * cos(centre), 1 - alpha * gain, -2 * cos(centre), 1 - alpha / gain};
        for (int i = 0; i < COEFFICIENTS; i++)
            filters[section][i] = (float)(terms[i] / (1 + alpha / gain));
    }
    set_range(job, channels, 0);
    pass_random_floats(job, channels * length, -0.8f, 0.8f);
    pass_input(job, filters, SECTIONS * sizeof *filters);
    pass_output(job, FLOATS, channels * length * sizeof(float));
    PASS(job, cl_uint, channels);
    PASS(job, cl_uint, length);
}

static void periodogram(struct job *job)
{
    int bins = size_named(job, "bins"), count = size_named(job, "count");
    cl_float2 *samples = allocate(count, sizeof *samples);
    for (int i = 0; i < count; i++) {
        float time = ((float)i + random_between(0, 1)) * 100 / (float)count;
        samples[i] = (cl_float2){{time, sinf(3 * time) + random_between(-1, 1)}};
    }
    set_range(job, bins, 0);
    pass_input(job, samples, count * sizeof *samples);
    pass_output(job, FLOATS, bins * sizeof(float));
    PASS(job, cl_int, count);
    PASS(job, cl_float, 2.0f / (float)bins);
}

static cl_uchar noisy_parity(unsigned bits)
{
    return (__builtin_parity(bits) ? 105 : 0) + random_below(151);
}

/* Each frame ends with zeros, which return the encoder to its first state. */
static void viterbi(struct job *job)
{
    enum { STATES = 64, FRAME_BITS = 192, TAIL_BITS = 6 };
    int frames = size_named(job, "frames"), bits = frames * FRAME_BITS;
    cl_uchar2 *symbols = allocate(bits, sizeof *symbols);
    unsigned shift_register = 0;
    for (int i = 0; i < bits; i++) {
        shift_register = shift_register << 1 | (i % FRAME_BITS < FRAME_BITS - TAIL_BITS && random_below(2));
        symbols[i].s[0] = noisy_parity(shift_register & 0171);
        symbols[i].s[1] = noisy_parity(shift_register & 0133);
    }
    set_range(job, frames * STATES, 0);
    set_group(job, STATES, 0);
    pass_input(job, symbols, bits * sizeof *symbols);
    pass_output(job, BYTES, bits);
}

static void time_warp(struct job *job)
{
    enum { LENGTH = 48, HOP = 4 };
    int windows = size_named(job, "windows");
    set_range(job, windows, 0);
    set_group(job, 64, 0);
    pass_random_floats(job, windows * HOP + LENGTH, 0, 10);
    pass_random_floats(job, LENGTH, -1.7f, 1.7f);
    pass_output(job, FLOATS, windows * sizeof(float));
    PASS(job, cl_int, HOP);
}

const struct workload signal_workloads[] = {
    WORKLOAD(equaliser), WORKLOAD(periodogram), WORKLOAD(viterbi), WORKLOAD(time_warp), {0},
};
