/* On a CPU, an access of any type may lie at any byte. */
#include "support/harness.h"

#include <string.h>

enum { ITEMS = 64, BYTES = 256, LONGEST = 64 };

static const char *const types[] = {"ushort", "ulong", "uint4", "pair"};
static const size_t sizes[] = {2, 8, 16, 32};

static cl_uchar byte_at(size_t item, size_t place)
{
    return (cl_uchar)(item * 5 + place * 3);
}

/* Each work-item copies one value within its own bytes, and then gives them all. */
static void check_copies(struct fixture *cl, const char *space, const char *declaration, const char *from,
                         size_t (*from_on_host)(size_t item))
{
    for (size_t type = 0; type < COUNT_OF(types); type++) {
        const char *source = format_text(cl,
                                         "typedef struct { uint4 a, b; } pair;\n"
                                         "typedef %s T;\n"
                                         "#define SPACE %s\n"
                                         "kernel void k(global uchar *out, int one) {\n"
                                         "    uint g = get_global_id(0);\n"
                                         "    %s\n"
                                         "    for (int i = 0; i < 256 * one; i++) bytes[i] = g * 5 + i * 3;\n"
                                         "    *(SPACE T *)(bytes + 129 + (%s)) = *(SPACE T *)(bytes + (%s));\n"
                                         "    for (int i = 0; i < 256 * one; i++) out[g * 256 + i] = bytes[i];\n"
                                         "}",
                                         types[type], space, declaration, from, from);
        static cl_uchar out[ITEMS][BYTES], expected[ITEMS][BYTES];
        for (size_t g = 0; g < ITEMS; g++) {
            for (size_t i = 0; i < BYTES; i++)
                expected[g][i] = byte_at(g, i);
            memcpy(&expected[g][129 + from_on_host(g)], &expected[g][from_on_host(g)], sizes[type]);
        }
        LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out), VALUE(1));
        assert_memory_equal(out, expected, sizeof out);
    }
}

static size_t varying(size_t item)
{
    return item * 7 % 57;
}

static size_t three(size_t item)
{
    (void)item;
    return 3;
}

CPU_TEST_AT_EACH_LEVEL(a_private_array_is_accessed_at_any_byte)
{
    const char *declaration = "uint4 words[16]; uchar *bytes = (uchar *)words;";
    check_copies(cl, "private", declaration, "g * 7 % 57", varying);
    check_copies(cl, "private", declaration, "one * 3", three);
}

CPU_TEST_AT_WIDTHS(global_and_local_memory_are_accessed_at_any_byte, 0, 1)
{
    check_copies(cl, "global", "global uchar *bytes = out + g * 256;", "g * 7 % 57", varying);
    check_copies(cl, "local", "local uint4 words[64][16]; local uchar *bytes = (local uchar *)words[g];", "3", three);
}

CPU_TEST_AT_WIDTHS(a_private_word_is_found_through_calls_and_loops, 0, 1)
{
    const char *source =
        "__attribute__((noinline)) uint word(const uint *p) { return *p; }\n"
        "kernel void k(global uint *out, int turns) {\n"
        "    uint g = get_global_id(0), words[16], sum = 0;\n"
        "    for (uint i = 0; i < 16; i++) words[i] = 0x03020100 + 0x01010101 * (g + i * 4);\n"
        "    const uint *p = words;\n"
        "    for (int i = 0; i < turns; i++, p = (const uint *)((const uchar *)p + 3)) sum += word(p);\n"
        "    out[g] = sum + word(words + 1);\n"
        "}";
    cl_uint out[ITEMS];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out), VALUE(3));
    for (cl_uint g = 0; g < ITEMS; g++)
        assert_int_equal(out[g], (cl_uint)(4 * 0x03020100U + 0x01010101U * (4 * g + 0 + 3 + 6 + 4)));
}

CPU_TEST_AT_EACH_LEVEL(a_buffer_uses_the_hosts_memory_wherever_it_lies)
{
    const char *source = "kernel void k(global float16 *p, global uint *low_bits) {\n"
                         "    p[get_global_id(0)] *= 2;\n"
                         "    *low_bits = (size_t)p & 63;\n"
                         "}";
    cl_kernel kernel = build_kernel(cl, source, "");
    static _Alignas(LONGEST) char file[LONGEST + ITEMS * sizeof(cl_float16)];
    for (size_t start = 1; start < LONGEST; start *= 2) {
        float numbers[ITEMS * 16];
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            numbers[i] = (float)i;
        memcpy(file + start, numbers, sizeof numbers);
        cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_USE_HOST_PTR, sizeof numbers, file + start, NULL);
        cl_uint low_bits[1];
        LAUNCH(cl, kernel, GLOBAL(ITEMS), VALUE(buffer), OUT(low_bits));
        ASSERT_SUCCESS(clReleaseMemObject(buffer));
        assert_int_equal(low_bits[0], start);
        memcpy(numbers, file + start, sizeof numbers);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            assert_true(numbers[i] == 2.F * (float)i);
    }
}
