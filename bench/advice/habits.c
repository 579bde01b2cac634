/* usage: habits [NAME habit|mended]
 * For each fix that `clarion profile` advises, a program that needs it and one that has it. It prints the least seconds
 * of a few rounds, or with no arguments each name and its kind of advice. */
#include "common/sample.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 2048, ITEMS = SIDE * SIDE, BYTES = ITEMS * sizeof(cl_float), PRIME = 262139, ROUNDS = 5, THREADS = 2 };

static struct sample sample;
static cl_program program;
static cl_mem buffers[3];
static cl_int *host;
static bool is_mended;

struct launch {
    const char *kernel;
    size_t global[2], local[2];
};

static cl_kernel prepare(const char *name)
{
    cl_kernel kernel = create_kernel(program, name);
    for (cl_uint i = 0; i < 3; i++)
        SET_ARGUMENT(kernel, i, buffers[i]);
    return kernel;
}

static void enqueue(cl_command_queue queue, cl_kernel kernel, struct launch launch)
{
    check(clEnqueueNDRangeKernel(queue, kernel, launch.global[1] ? 2 : 1, NULL, launch.global,
                                 launch.local[0] ? launch.local : NULL, 0, NULL, NULL),
          "launching");
}

static void launch_often(struct launch launch, int count, bool waits)
{
    cl_kernel kernel = prepare(launch.kernel);
    for (int i = 0; i < count; i++) {
        enqueue(sample.queue, kernel, launch);
        if (waits)
            clFinish(sample.queue);
    }
    clFinish(sample.queue);
    clReleaseKernel(kernel);
}

static void wait_or_stream(void)
{
    launch_often((struct launch){"element_of_array", {1024}, {0}}, 1000, !is_mended);
}

/* Between launches the host has work of its own, which needs no result. */
static void wait_or_overlap(void)
{
    cl_kernel kernel = prepare("compute_long");
    for (int i = 0; i < 20; i++) {
        enqueue(sample.queue, kernel, (struct launch){NULL, {512}, {64}});
        is_mended ? clFlush(sample.queue) : clFinish(sample.queue);
        usleep(500);
    }
    clFinish(sample.queue);
    clReleaseKernel(kernel);
}

static void copy_or_map(void)
{
    cl_int *data = is_mended ? clEnqueueMapBuffer(sample.queue, buffers[0], CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                                  BYTES, 0, NULL, NULL, NULL)
                             : host;
    memset(data, 0, BYTES);
    check(is_mended ? clEnqueueUnmapMemObject(sample.queue, buffers[0], data, 0, NULL, NULL)
                    : clEnqueueWriteBuffer(sample.queue, buffers[0], CL_TRUE, 0, BYTES, data, 0, NULL, NULL),
          "sending the input");
    launch_often((struct launch){"element_of_array", {ITEMS}, {0}}, 1, false);
}

static void in_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* Each launch is too small to fill the device. */
static void *use_a_queue(void *number)
{
    cl_command_queue queue = is_mended ? clCreateCommandQueue(sample.context, sample.device, 0, NULL) : sample.queue;
    cl_kernel kernel = prepare("compute_long");
    cl_mem own = create_buffer(&sample, CL_MEM_WRITE_ONLY, 64 * sizeof(cl_float), NULL);
    SET_ARGUMENT(kernel, 1, own);
    for (int i = 0; i < 50; i++) {
        enqueue(queue, kernel, (struct launch){NULL, {64}, {64}});
        check(clEnqueueReadBuffer(queue, own, CL_TRUE, 0, sizeof(cl_float), &(cl_float){0}, 0, NULL, NULL), "reading");
    }
    clReleaseMemObject(own);
    clReleaseKernel(kernel);
    if (is_mended)
        clReleaseCommandQueue(queue);
    return number;
}

static void share_queue_or_not(void)
{
    in_threads(use_a_queue);
}

static void run_once(const struct sample *where, bool builds)
{
    cl_program own = builds ? build_program(where, "habits.cl", "") : program;
    cl_kernel kernel = create_kernel(own, "compute");
    cl_mem buffer = create_buffer(where, CL_MEM_COPY_HOST_PTR, 256 * sizeof(cl_float), host);
    for (cl_uint i = 0; i < 3; i++)
        SET_ARGUMENT(kernel, i, buffer);
    launch(where, kernel, 256, 1);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    if (builds)
        clReleaseProgram(own);
}

