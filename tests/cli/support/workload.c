/* Programs to profile, each with its own habit: `workload SCENARIO`. With OPENS_LIBRARY it finds OpenCL by dlopen.
 * With IS_PLUG_IN it is a library, for plug_in_host.c. */
#include "functions.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MEMBER(name) __typeof__(cl##name) *(name);
static struct {
    FUNCTIONS(MEMBER)
} cl;

#ifdef OPENS_LIBRARY
#define BIND(name) cl.name = (__typeof__(cl.name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "cl" #name);
#else
#define BIND(name) cl.name = cl##name;
#endif

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "workload: line %d\n", __LINE__), _exit(99)))

enum { SIDE = 1024, BYTES = SIDE * SIDE };

static const char *source = "kernel void add(global int4 *p, global int4 *unused) { p[get_global_id(0)] += 1; }\n"
                            "kernel void copy(global const uchar *from, global uchar *to, int columns) {\n"
                            "    int row = get_global_id(0), column = get_global_id(1);\n"
                            "    to[row * columns + column] = from[row * columns + column]; // </script><b>\n"
                            "}\n"
                            "kernel void copy_rows(global const uchar *from, global uchar *to, int columns) {\n"
                            "    int at = get_global_id(1) * (columns / 16) + get_global_id(0);\n"
                            "    vstore16(vload16(at, from), at, to);\n"
                            "}\n"
                            "kernel void sort_rows(global int *keys, global int *unused) {\n"
                            "    global int *row = keys + 1024 * get_group_id(1), *pair = row + 2 * get_local_id(0);\n"
                            "    int low = min(pair[0], pair[1]), high = max(pair[0], pair[1]);\n"
                            "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "    pair[0] = low, pair[1] = high;\n"
                            "}\n"
                            "kernel void fields(global int *records, global int *out) {\n"
                            "    out[get_global_id(0)] = records[16 * get_global_id(0)];\n"
                            "}\n"
                            "kernel void churn(global uint *p, global uint *unused) {\n"
                            "    uint x = p[get_global_id(0)];\n"
                            "    for (int i = 0; i < 2000; i++)\n"
                            "        x = (x * x + 1) * (x >> 3) * (x ^ 5) * (x + 9);\n"
                            "    p[get_global_id(0)] = x;\n"
                            "}\n"
                            "kernel void scale(global float *p, global float *factors) {\n"
                            "    size_t i = get_global_id(0);\n"
                            "    p[2 * i] = p[2 * i] * factors[i % 100] + 3;\n"
                            "    atomic_inc((global int *)p + 1);\n"
                            "}\n"
                            "kernel void multiply(global float *a, global float *c, int n) {\n"
                            "    int x = get_global_id(0), y = get_global_id(1);\n"
                            "    float sum = 0;\n"
                            "    for (int k = 0; k < n; k++)\n"
                            "        sum += a[y * n + k] * a[k * n + x];\n"
                            "    c[y * n + x] = sum;\n"
                            "}\n"
                            "kernel void look_up(global int *table, global int *p) {\n"
                            "    p[get_global_id(0)] = table[p[get_global_id(0)]];\n"
                            "}\n"
                            "kernel void clip(global float *in, global float *out) {\n"
                            "    if (in[get_global_id(0)] > 1)\n"
                            "        out[get_global_id(0)] = 1;\n"
                            "}\n"
                            "kernel void wave(global float *in, global float *out) {\n"
                            "    float x = in[get_global_id(0)];\n"
                            "    out[get_global_id(0)] = sin(x > 0 ? x : 0);\n"
                            "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel add;
static cl_mem buffers[2];
static cl_int host[BYTES / sizeof(cl_int)];

static cl_program build(cl_context owner, const char *text, const char *options, cl_int expected)
{
    cl_program built = cl.CreateProgramWithSource(owner, 1, &text, NULL, NULL);
    REQUIRE(cl.BuildProgram(built, 0, NULL, options, NULL, NULL) == expected);
    return built;
}

static cl_kernel make_kernel(const char *name)
{
    cl_kernel kernel = cl.CreateKernel(program, name, NULL);
    for (cl_uint i = 0; i < 2; i++)
        REQUIRE(cl.SetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]) == CL_SUCCESS);
    return kernel;
}

