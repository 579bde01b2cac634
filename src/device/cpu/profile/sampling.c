#include "device/cpu/profile/sampling.h"

#include "device/observer.h"
#include "os/sampler.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

struct line_samples {
    const char *image;
    const struct cpu_lines *lines;
    _Atomic bool has_news;
    _Atomic uint64_t weights[]; /* by place */
};

struct line_samples *line_samples_create(const char *image, const struct cpu_lines *lines)
{
    struct line_samples *samples = calloc(1, sizeof *samples + lines->place_count * sizeof *samples->weights);
    if (samples) {
        samples->image = image;
        samples->lines = lines;
    }
    return samples;
}

/* Outside the kernel's own code it is 0, as the last row's is. */
static uint32_t place_at(const struct cpu_lines *lines, uintptr_t position)
{
    uint32_t low = 0, high = lines->row_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lines->rows[middle].start <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? lines->rows[low - 1].place : 0;
}

static void add_sample(void *data, uintptr_t instruction, uint32_t weight)
{
    struct line_samples *samples = data;
    samples->weights[place_at(samples->lines, instruction - (uintptr_t)samples->image)] += weight;
    samples->has_news = true;
}

void line_samples_begin(struct line_samples *samples)
{
    os_sampling_begin(add_sample, samples);
}

void line_samples_report(struct line_samples *samples, uint64_t command)
{
    if (!samples->has_news || !atomic_exchange(&samples->has_news, false))
        return;
    const struct cpu_place *places = (const struct cpu_place *)(samples->image + samples->lines->places);
    for (uint32_t index = 0; index < samples->lines->place_count; index++) {
        uint64_t weight = samples->weights[index] ? atomic_exchange(&samples->weights[index], 0) : 0;
        if (weight)
            observer->sampled(command, places[index].file, places[index].line, places[index].code, weight);
    }
}
