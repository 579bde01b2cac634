#include "support/objects.h"
#include "support/process.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

/* Runs a kernel whose one argument is an int per work-item. Returns what was out by the time its event completed. */
static char *output_of(struct fixture *cl, const char *source, size_t count, cl_int *results)
{
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0 -w");
    cl_mem buffer = create_buffer(cl, NULL, count * sizeof(cl_int));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer));

    struct capture capture = capture_output();
    cl_event event;
    cl_int status = clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &count, NULL, 0, NULL, &event);
    if (status == CL_SUCCESS)
        status = clWaitForEvents(1, (cl_event[]){own_event(cl, event)});
    char *text = captured_text(cl, capture);
    ASSERT_SUCCESS(status);
    if (results)
        read_buffer(cl, buffer, results, count * sizeof *results);
    return text;
}

struct example {
    const char *arguments, *text;
};

static void check_examples(struct fixture *cl, const struct example *examples, size_t count)
{
    const char *calls = "", *expected = "";
    for (size_t i = 0; i < count; i++) {
        calls = format_text(cl, "%s printf(%s); printf(\"\\n\");\n", calls, examples[i].arguments);
        expected = format_text(cl, "%s%s\n", expected, examples[i].text);
    }
    const char *source = format_text(cl,
                                     "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                     "kernel void k(global int *p) { char own[] = {'x', 'y' + *p, 0};\n%s}",
                                     calls);
    assert_string_equal(output_of(cl, source, 1, NULL), expected);
}

TEST(scalars_vectors_and_strings)
{
    static const struct example examples[] = {
        {"\"\"", ""},
        {"\"100%% of eight..\"", "100% of eight.."},
        {"\"%d %i %u %#o %#X\", -1, (char)-2, -1, 8, 255", "-1 -2 4294967295 010 0XFF"},
        {"\"%hhd %hu %ld %lx %zu\", 384, -1, LONG_MIN, -1L, sizeof(int)",
         "-128 65535 -9223372036854775808 ffffffffffffffff 4"},
        {"\"[%-4d|%+05d|% .3d|%3c]\", 1, 2, 3, 'c'", "[1   |+0002| 003|  c]"},
        {"\"%f %.1e %G %a %.2f\", 0.5f, 1250.5, 1e-9, 1.0f, (half)1.25", "0.500000 1.3e+03 1E-09 0x1p+0 1.25"},
        {"\"%f %F\", -INFINITY, NAN", "-inf NAN"},
        {"\"%v3hhd %#v2hhx %v2hu\", (char3)(-1, 2, -3), (uchar2)(250, 1), (ushort2)(65535, 2)",
         "-1,2,-3 0xfa,0x1 65535,2"},
        {"\"%3v2hld|%v2lu\", (int2)(-1, 2), (ulong2)(-1, 0)", " -1,  2|18446744073709551615,0"},
        {"\"%.1v2hf %.1v3hlf %v2lg\", (half2)(1, -2), (float3)(3, 4, 5), (double2)(1e300, 0)",
         "1.0,-2.0 3.0,4.0,5.0 1e+300,0"},
        {"\"[%5s|%-3s|%.2s|%s|%s]\", \"ab\", \"c\", \"def\", \"\", \"%d\"", "[   ab|c  |de||%d]"},
        {"\"%s %s %d\", *p ? \"yes\" : \"no\", own, 5", "no xy 5"},
        {"*p ? \"%d\" : \"%d %s\", 1, \"chosen late\"", "1 chosen late"},
        {"\"%p\", (global void *)0x1234", "0x1234"},
    };
    check_examples(cl, examples, COUNT_OF(examples));
}

TEST(a_wrong_conversion_appears_as_written)
{
    static const struct example examples[] = {
        {"\"%n %d\", p, 1", "%n 1"},
        {"\"%s %d %f\", 1, 2.0, 3", "%s %d %f"},
        {"\"%d %s\"", "%d %s"},
        {"\"%d\", 1, 2, \"spare\"", "1"},
        {"\"%v4hld %v2hld %d\", (int2)1, 2, (int2)3", "%v4hld %v2hld %d"},
        {"\"%99999999999d %.99999999999f %1$d\", 1, 2.0, 3", "%99999999999d %.99999999999f %1$d"},
        {"\"%*d\", 1", "%*d"},
        {"\"50%\"", "50%"},
    };
    check_examples(cl, examples, COUNT_OF(examples));
}

TEST(digits_do_not_follow_the_hosts_rounding_mode)
{
    fesetround(FE_UPWARD);
    const char *text = output_of(cl, "kernel void k(global int *p) { printf(\"%.1f\", 0.125f); }", 1, NULL);
    int rounding = fegetround();
    fesetround(FE_TONEAREST);
    assert_string_equal(text, "0.1");
    assert_int_equal(rounding, FE_UPWARD);
}

/* Each even work-item prints a line, and more is asked for than the size that the device reports. The CPU prints it
 * all. */
TEST(a_call_is_printed_whole_exactly_when_it_returns_zero)
{
    enum { LINE_BYTES = 500 };
    size_t capacity;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof capacity, &capacity, NULL));
    size_t count = 3 * capacity / LINE_BYTES;
    const char *padding = format_text(cl, "%*s", LINE_BYTES, "");
    const char *source = format_text(cl,
                                     "kernel void k(global int *p) {\n"
                                     "    int id = get_global_id(0);\n"
                                     "    p[id] = id %% 2 ? 1 : printf(\"%%d%s\\n\", id);\n"
                                     "}",
                                     padding);
    cl_int *results = allocate(cl, count * sizeof *results);
    char *next = output_of(cl, source, count, results);
    size_t lines = 0;
    for (; *next; lines++, next += LINE_BYTES + 1) {
        size_t id = strtoul(next, &next, 10);
        assert_true(id < count && results[id] == 0);
        results[id] = -1;
        assert_memory_equal(next, padding, LINE_BYTES);
    }
    if (QUERY(cl_device_type, clGetDeviceInfo, cl->device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU)
        assert_int_equal(lines, (count + 1) / 2);
    else
        assert_in_range(lines, capacity / LINE_BYTES * 9 / 10, capacity / LINE_BYTES);
    for (size_t id = 0; id < count; id++)
        assert_int_equal(results[id], id % 2 ? 1 : -1);
}

/* Each call takes 16 bytes of a buffer of 16 MiB. */
static bool prints_more_than_a_quarter_of_the_memory(void)
{
    enum { FITTING = 1 << 20 };
    const char *source = "kernel void k(global int *p) { printf(\"x\"); }";
    return strlen(output_of(open_cpu(), source, FITTING + 10, NULL)) == FITTING;
}

HOST_TEST(output_that_does_not_fit_is_reported)
{
    assert_string_equal(
        in_new_process("CLARION_MEMORY_MEGABYTES", "64", prints_more_than_a_quarter_of_the_memory),
        "clarion: kernel k lost printf output: 160 of its 16777376 bytes did not fit in the buffer of 16777216\n");
}
