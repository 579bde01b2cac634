#include "load.h"

#include <err.h>
#include <pthread.h>
#include <stdlib.h>

/* The results repeat with this period, so the host can check them all cheaply. */
enum { PERIOD = 251, STEPS = 2000 };

static cl_uint churn(int item)
{
    cl_uint x = item % PERIOD + 1;
    for (int i = 0; i < STEPS; i++)
        x = (x ^ x >> 7) * 0x9e3779b1;
    return x;
}

static void open_lane(struct lane *lane, const struct sample *sample, int items)
{
    cl_int status;
    lane->sample = *sample;
    lane->sample.queue = clCreateCommandQueue(sample->context, sample->device, 0, &status);
    check(status, "creating a queue");
    lane->job = (struct job){&lane->sample, .kernel = build_kernel(sample, "kernels/churn.cl", "churn", "")};
    set_range(&lane->job, items, 0);
    pass_output(&lane->job, INTS, items * sizeof(cl_uint));
    PASS(&lane->job, cl_uint, PERIOD);
    PASS(&lane->job, cl_int, STEPS);
    job_run(&lane->job);
}

void load_open(struct load *load, const struct sample *sample)
{
    load->host_results = allocate(load->items, sizeof *load->host_results);
    for (int i = 0; i < load->thread_count; i++) {
        open_lane(&load->lanes[i], sample, load->items);
        load->lanes[i].launches = load->launches / load->thread_count;
    }
}

static void *run_lane(void *argument)
{
    const struct lane *lane = argument;
    for (int i = 0; i < lane->launches; i++)
        job_run(&lane->job);
    return NULL;
}

static void run_with_openmp(struct load *load)
{
#pragma omp parallel for
    for (int item = 0; item < load->items; item++)
        load->host_results[item] = churn(item);
}

void load_run(struct load *load)
{
    if (!load->thread_count) {
        run_with_openmp(load);
        return;
    }
    pthread_t threads[MOST_THREADS];
    int count = load->thread_count;
    for (int i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, run_lane, &load->lanes[i]))
            errx(EXIT_FAILURE, "cannot start a thread");
    run_lane(&load->lanes[0]);
    for (int i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
}

static bool host_results_are_right(const struct load *load)
{
    for (int item = 0; item < load->items; item++)
        if (load->host_results[item] != (item < PERIOD ? churn(item) : load->host_results[item - PERIOD]))
            return false;
    return true;
}

bool load_is_right(const struct load *load)
{
    bool is_right = load->thread_count || host_results_are_right(load);
    for (int i = 0; i < load->thread_count && is_right; i++) {
        const struct lane *lane = &load->lanes[i];
        read_buffer(&lane->sample, lane->job.outputs[0].memory, lane->job.outputs[0].size, load->host_results);
        is_right = host_results_are_right(load);
    }
    return is_right;
}
