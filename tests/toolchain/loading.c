/* How a CPU kernel's code gets into the process, and what it may call there. */
#include "support/objects.h"
#include "support/sandbox.h"

#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <sys/prctl.h>

/* Older headers lack these. */
enum { SET_DENY_WRITE_EXECUTE = 65, GET_DENY_WRITE_EXECUTE = 66, REFUSE_NEW_EXECUTE = 1 };

static bool outlives_its_descriptors(void)
{
    struct fixture *cl = open_cpu();
    for (cl_int value = 1; value <= 3; value++) {
        assert_int_equal(answer(cl, ANSWER_KERNEL, format_text(cl, "-DANSWER=%d", value)), value);
        for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; descriptor++)
            close(descriptor);
    }
    return true;
}

HOST_TEST(a_host_that_closes_every_descriptor_gets_each_programs_own_code)
{
    in_new_process("CLARION_CACHE", "0", outlives_its_descriptors);
}

static bool loads_more_kernels_than_descriptors(void)
{
    enum { KERNELS = 60, DESCRIPTORS = 48 };
    struct fixture *cl = open_cpu();
    const char *source = "";
    for (int i = 0; i < KERNELS; i++)
        source = format_text(cl, "%skernel void k%d(global int *p) { *p = %d; }\n", source, i, i);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTORS, DESCRIPTORS}), 0);
    cl_program program = build_program(cl, source, "");
    for (cl_int i = 0, result = -1; i < KERNELS; i++) {
        LAUNCH(cl, create_kernel(cl, program, format_text(cl, "k%d", i)), GLOBAL(1), OUT(result));
        assert_int_equal(result, i);
    }
    return true;
}

HOST_TEST(a_loaded_kernel_holds_no_descriptor)
{
    in_new_process("CLARION_CACHE", "0", loads_more_kernels_than_descriptors);
}

static struct fixture *parent;
static _Atomic bool has_forked_enough;

/* The release may leave it to the pool's thread to unload the code. */
static void launch_and_release(cl_command_queue queue)
{
    const char *source = "kernel void k(int n) {}";
    cl_program program = clCreateProgramWithSource(parent->context, 1, &source, NULL, NULL);
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_int), &(cl_int){0}));
    ASSERT_SUCCESS(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    ASSERT_SUCCESS(clReleaseKernel(kernel));
    ASSERT_SUCCESS(clReleaseProgram(program));
}

static void *load_and_unload(void *unused)
{
    while (!has_forked_enough) {
        launch_and_release(parent->queue);
        ASSERT_SUCCESS(clFinish(parent->queue));
    }
    return unused;
}

static bool loads_a_kernel(void)
{
    alarm(60);
    cl_command_queue queue = clCreateCommandQueue(parent->context, parent->device, 0, NULL);
    launch_and_release(queue);
    return clFinish(queue) == CL_SUCCESS;
}

static bool forks_while_code_comes_and_goes(void)
{
    enum { FORKS = 500 };
    parent = open_cpu();
    enter_sandbox(parent, "forks");
    launch_and_release(parent->queue);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, load_and_unload, NULL), 0);
    for (int i = 0; i < FORKS; i++) {
        launch_and_release(parent->queue);
        assert_true(process_succeeds(start_process(loads_a_kernel)));
    }
    has_forked_enough = true;
    return pthread_join(thread, NULL) == 0;
}

HOST_TEST(a_child_loads_kernels_though_it_was_forked_while_others_came_and_went)
{
    if (IS_SANITISED) /* Their own locks do not survive a fork. */
        skip();
    in_new_process(NULL, NULL, forks_while_code_comes_and_goes);
}

static bool runs_without_making_pages_executable(void)
{
    assert_int_equal(prctl(SET_DENY_WRITE_EXECUTE, REFUSE_NEW_EXECUTE, 0, 0, 0), 0);
    struct fixture *cl = open_cpu();
    enter_sandbox(cl, "no-execute");
    assert_int_equal(answer(cl, ANSWER_KERNEL, "-DANSWER=1"), 1);
    keep_cache_in("/dev/null");
    return answer(cl, ANSWER_KERNEL, "-DANSWER=2") == 2;
}

HOST_TEST(a_service_may_be_forbidden_to_run_what_it_wrote)
{
    if (prctl(GET_DENY_WRITE_EXECUTE, 0, 0, 0, 0) < 0)
        skip();
    in_new_process(NULL, NULL, runs_without_making_pages_executable);
}

static bool lists_a_kernel_only_on_request(void)
{
    struct fixture *cl = open_cpu();
    const char *path = format_text(cl, "/tmp/perf-%d.map", getpid());
    unlink(path);
    assert_int_equal(answer(cl, ANSWER_KERNEL, "-DANSWER=1"), 1);
    FILE *file = fopen(path, "r");
    if (!file)
        return !getenv("CLARION_PERF_MAP");
    char line[256] = "";
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    unlink(path);
    ASSERT_CONTAINS(line, " kernel.k\n");
    return getenv("CLARION_PERF_MAP") && count_mappings(format_text(cl, "%lx-", strtoul(line, NULL, 16))) == 1;
}