static void launch(size_t global, size_t local, const cl_event *after, cl_event *event)
{
    REQUIRE(cl.EnqueueNDRangeKernel(queue, add, 1, NULL, &global, local ? &local : NULL, after != NULL, after, event) ==
            CL_SUCCESS);
}

static void launch_and_check(int count)
{
    for (int i = 0; i < count; i++)
        launch(65536, 64, NULL, NULL);
    cl_int result;
    REQUIRE(cl.EnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL) == CL_SUCCESS);
    REQUIRE(result == count);
}

static void tidy(void)
{
    launch_and_check(50);
}

static void long_run(void)
{
    launch_and_check(4000);
}

static void launch_thrice(const char *name, cl_uint dimensions, const size_t *global, const size_t *local)
{
    cl_kernel kernel = make_kernel(name);
    if (strstr(name, "copy") || strcmp(name, "multiply") == 0)
        cl.SetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){(cl_int)global[1]});
    for (int i = 0; i < 3; i++)
        REQUIRE(cl.EnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL) == CL_SUCCESS);
    cl.ReleaseKernel(kernel);
}

static void strided(void)
{
    launch_thrice("copy", 2, (size_t[]){SIDE, SIDE}, NULL);
}

static void strided_mended(void)
{
    launch_thrice("copy_rows", 2, (size_t[]){SIDE / 16, SIDE}, NULL);
}

static void shared_rows(void)
{
    launch_thrice("sort_rows", 2, (size_t[]){512, 256}, (size_t[]){512, 1});
}

static void fields(void)
{
    launch_thrice("fields", 1, (size_t[]){BYTES / 64}, NULL);
}

/* For half a second of the processor's time. */
static void churn(void)
{
    for (clock_t start = 0; !start || clock() - start < CLOCKS_PER_SEC / 2; start = start ? start : clock()) {
        launch_thrice("churn", 1, (size_t[]){4096}, NULL);
        cl.Finish(queue);
    }
}

/* A launch that ran twice would show in the results. */
static void part_of_a_buffer(void)
{
    for (int i = 0; i < 2; i++)
        launch_thrice("scale", 1, (size_t[]){10000}, NULL);
    struct {
        cl_float first;
        cl_int count;
    } results;
    cl.EnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof results, &results, 0, NULL, NULL);
    REQUIRE(results.first == 3 && results.count == 60000);
}

static void product(void)
{
    launch_thrice("multiply", 2, (size_t[]){512, 512}, NULL);
}

static void look_up(void)
{
    launch_thrice("look_up", 1, (size_t[]){BYTES / 4}, NULL);
}

static void clip(void)
{
    launch_thrice("clip", 1, (size_t[]){BYTES / 4}, NULL);
}

static void wave(void)
{
    launch_thrice("wave", 1, (size_t[]){BYTES / 4}, NULL);
}

static void namesakes(void)
{
    cl_program usual = program;
    program = build(context, source, "-DSHARED -DOTHER", CL_SUCCESS);
    launch_thrice("add", 1, (size_t[]){64}, NULL);
    cl.ReleaseProgram(program);
    program = usual;
    launch(64, 0, NULL, NULL);
}

static void many_queues(void)
{
    for (int i = 0; i < 300; i++) {
        cl_command_queue own = cl.CreateCommandQueueWithProperties(context, device, NULL, NULL);
        cl.EnqueueWriteBuffer(own, buffers[0], CL_TRUE, 0, 4, host, 0, NULL, NULL);
        cl.ReleaseCommandQueue(own);
    }
}

static void reads_each_result(void)
{
    for (int i = 0; i < 20; i++) {
        launch(65536, 64, NULL, NULL);
        cl.Finish(queue);
        cl.EnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, 4, host, 0, NULL, NULL);
        usleep(2000);
    }
}

static void lockstep(void)
{
    for (int i = 0; i < 20; i++) {
        launch(65536, 64, NULL, NULL);
        cl.Finish(queue);
        usleep(2000);
    }
}

static void small_groups(void)
{
    launch(4096, 1, NULL, NULL);
}

static void prime_range(void)
{
    launch(65521, 0, NULL, NULL);
}

static void copies(void)
{
    for (int i = 0; i < 5; i++)
        cl.EnqueueWriteBuffer(queue, buffers[0], CL_TRUE, 0, BYTES, host, 0, NULL, NULL);
}

