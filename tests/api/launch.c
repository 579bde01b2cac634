/* Ranges, the variants that launches choose, and what a launch owes the thread that runs it. */
#include "support/objects.h"

#include "support/compiler.h"

#include <CL/cl_ext.h>
#include <fenv.h>
#include <pthread.h>

#define LINEAR_ID                                                                                                      \
    "#define ID(d) (get_global_id(d) - get_global_offset(d))\n"                                                        \
    "#define LINEAR (ID(0) + get_global_size(0) * (ID(1) + get_global_size(1) * ID(2)))\n"

static const char *const local_size_source =
    "kernel void k(global int *p) { p[get_global_id(0)] = get_local_size(0); }";

TEST(every_work_item_runs_once)
{
    const char *source = LINEAR_ID "kernel void tiled(global int *p) { p[LINEAR]++; }"
                                   "kernel void grouped(global int *p) { p[LINEAR] += get_local_id(1) < 5000; }";
    cl_program program = build_program(cl, source, "-cl-std=CL2.0");
    const struct test_range ranges[] = {
        {.global = {1, 1, 1}},
        {.global = {10007, 1, 1}, .offset = {(size_t)1 << 40}},
        {.global = {3, 131, 5}, .offset = {1, 2, 3}},
        {.global = {67, 9, 4}, .local = {16, 4, 3}},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(ranges); i++) {
        const struct test_range *range = &ranges[i / 2];
        size_t count = range->global[0] * range->global[1] * range->global[2];
        cl_int *visits = allocate(cl, (count + 64) * sizeof *visits);
        LAUNCH(cl, create_kernel(cl, program, i % 2 ? "grouped" : "tiled"), *range,
               OUT_BYTES(visits, (count + 64) * sizeof *visits));
        for (size_t item = 0; item < count + 64; item++)
            assert_int_equal(visits[item], item < count);
    }
}

