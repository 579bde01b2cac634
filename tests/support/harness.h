/* What every test includes. A test file needs no main and no list:
 *
 *     TEST(doubles_each_element)
 *     {
 *         cl_int data[] = {1, 2, 3};
 *         const char *source = "kernel void k(global int *p, int n) { p[get_global_id(0)] *= n; }";
 *         LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(3), IN_OUT(data), VALUE(2));
 *         ASSERT_ELEMENTS(data, 2, 4, 6);
 *     }
 *
 * The program's argument, such as 'doubles_*', chooses tests, and CLARION_TEST_DEVICE=cpu or gpu one type of device.
 * CLARION_TEST_PLATFORM, a part of a platform's name, runs them on another driver. */
#ifndef CLARION_TESTS_HARNESS_H
#define CLARION_TESTS_HARNESS_H

#include "support/checks.h"
#include "support/fixture.h"
#include "support/launch.h"

enum test_scope {
    TEST_SCOPE_HOST,
    TEST_SCOPE_DEVICES,
    TEST_SCOPE_CPU_LEVELS,
};

#define MAX_TEST_WIDTHS 8

struct test {
    const char *name;
    void (*body)(struct fixture *cl);
    enum test_scope scope;
    cl_device_type device_types;
    unsigned width_count;
    unsigned widths[MAX_TEST_WIDTHS];
    struct test *next;
};

void register_test(struct test *test);

/* Runs on each device. The body has `struct fixture *cl`, with a new context and queue. Where there is no GPU, the run
 * on it is reported as skipped. */
#define TEST(name) DEFINE_TEST(name, TEST_SCOPE_DEVICES, CL_DEVICE_TYPE_ALL, 0)
#define CPU_TEST(name) DEFINE_TEST(name, TEST_SCOPE_DEVICES, CL_DEVICE_TYPE_CPU, 0)
#define GPU_TEST(name) DEFINE_TEST(name, TEST_SCOPE_DEVICES, CL_DEVICE_TYPE_GPU, 0)

/* Runs at each CLARION_CPU level, and is reported as skipped at those that this processor lacks. A GPU runs it
 * once. */
#define TEST_AT_EACH_LEVEL(name) DEFINE_TEST(name, TEST_SCOPE_CPU_LEVELS, CL_DEVICE_TYPE_ALL, 0)
#define CPU_TEST_AT_EACH_LEVEL(name) DEFINE_TEST(name, TEST_SCOPE_CPU_LEVELS, CL_DEVICE_TYPE_CPU, 0)

/* Runs at each CLARION_WIDTH listed, where 0 is the compiler's own choice. */
#define TEST_AT_WIDTHS(name, ...) DEFINE_TEST(name, TEST_SCOPE_DEVICES, CL_DEVICE_TYPE_ALL, __VA_ARGS__)
#define CPU_TEST_AT_WIDTHS(name, ...) DEFINE_TEST(name, TEST_SCOPE_DEVICES, CL_DEVICE_TYPE_CPU, __VA_ARGS__)
#define TEST_AT_EACH_LEVEL_AND_WIDTHS(name, ...)                                                                       \
    DEFINE_TEST(name, TEST_SCOPE_CPU_LEVELS, CL_DEVICE_TYPE_ALL, __VA_ARGS__)

/* Runs once, with `cl` null, in a process where only other host tests can have loaded the driver. */
#define HOST_TEST(name) DEFINE_TEST(name, TEST_SCOPE_HOST, 0, 0)

#define DEFINE_TEST(function, test_scope, types, ...)                                                                  \
    static void function(struct fixture *cl);                                                                          \
    __attribute__((constructor)) static void register_##function(void)                                                 \
    {                                                                                                                  \
        static struct test test = {#function,     function, test_scope, types, COUNT_OF(((unsigned[]){__VA_ARGS__})),  \
                                   {__VA_ARGS__}, NULL};                                                               \
        register_test(&test);                                                                                          \
    }                                                                                                                  \
    static void function(__attribute__((unused)) struct fixture *cl)

#endif