HOST_TEST(perf_gets_a_map_only_on_request)
{
    in_new_process(NULL, NULL, lists_a_kernel_only_on_request);
    in_new_process("CLARION_PERF_MAP", "1", lists_a_kernel_only_on_request);
}

static bool keeps_its_own_copy(void)
{
    struct fixture *cl = open_cpu();
    enter_sandbox(cl, "rewritten");
    size_t writable_code = count_mappings(" rwx");
    cl_program program = build_program(cl, ANSWER_KERNEL, "-DANSWER=8");
    assert_int_equal(answer_of(cl, program), 8);
    assert_int_equal(count_mappings(" rwx"), writable_code);
    glob_t entries;
    assert_int_equal(glob("cache/*/*", 0, NULL, &entries), 0);
    for (size_t i = 0; i < entries.gl_pathc; i++)
        write_file(entries.gl_pathv[i], format_text(cl, "%9000s", ""));
    globfree(&entries);
    return answer_of(cl, program) == 8;
}

HOST_TEST(loaded_code_is_read_only_and_outlasts_a_rewritten_cache)
{
    in_new_process(NULL, NULL, keeps_its_own_copy);
}

CPU_TEST(constants_keep_their_alignment_and_their_pointers)
{
    const char *source = "constant int far[2] __attribute__((aligned(1 << 17))) = {5, 6};\n"
                         "constant int near[2] = {7, 8};\n"
                         "constant struct __attribute__((packed)) { char c; constant int *p; } table[] =\n"
                         "    {{0, far + 1}, {0, near}};\n"
                         "kernel void k(global long *p) {\n"
                         "    p[2] = (long)table[p[0]].p % (1 << 17), p[0] = *table[p[0]].p, p[1] = *table[p[1]].p;\n"
                         "}";
    cl_long data[] = {0, 1, -1};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(data));
    ASSERT_ELEMENTS(data, 6, 7, 4);
}

// clang-format off
#define UNARY_FUNCTIONS(ROW)                                                                                           \
    ROW(ceil) ROW(floor) ROW(trunc) ROW(rint) ROW(nearbyint) ROW(round) ROW(roundeven) ROW(lrint) ROW(lround)          \
    ROW(exp) ROW(exp2) ROW(exp10) ROW(log) ROW(log2) ROW(log10) ROW(sin) ROW(cos) ROW(tan)
#define BINARY_FUNCTIONS(ROW) ROW(fmin) ROW(fmax) ROW(fmod) ROW(pow)
// clang-format on

CPU_TEST_AT_EACH_LEVEL(clangs_own_builtins_give_the_c_librarys_results)
{
#define UNARY_CALLS(name) "*p++ = __builtin_" #name "(x), *p++ = __builtin_" #name "f(x);\n"
#define BINARY_CALLS(name) "*p++ = __builtin_" #name "(x, y), *p++ = __builtin_" #name "f(x, y);\n"
#define UNARY_RESULTS(name) name((double)x), name##f(x),
#define BINARY_RESULTS(name) name((double)x, (double)y), name##f(x, y),
    const char *source = "kernel void k(global double *p, float x, float y) {\n" UNARY_FUNCTIONS(UNARY_CALLS)
        BINARY_FUNCTIONS(BINARY_CALLS) "*p++ = __builtin_fma(x, y, x), *p++ = __builtin_ldexpf(x, y);\n"
                                       "*p = __builtin_powi(x, y); }";
    volatile float x = 2.5F, y = 3.25F;
    double expected[] = {UNARY_FUNCTIONS(UNARY_RESULTS) BINARY_FUNCTIONS(BINARY_RESULTS) 10.625, 20, 15.625};
    double results[COUNT_OF(expected)];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(results), VALUE(2.5F), VALUE(3.25F));
    ASSERT_ARRAYS_EQUAL(results, expected, COUNT_OF(expected));
}

CPU_TEST_AT_EACH_LEVEL(wide_numbers_and_halves_need_no_library)
{
    const char *source =
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void k(global double *p, long a, long b) {\n"
        "    _BitInt(128) wide = (_BitInt(128))a << 70;\n"
        "    unsigned _BitInt(128) natural = wide;\n"
        "    p[0] = -wide / b, p[1] = (float)(wide % b), p[2] = natural / b, p[3] = (float)(natural % b);\n"
        "    p[4] = (long)((_BitInt(128))p[4] >> 64), p[5] = (long)((unsigned _BitInt(128))(float)p[5] >> 64);\n"
        "    p[6] = (half)p[6], p[7] = (half)((float)p[7] * a);\n"
        "    p[8] = (p[8] + 0x1p-80L - p[8]) * a;\n"
        "}";
    double data[] = {0, 0, 0, 0, -0x3p64, 0x5p64, 2049, 1025, 1};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(data), VALUE((cl_long)2), VALUE((cl_long)3));
    ASSERT_ELEMENTS(data, -0x1p71 / 3, 2, 0x1p71 / 3, 2, -3, 5, 2048, 2050, 0x1p-79);
}

CPU_TEST(a_function_that_the_driver_lacks_is_named)
{
    listen_to_errors(cl);
    cl_kernel kernel = build_kernel(cl, "kernel void k(global double *p) { *p = __builtin_sinl(*p); }", "");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, "needs the function 'sin", clEnqueueTask, cl->queue, kernel, 0, NULL, NULL);
}