static void rebuild_or_keep(void)
{
    run_once(&sample, !is_mended);
}

static void *use_a_context(void *number)
{
    struct sample own = is_mended ? sample : sample_open(sample.device, NULL);
    if (is_mended)
        own.queue = clCreateCommandQueue(own.context, own.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    run_once(&own, !is_mended);
    is_mended ? (void)clReleaseCommandQueue(own.queue) : sample_close(&own);
    return number;
}

static void share_context_or_not(void)
{
    in_threads(use_a_context);
}

#define SQUARE {SIDE, SIDE}

static const struct habit {
    const char *name, *kind;
    void (*run)(void);
    struct launch launches[2]; /* with the habit, and mended, if there is no function to run */
} habits[] = {
    {"swap", "uncoalesced-access", NULL, {{"columns_first", SQUARE, {0}}, {"rows_first", SQUARE, {0}}}},
    {"arrays",
     "uncoalesced-access",
     NULL,
     {{"field_of_struct", {ITEMS / 8}, {0}}, {"element_of_array", {ITEMS / 8}, {0}}}},
    {"tiles", "uncoalesced-access", NULL, {{"transpose", SQUARE, {0}}, {"transpose_tiles", SQUARE, {16, 16}}}},
    {"sort", "uncoalesced-access", NULL, {{"gather", {ITEMS}, {0}}, {"gather", {ITEMS}, {0}}}},
    {"bytes", "byte-per-work-item", NULL, {{"one_byte", {BYTES}, {0}}, {"sixteen_bytes", {BYTES / 16}, {0}}}},
    {"lanes", "local-size", NULL, {{"compute_in_groups", {1 << 18}, {2}}, {"compute_in_groups", {1 << 18}, {256}}}},
    {"groups", "local-size", NULL, {{"compute_long", {1024}, {1024}}, {"compute_long", {1024}, {256}}}},
    {"prime", "local-size", NULL, {{"compute", {PRIME}, {0}}, {"compute", {1 << 18}, {256}}}},
    {"stream", "wait-after-launch", wait_or_stream, {{0}}},
    {"overlap", "wait-after-launch", wait_or_overlap, {{0}}},
    {"map", "zero-copy", copy_or_map, {{0}}},
    {"queues", "shared-queue", share_queue_or_not, {{0}}},
    {"keep", "rebuilt-program", rebuild_or_keep, {{0}}},
    {"context", "context-per-thread", share_context_or_not, {{0}}},
};

static double measure(const struct habit *habit)
{
    sample = sample_open(choose_device(), NULL);
    program = build_program(&sample, "habits.cl", "");
    host = allocate(ITEMS, sizeof *host);
    for (int i = 0; i < 2; i++)
        buffers[i] = create_buffer(&sample, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, BYTES, host);
    bool is_sorted = is_mended && strcmp(habit->name, "sort") == 0;
    cl_uint *indices = allocate(ITEMS, sizeof *indices);
    for (cl_uint i = 0; i < ITEMS; i++)
        indices[i] = is_sorted ? i : i * 2654435761U % ITEMS;
    buffers[2] = create_buffer(&sample, CL_MEM_COPY_HOST_PTR, BYTES, indices);
    free(indices);

    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        habit->run ? habit->run() : launch_often(habit->launches[is_mended], 1, false);
        least = fmin(least, now() - start);
    }
    return least;
}

int main(int count, char **arguments)
{
    for (const struct habit *habit = habits; habit < habits + sizeof habits / sizeof *habits; habit++) {
        if (count == 1) {
            printf("%s %s\n", habit->name, habit->kind);
        } else if (count == 3 && strcmp(arguments[1], habit->name) == 0) {
            is_mended = strcmp(arguments[2], "mended") == 0;
            printf("%.9f\n", measure(habit));
            return 0;
        }
    }
    if (count > 1)
        fputs("usage: habits [NAME habit|mended]\n", stderr);
    return count > 1 ? 2 : 0;
}
