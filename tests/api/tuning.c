/* Kernels that run for long are compiled again. Which code wins depends on the machine, so no test asks. */
#include "support/objects.h"
#include "support/process.h"

#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 1 << 14, MOST_RADIUS = 8, ROUNDS = 40 };

static int explanations, real_errors;

static struct fixture *open_explaining_cpu(void)
{
    setenv("CLARION_EXPLAIN", "1", 1);
    real_errors = dup(STDERR_FILENO);
    explanations = memfd_create("explanations", 0);
    dup2(explanations, STDERR_FILENO);
    return open_cpu();
}

static size_t times_said(const char *part)
{
    char text[1 << 16];
    ssize_t length = pread(explanations, text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    size_t count = 0;
    for (const char *found = text; (found = strstr(found, part)); found++)
        count++;
    return count;
}

static bool conclude(bool has_passed)
{
    char text[2000];
    ssize_t length = pread(explanations, text, sizeof text, 0);
    dup2(real_errors, STDERR_FILENO);
    if (!has_passed)
        fprintf(stderr, "%.*s", (int)length, text);
    return has_passed;
}

static const char blur_source[] = "kernel void k(global const uint *in, global uint *out, int radius, uint salt) {"
                                  "  int x = get_global_id(0); uint sum = salt;"
                                  "  for (int round = 0; round < 40; round++)"
                                  "    for (int i = 0; i < radius; i++) sum = (sum ^ sum >> 7) * 5 + in[x + i];"
                                  "\n#ifdef FLOATS\n if (as_float(sum) * as_float(in[0]) > 1) sum++;\n#endif\n"
                                  "  out[x] = sum; }";

static cl_uint in[ITEMS + MOST_RADIUS];

static bool is_blurred(const cl_uint *out, cl_int radius, cl_uint salt)
{
    for (int x = 0; x < ITEMS; x += 61) {
        cl_uint sum = salt;
        for (int step = 0; step < ROUNDS * radius; step++)
            sum = (sum ^ sum >> 7) * 5 + in[x + step % radius];
        if (out[x] != sum)
            return false;
    }
    return true;
}

struct blur {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint *out;
};

static struct blur prepare_blur(struct fixture *cl, cl_program program)
{
    for (cl_uint i = 0; i < COUNT_OF(in); i++)
        in[i] = i * 2654435761U;
    struct blur blur = {create_queue(cl, 0), clCreateKernel(program, "k", NULL), allocate(cl, ITEMS * sizeof(cl_uint))};
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(blur.kernel, 0, in));
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(blur.kernel, 1, blur.out));
    return blur;
}

static struct blur open_blur(const char *options)
{
    struct fixture *cl = open_explaining_cpu();
    struct blur blur = prepare_blur(cl, build_program(cl, blur_source, options));
    own_kernel(cl, blur.kernel);
    return blur;
}

static bool enqueue_blur(struct blur blur, cl_int radius, cl_uint salt)
{
    return !clSetKernelArg(blur.kernel, 2, sizeof radius, &radius) &&
           !clSetKernelArg(blur.kernel, 3, sizeof salt, &salt) &&
           !clEnqueueNDRangeKernel(blur.queue, blur.kernel, 1, NULL, &(size_t){ITEMS}, NULL, NO_EVENTS);
}

static bool blurs(struct blur blur, cl_int radius, cl_uint salt)
{
    memset(blur.out, 0, ITEMS * sizeof *blur.out);
    return enqueue_blur(blur, radius, salt) && !clFinish(blur.queue) && is_blurred(blur.out, radius, salt);
}

static bool blurs_until(struct blur blur, const char *part)
{
    bool is_right = true;
    while (is_right && !times_said(part))
        is_right = blurs(blur, 3, 1);
    return is_right;
}

static bool tries_constants_and_widths(void)
{
    struct blur blur = open_blur("");
    return conclude(blurs_until(blur, "kernel k, at width 1: ") && times_said("with 2 of its integers") &&
                    times_said("with constants: ") == 1 && times_said(", at width ") > 1 && blurs(blur, 3, 1) &&
                    blurs(blur, 4, 1) && blurs(blur, 3, 2));
}

HOST_TEST(every_launch_is_right_while_other_code_is_tried)
{
    in_new_process("CLARION_TUNE", "1", tries_constants_and_widths);
    in_new_process("CLARION_CACHE", "0", tries_constants_and_widths);
}

static bool leaves_out_a_counter(void)
{
    struct blur blur = open_blur("");
    bool is_right = true;
    for (cl_uint launch = 0; is_right && times_said("with constants: ") < 2; launch++)
        is_right = blurs(blur, 2 + (cl_int)launch % 2, launch);
    return conclude(is_right && times_said("with 1 of its integers") >= 2 && !times_said("with 2 of its integers"));
}

HOST_TEST(a_counter_stays_variable_and_each_recurring_value_gets_its_code)
{
    in_new_process("CLARION_TUNE", "1", leaves_out_a_counter);
}