static void rebuilds(void)
{
    cl.ReleaseProgram(build(context, source, "-DSHARED", CL_SUCCESS));
    cl.ReleaseProgram(build(context, source, "-DSHARED -DOTHER", CL_SUCCESS));
}

static cl_event gate;
static pthread_barrier_t enqueued;

static void *wait_on_shared_queue(void *unused)
{
    launch(16, 0, &gate, NULL);
    pthread_barrier_wait(&enqueued);
    cl.Finish(queue);
    return unused;
}

static void *make_own_context(void *unused)
{
    cl_context own = cl.CreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl.ReleaseProgram(build(own, source, "-DSHARED", CL_SUCCESS));
    cl.ReleaseContext(own);
    pthread_barrier_wait(&enqueued);
    return unused;
}

static void in_two_threads(void *(*work)(void *))
{
    pthread_t threads[2];
    gate = cl.CreateUserEvent(context, NULL);
    pthread_barrier_init(&enqueued, NULL, 3);
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    pthread_barrier_wait(&enqueued);
    usleep(200000);
    cl.SetUserEventStatus(gate, CL_COMPLETE);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    cl.ReleaseEvent(gate);
}

static void shared_queue(void)
{
    in_two_threads(wait_on_shared_queue);
}

static void own_contexts(void)
{
    in_two_threads(make_own_context);
}

static void mistakes(void)
{
    cl.ReleaseProgram(build(context, "kernel void k(void) { no_such_name; }", "", CL_BUILD_PROGRAM_FAILURE));
    for (int i = 0; i < 2; i++)
        REQUIRE(cl.SetKernelArg(add, 9, sizeof(cl_mem), buffers) == CL_INVALID_ARG_INDEX);
    REQUIRE(cl.EnqueueNDRangeKernel(queue, add, 4, NULL, (size_t[]){1, 1, 1, 1}, NULL, 0, NULL, NULL) ==
            CL_INVALID_WORK_DIMENSION);
    cl.GetDeviceInfo(device, CL_DEVICE_NAME, 1, host, NULL);
    cl.GetMemObjectInfo(buffers[0], CL_MEM_SIZE, 1, host, NULL);
    cl_event retained;
    launch(16, 0, NULL, &retained);
    cl.RetainEvent(retained);
    cl.ReleaseEvent(retained);
    static cl_mem forgotten;
    forgotten = cl.CreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    REQUIRE(forgotten);
}

static void crash(void)
{
    launch_and_check(7);
    gate = cl.CreateUserEvent(context, NULL);
    launch(16, 0, &gate, NULL);
    raise(SIGKILL);
}

/* The child's record must not land among its parent's. */
static void forks(void)
{
    launch_and_check(3);
    if (!fork()) {
        cl.GetPlatformIDs(0, NULL, NULL);
        _exit(0);
    }
    wait(NULL);
    launch(65536, 64, NULL, NULL);
}

static void observe_queue(const cl_queue_properties *list)
{
    cl_command_queue observed = cl.CreateCommandQueueWithProperties(context, device, list, NULL);
    cl_queue_properties flags = 0, array[8] = {0};
    size_t size = 0;
    cl.GetCommandQueueInfo(observed, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    cl.GetCommandQueueInfo(observed, CL_QUEUE_PROPERTIES_ARRAY, sizeof array, array, &size);
    cl_event event;
    cl_ulong time;
    cl.EnqueueReadBuffer(observed, buffers[0], CL_TRUE, 0, 4, host, 0, NULL, &event);
    cl.Finish(observed);
    printf("flags %lu, list of %zu bytes with %lu, profiling gives %d\n", flags, size, array[1],
           cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    cl.ReleaseEvent(event);
    cl.ReleaseCommandQueue(observed);
}

/* Prints what a profiler might disturb. */
static void observe(void)
{
    observe_queue(NULL);
    observe_queue((cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0});
    observe_queue((cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0});
    cl_event event;
    cl_uint references = 0;
    gate = cl.CreateUserEvent(context, NULL);
    launch(16, 0, &gate, &event);
    cl.GetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL);
    cl.ReleaseEvent(event);
    cl.SetUserEventStatus(gate, CL_COMPLETE);
    cl.ReleaseEvent(gate);
    /* Seen from a preloaded library, the next dlsym would be another. */
    printf("%u references, dlsym looks from %s\n", references,
           dlsym(RTLD_NEXT, "dlsym") == (void *)dlsym ? "here" : "elsewhere");
}

#define FETCH(name) name##_fn name = cl.GetExtensionFunctionAddressForPlatform(platform, #name)

/* It leaks one allocation. */
/* The child takes 50 ms by the device's own clock. */
static void slow_child(void)
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    cl_command_queue on_device = cl.CreateCommandQueueWithProperties(context, device, properties, NULL);
    cl_program own =
        build(context,
              "kernel void parent() { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{"
              "    for (ulong start = clock_read_device(); clock_read_device() - start < 50000000;) {} }); }",
              "-cl-std=CL3.0", CL_SUCCESS);
    cl_kernel kernel = cl.CreateKernel(own, "parent", NULL);
    REQUIRE(cl.EnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL) == CL_SUCCESS);
    cl.ReleaseKernel(kernel);
    cl.ReleaseProgram(own);
    cl.ReleaseCommandQueue(on_device);
}