TEST(wrong_ranges_are_refused)
{
    cl_program program = build_program(cl,
                                       "kernel void any(void) {} kernel void hungry(local int *p) {}"
                                       "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed(void) {}",
                                       "");
    cl_kernel any = create_kernel(cl, program, "any"), fixed = create_kernel(cl, program, "fixed");
    cl_kernel hungry = create_kernel(cl, program, "hungry");
    ASSERT_SUCCESS(clSetKernelArg(hungry, 0, SIZE_MAX, NULL));
    const struct {
        cl_int status;
        cl_uint dimensions;
        cl_kernel kernel;
        const size_t *offset, *global, *local;
    } cases[] = {
        {CL_INVALID_WORK_DIMENSION, 0, any, NULL, (size_t[]){1}, NULL},
        {CL_INVALID_WORK_DIMENSION, 4, any, NULL, (size_t[]){1, 1, 1, 1}, NULL},
        {CL_INVALID_GLOBAL_OFFSET, 1, any, (size_t[]){SIZE_MAX}, (size_t[]){2}, NULL},
        {CL_INVALID_GLOBAL_WORK_SIZE, 2, any, NULL, (size_t[]){SIZE_MAX, 2}, NULL},
        {CL_INVALID_WORK_GROUP_SIZE, 1, any, NULL, (size_t[]){10}, (size_t[]){4}},
        {CL_INVALID_WORK_GROUP_SIZE, 1, any, NULL, (size_t[]){10}, (size_t[]){0}},
        {CL_INVALID_WORK_GROUP_SIZE, 2, any, NULL, (size_t[]){512, 512}, (size_t[]){512, 512}},
        {CL_INVALID_WORK_ITEM_SIZE, 1, any, NULL, (size_t[]){1 << 20}, (size_t[]){1 << 20}},
        {CL_INVALID_WORK_GROUP_SIZE, 2, fixed, NULL, (size_t[]){8, 8}, (size_t[]){2, 4}},
        {CL_INVALID_WORK_GROUP_SIZE, 1, fixed, NULL, (size_t[]){8}, NULL},
        {CL_OUT_OF_RESOURCES, 1, hungry, NULL, (size_t[]){1}, NULL},
        {CL_SUCCESS, 2, fixed, NULL, (size_t[]){8, 8}, NULL},
        {CL_SUCCESS, 2, any, NULL, (size_t[]){8, 0}, NULL},
        {CL_SUCCESS, 1, any, NULL, NULL, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_STATUS(cases[i].status,
                      clEnqueueNDRangeKernel(cl->queue, cases[i].kernel, cases[i].dimensions, cases[i].offset,
                                             cases[i].global, cases[i].local, 0, NULL, NULL));
    ASSERT_SUCCESS(clFinish(cl->queue));
}

TEST(the_suggested_local_size_is_the_one_used)
{
    clGetKernelSuggestedLocalWorkSizeKHR_fn suggest =
        clGetExtensionFunctionAddressForPlatform(cl->platform, "clGetKernelSuggestedLocalWorkSizeKHR");
    cl_kernel kernel = build_kernel(cl, local_size_source, "");
    const size_t sizes[] = {997, 6000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        cl_int used[6000];
        size_t suggested;
        LAUNCH(cl, kernel, GLOBAL(sizes[i]), OUT(used));
        ASSERT_SUCCESS(suggest(cl->queue, kernel, 1, NULL, &sizes[i], &suggested));
        assert_int_equal(used[0], suggested);
        assert_int_equal(sizes[i] % suggested, 0);
    }
}

TEST(a_kernel_is_not_compiled_for_ever)
{
    cl_kernel kernel = build_kernel(cl, local_size_source, "");
    long before = 0;
    for (size_t size = 1; size <= 100; size++) {
        cl_int used[100];
        if (size == 20)
            before = compiler_activity();
        LAUNCH(cl, kernel, RANGE(.global = {size}, .local = {size}), OUT(used));
        assert_int_equal(used[size - 1], size);
    }
    assert_int_equal(compiler_activity(), before);
}

static const char *const aliasing_source =
    "kernel void k(global int *a, global int *b, int i, global int *seen) { a[i] = 1; *b = 2; *seen = a[i]; }";

TEST(buffers_that_share_memory_are_not_taken_as_distinct)
{
    cl_kernel kernel = build_kernel(cl, aliasing_source, "");
    cl_mem whole = create_buffer(cl, NULL, 512), other = create_buffer(cl, NULL, 512);
    cl_mem part = sub_buffer(cl, whole, 0, 256, 256);
    cl_int seen[3];
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(whole), VALUE(other), VALUE(0), OUT(seen[0]));
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(whole), VALUE(whole), VALUE(0), OUT(seen[1]));
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(whole), VALUE(part), VALUE(64), OUT(seen[2]));
    ASSERT_ELEMENTS(seen, 1, 2, 2);
}

CPU_TEST(buffers_that_share_host_memory_are_not_taken_as_distinct)
{
    cl_kernel kernel = build_kernel(cl, aliasing_source, "");
    cl_int *host = allocate(cl, 512), seen[1];
    cl_mem first = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, 512, host);
    cl_mem second = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, 256, host + 64);
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(first), VALUE(second), VALUE(64), OUT(seen));
    assert_int_equal(seen[0], 2);

    cl_mem result = create_buffer(cl, NULL, sizeof(cl_int));
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 1, host + 64));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 3, sizeof result, &result));
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 0, NULL, NULL));
    read_buffer(cl, result, seen, sizeof(cl_int));
    assert_int_equal(seen[0], 2);
}

TEST(the_threads_rounding_mode_is_neither_used_nor_changed)
{
    cl_kernel kernel = build_kernel(cl, "kernel void k(global float *p) { p[0] += p[1]; }", "");
    cl_float values[] = {1, 0x1p-30F};
    fesetround(FE_UPWARD);
    LAUNCH(cl, kernel, GLOBAL(1), IN_OUT(values));
    volatile float sum = values[1];
    sum += 1;
    fesetround(FE_TONEAREST);
    assert_true(values[0] == 1);
    assert_true(sum > 1);
}

static const char *const big_array_source = "kernel void k(global uint *p, ulong step) {"
                                            "    volatile uint table[WORDS];"
                                            "    for (ulong i = 0; i < WORDS; i += step) table[i] = 3;"
                                            "    for (ulong i = 0; i < WORDS; i += step) *p += table[i]; }";

static void *launch_big_array(void *fixture)
{
    struct fixture *cl = fixture;
    cl_uint sum = 0;
    LAUNCH(cl, build_kernel(cl, big_array_source, "-DWORDS=(16<<20)"), GLOBAL(1), OUT(sum), VALUE((cl_ulong)1 << 20));
    return sum == 16 * 3 ? fixture : NULL;
}