static bool keeps_constants_that_were_pointed_to(void)
{
    const char *source = "constant int table[] = {5, 7};"
                         "kernel void k(global uint *out, constant int *global *kept, int n) {"
                         "  uint x = get_global_id(0), sum = x; for (int i = 0; i < n; i++) sum = (sum ^ sum >> 7) * 5;"
                         "  out[x] = sum; if (x == 0) *kept = table; }";
    struct fixture *cl = open_explaining_cpu();
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0");
    static const cl_int *kept, *all[16];
    size_t count = 0;
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 0, in));
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 1, (const void *)&kept));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){200}));
    while (!times_said("at width 1: ")) {
        clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, NO_EVENTS);
        clFinish(cl->queue);
        size_t i = 0;
        while (i < count && all[i] != kept)
            i++;
        if (i == count && count < COUNT_OF(all))
            all[count++] = kept;
    }
    bool is_right = count > 1;
    for (size_t i = 0; i < count; i++)
        is_right &= all[i] && all[i][1] == 7;
    return conclude(is_right);
}

HOST_TEST(the_constants_of_code_that_lost_stay_readable)
{
    in_new_process("CLARION_TUNE", "1", keeps_constants_that_were_pointed_to);
}

static void *blur_on_thread(void *blur)
{
    return blurs_until(*(struct blur *)blur, ", at width ") ? blur : NULL;
}

static bool is_shared_by_threads(void)
{
    struct fixture *cl = open_explaining_cpu();
    cl_program program = build_program(cl, blur_source, "");
    struct blur each[4];
    pthread_t threads[COUNT_OF(each)];
    for (size_t i = 0; i < COUNT_OF(each); i++) {
        each[i] = prepare_blur(cl, program);
        own_kernel(cl, each[i].kernel);
    }
    for (size_t i = 0; i < COUNT_OF(each); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, blur_on_thread, &each[i]), 0);
    bool is_right = true;
    for (size_t i = 0; i < COUNT_OF(each); i++) {
        void *result = NULL;
        is_right &= !pthread_join(threads[i], &result) && result;
    }
    return conclude(is_right);
}

HOST_TEST(threads_share_a_kernel_that_is_being_tuned)
{
    in_new_process("CLARION_TUNE", "1", is_shared_by_threads);
}

static bool has_tuning_thread(void)
{
    glob_t paths = {0};
    glob("/proc/self/task/*/comm", 0, NULL, &paths);
    bool found = false;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        char name[32] = "";
        FILE *file = fopen(paths.gl_pathv[i], "r");
        found |= file && fgets(name, sizeof name, file) && strcmp(name, "clarion-tuning\n") == 0;
        if (file)
            fclose(file);
    }
    globfree(&paths);
    return found;
}

static bool blurs_until_compiling(struct blur blur)
{
    bool is_right = true;
    while (is_right && !has_tuning_thread() && !times_said("integers"))
        is_right = blurs(blur, 3, 1);
    return is_right;
}

static bool releases_while_compiling(void)
{
    struct fixture *cl = open_explaining_cpu();
    cl_program program = clCreateProgramWithSource(cl->context, 1, (const char *[]){blur_source}, NULL, NULL);
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    struct blur blur = prepare_blur(cl, program);
    bool is_right = blurs_until_compiling(blur) && count_mappings("clarion-k");
    clReleaseKernel(blur.kernel);
    clReleaseProgram(program);
    AWAIT(times_said("integers") && !count_mappings("clarion-k"));
    return conclude(is_right);
}

HOST_TEST(code_that_arrives_after_its_program_has_gone_is_unloaded)
{
    in_new_process("CLARION_CACHE", "0", releases_while_compiling);
}

static bool forks_while_compiling(void)
{
    struct blur blur = open_blur("");
    bool is_right = blurs_until_compiling(blur);
    pid_t child = fork();
    if (child == 0) {
        while (is_right && !times_said("with constants: "))
            is_right = blurs(blur, 5, 2);
        _exit(!is_right);
    }
    return conclude(process_succeeds(child));
}

HOST_TEST(a_child_that_is_forked_during_a_compile_does_its_own_tuning)
{
    if (IS_SANITISED) /* whose own locks may be held in the child */
        skip();
    in_new_process("CLARION_CACHE", "0", forks_while_compiling);
}

/* A fifth of a second of processor time is several times what makes a kernel hot. */
static bool stays_untuned(const char *options)
{
    struct blur blur = open_blur(options);
    bool is_right = blurs(blur, 3, 1);
    for (clock_t start = clock(); is_right && clock() - start < CLOCKS_PER_SEC / 5;)
        is_right = enqueue_blur(blur, 3, 1) && !clFinish(blur.queue);
    return conclude(is_right && !has_tuning_thread() && times_said("kernel k") == 1);
}

static bool stays_untuned_when_plain(void)
{
    return stays_untuned("");
}

static bool stays_untuned_with_fast_maths(void)
{
    return stays_untuned("-cl-fast-relaxed-math -DFLOATS");
}

static bool launches_once(void)
{
    struct fixture *cl = open_cpu();
    struct blur blur = prepare_blur(cl, build_program(cl, blur_source, ""));
    own_kernel(cl, blur.kernel);
    return blurs(blur, 3, 1);
}

HOST_TEST(nothing_is_tuned_if_that_is_off_or_could_change_results)
{
    in_new_process("CLARION_TUNE", "0", stays_untuned_when_plain);
    in_new_process("CLARION_TUNE", "1", stays_untuned_with_fast_maths);
    ASSERT_CONTAINS(in_new_process("CLARION_TUNE", "soon", launches_once), "ignoring CLARION_TUNE=soon");
}