static void by_address(void)
{
    cl_platform_id platform;
    cl.GetPlatformIDs(1, &platform, NULL);
    FETCH(clHostMemAllocINTEL);
    FETCH(clEnqueueMemcpyINTEL);
    FETCH(clMemBlockingFreeINTEL);
    FETCH(clCreateCommandBufferKHR);
    FETCH(clFinalizeCommandBufferKHR);
    FETCH(clEnqueueCommandBufferKHR);
    FETCH(clReleaseCommandBufferKHR);
    void *from = clHostMemAllocINTEL(context, NULL, BYTES, 0, NULL),
         *to = clHostMemAllocINTEL(context, NULL, BYTES, 0, NULL);
    REQUIRE(clEnqueueMemcpyINTEL(queue, CL_FALSE, to, from, BYTES, 0, NULL, NULL) == CL_SUCCESS);
    cl_command_buffer_khr buffer = clCreateCommandBufferKHR(1, &queue, NULL, NULL);
    clFinalizeCommandBufferKHR(buffer);
    REQUIRE(clEnqueueCommandBufferKHR(0, NULL, buffer, 0, NULL, NULL) == CL_SUCCESS);
    clReleaseCommandBufferKHR(buffer);
    clMemBlockingFreeINTEL(context, from);
}

#ifdef IS_PLUG_IN
#define main run_plug_in
#endif

int main(int count, char **arguments)
{
#define SCENARIO(name)                                                                                                 \
    {                                                                                                                  \
        #name, name                                                                                                    \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(tidy),           SCENARIO(long_run),
                     SCENARIO(strided),        SCENARIO(lockstep),
                     SCENARIO(small_groups),   SCENARIO(prime_range),
                     SCENARIO(copies),         SCENARIO(rebuilds),
                     SCENARIO(shared_queue),   SCENARIO(own_contexts),
                     SCENARIO(mistakes),       SCENARIO(crash),
                     SCENARIO(forks),          SCENARIO(observe),
                     SCENARIO(strided_mended), SCENARIO(shared_rows),
                     SCENARIO(fields),         SCENARIO(namesakes),
                     SCENARIO(churn),          SCENARIO(part_of_a_buffer),
                     SCENARIO(many_queues),    SCENARIO(reads_each_result),
                     SCENARIO(by_address),     SCENARIO(product),
                     SCENARIO(look_up),        SCENARIO(clip),
                     SCENARIO(slow_child),     SCENARIO(wave)};
    FUNCTIONS(BIND)
    cl_platform_id platform;
    REQUIRE(cl.GetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    REQUIRE(cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS);
    context = cl.CreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = cl.CreateCommandQueueWithProperties(context, device, NULL, NULL);
    program = build(context, source, "-DSHARED", CL_SUCCESS);
    for (int i = 0; i < 2; i++)
        buffers[i] = cl.CreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, host, NULL);
    add = make_kernel("add");

    for (int word = 1; word < count; word++)
        for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
            if (strcmp(arguments[word], scenarios[i].name) == 0)
                scenarios[i].run();

    cl.Finish(queue);
    cl.ReleaseKernel(add);
    for (int i = 0; i < 2; i++)
        cl.ReleaseMemObject(buffers[i]);
    cl.ReleaseProgram(program);
    cl.ReleaseCommandQueue(queue);
    cl.ReleaseContext(context);
    return 0;
}