CPU_TEST(a_thread_with_a_small_stack_runs_a_large_kernel)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, &attributes, launch_big_array, cl), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    assert_non_null(result);
}

CPU_TEST(private_memory_beyond_the_machine_is_refused)
{
    cl_kernel kernel = build_kernel(cl, big_array_source, "-DWORDS=(1UL<<42)");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof(cl_ulong), &(cl_ulong){1}));
    ASSERT_STATUS(CL_OUT_OF_RESOURCES, clEnqueueTask(cl->queue, kernel, 0, NULL, NULL));
}

TEST(local_memory_works_up_to_the_limit_and_is_refused_beyond)
{
    const char *source = "#define USE(p, last) p[last] = 7; barrier(CLK_LOCAL_MEM_FENCE); *out = p[last];\n"
                         "kernel void given(global int *out, ulong last, local char *a, local char *b) { USE(b, last) }"
                         "kernel void huge(global int *out, ulong last) { local char a[1UL << 40]; USE(a, last) }";
    cl_program program = build_program(cl, source, "");
    cl_kernel given = create_kernel(cl, program, "given"), huge = create_kernel(cl, program, "huge");
    cl_ulong half = QUERY(cl_ulong, clGetDeviceInfo, cl->device, CL_DEVICE_LOCAL_MEM_SIZE) / 2;
    cl_int result = 0;
    LAUNCH(cl, given, GLOBAL(1), OUT(result), VALUE(half - 1), LOCAL_BYTES(half), LOCAL_BYTES(half));
    assert_int_equal(result, 7);

    ASSERT_SUCCESS(clSetKernelArg(given, 2, SIZE_MAX / 2 + 1, NULL)); /* Their sum wraps to zero. */
    ASSERT_SUCCESS(clSetKernelArg(given, 3, SIZE_MAX / 2 + 1, NULL));
    ASSERT_STATUS(CL_OUT_OF_RESOURCES, clEnqueueTask(cl->queue, given, NO_EVENTS));
    ASSERT_SUCCESS(clSetKernelArg(huge, 0, sizeof(cl_mem), NULL));
    ASSERT_SUCCESS(clSetKernelArg(huge, 1, sizeof half, &half));
    ASSERT_STATUS(CL_OUT_OF_RESOURCES, clEnqueueTask(cl->queue, huge, NO_EVENTS));
}

struct racer {
    struct fixture *cl;
    cl_kernel kernel;
    cl_int status;
};

static void *enqueue_once(void *data)
{
    struct racer *racer = data;
    racer->status = clEnqueueTask(racer->cl->queue, racer->kernel, 0, NULL, NULL);
    return NULL;
}

TEST(threads_may_race_to_a_first_launch)
{
    cl_kernel kernel =
        build_kernel(cl, "int count = 100; kernel void k(global int *p) { *p = ++count; }", "-cl-std=CL2.0");
    cl_mem buffer = create_buffer(cl, NULL, sizeof(cl_int));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    pthread_t threads[8];
    struct racer racers[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        racers[i] = (struct racer){cl, kernel, CL_INVALID_VALUE};
        assert_int_equal(pthread_create(&threads[i], NULL, enqueue_once, &racers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        ASSERT_SUCCESS(racers[i].status);
    }
    cl_int count;
    read_buffer(cl, buffer, &count, sizeof count);
    assert_int_equal(count, 100 + COUNT_OF(threads));
}

CPU_TEST(a_small_overrun_spares_the_other_buffers)
{
    const cl_int first[] = {1, 2};
    cl_mem buffers[16];
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = create_buffer(cl, first, sizeof first);
    cl_kernel kernel = build_kernel(cl, "kernel void k(global int *p) { p[get_global_id(0)] = -1; }", "");
    for (size_t i = 0; i < COUNT_OF(buffers); i += 2)
        LAUNCH(cl, kernel, GLOBAL(64), VALUE(buffers[i]));
    for (size_t i = 1; i < COUNT_OF(buffers); i += 2) {
        cl_int now[2];
        read_buffer(cl, buffers[i], now, sizeof now);
        ASSERT_ARRAYS_EQUAL(now, first, COUNT_OF(first));
    }
}
