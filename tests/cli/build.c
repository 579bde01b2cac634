#include "cli/support/command.h"

#include <unistd.h>

static const char patterns[] = "kernel void patterns(global int *out, global const int *in, local int *spare)\n"
                               "{\n"
                               "    size_t i = get_global_id(0);\n"
                               "    int next = in[i];\n"
                               "    int same = in[0];\n"
                               "    int apart = in[i * 64];\n"
                               "    int anywhere = in[next];\n"
                               "    while (anywhere > same)\n"
                               "        anywhere = anywhere / 2 - apart;\n"
                               "    out[i] = anywhere;\n"
                               "}\n";

static json_t *at_line(json_t *findings, int line)
{
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (NUMBER_AT(json_array_get(findings, i), "line") == line)
            return json_array_get(findings, i);
    FAIL("nothing is reported at line %d", line);
}

HOST_TEST(a_volatile_index_has_a_pattern_unless_it_changes)
{
    write_text("volatile.cl", "kernel void k(global int *p) { volatile int fixed = get_global_id(0), moved = fixed;\n"
                              "p[fixed] = 1;\n"
                              "p[moved += 1000] = 2; p[moved] = 3; }");
    json_t *accesses = at(CLARION("build", "--json", "volatile.cl").json, "builds.0.kernels.0.accesses");
    assert_string_equal(TEXT_AT(at_line(accesses, 2), "pattern"), "contiguous");
    json_t *last = json_array_get(accesses, json_array_size(accesses) - 1);
    assert_string_equal(TEXT_AT(last, "pattern"), "scattered");
}

HOST_TEST(the_report_gives_each_lines_pattern)
{
    write_text("patterns.cl", patterns);
    json_t *kernel = at(CLARION("build", "--json", "patterns.cl").json, "builds.0.kernels.0");
    assert_int_equal(NUMBER_AT(kernel, "arguments"), 3);
    static const char *const expected[] = {"contiguous", "uniform", "strided", "scattered"};
    for (int i = 0; i < 4; i++)
        assert_string_equal(TEXT_AT(at_line(at(kernel, "accesses"), 4 + i), "pattern"), expected[i]);
    assert_string_equal(TEXT_AT(at_line(at(kernel, "divergent_branches"), 8), "file"), "patterns.cl");
    ASSERT_CONTAINS(CLARION("build", "patterns.cl").out,
                    "patterns.cl:6:17:   strided     global load, 4 bytes every 256\n");
}

HOST_TEST(ptx_needs_no_gpu_and_keeps_the_lines)
{
    write_text("rows.cl", "kernel void rows(global int *p)\n{ p[get_global_id(0) * 512 + get_global_id(1)] = 1; }\n");
    const char *ptx = CLARION("build", "--target", "sm_90", "--emit", "ptx", "--options", "-g", "rows.cl").out;
    ASSERT_CONTAINS(ptx, ".target sm_90\n");
    ASSERT_CONTAINS(ptx, ".entry rows(");
    ASSERT_CONTAINS(ptx, ".loc\t1 2 ");
    json_t *kernel = at(CLARION("build", "--target", "sm_90", "--json", "rows.cl").json, "builds.0.kernels.0");
    assert_int_equal(NUMBER_AT(kernel, "lane_dimension"), 1);
    ASSERT_CONTAINS(CLARION("build", "--emit", "ptx", "rows.cl").err, "--target sm_90");
}

HOST_TEST(spirv_for_vulkan_is_one_valid_module)
{
    write_text("two.cl", "kernel void a(global int *p) { *p = 1; } kernel void b(global char *p) { p[*p] = 2; }");
    ASSERT_EXIT(CLARION("build", "--target", "vulkan", "--emit", "spirv", "-k", "b", "-o", "b.spv", "two.cl"), 0);
    ASSERT_EXIT(RUN("spirv-val", "--target-env", "vulkan1.2", "b.spv"), 0);
    ASSERT_CONTAINS(CLARION("build", "--target", "vulkan", "--emit", "spirv", "-o", "b.spv", "two.cl").err, "--kernel");
    ASSERT_CONTAINS(CLARION("build", "--emit", "spirv", "two.cl").err, "--target vulkan");
    ASSERT_CONTAINS(CLARION("build", "--target", "vulkan", "two.cl").out, "Built 2 kernels for Clarion, vulkan");
}

HOST_TEST(ptx_names_a_file_in_a_way_that_its_assembler_reads)
{
    write_text("a\"b.cl", "kernel void k(global int *p) { *p = 1; }");
    const char *ptx = CLARION("build", "--target", "sm_90", "--emit", "ptx", "--options", "-g", "a\"b.cl").out;
    ASSERT_CONTAINS(ptx, "/a''b.cl\"\n");
}

HOST_TEST(another_driver_gives_resources_and_clarion_the_lines)
{
    write_text("rows.cl", "kernel void rows(global int *p) { p[get_global_id(0) * 512 + get_global_id(1)] = 1; }\n");
    json_t *kernel = at(CLARION_WITH(POCL_ICD, "build", "--json", "-d", "pocl", "rows.cl").json, "builds.0.kernels.0");
    assert_true(NUMBER_AT(kernel, "max_group_size") > 0);
    assert_string_equal(TEXT_AT(kernel, "accesses.0.pattern"), "strided");
    assert_int_equal(NUMBER_AT(kernel, "accesses.0.stride"), 2048);
    assert_null(json_object_get(kernel, "width"));
}

HOST_TEST(a_driver_with_no_compiler_is_not_asked_to_build)
{
    const char *path = write_text("patterns.cl", patterns);
    ASSERT_ONE_LINE_ERROR(CLARION_WITH(DRIVERS "/embedded.icd", "build", "-d", "board", path), 1,
                          "finds no error in the source");
    write_text("wrong.cl", "kernel void k(void) { oops; }\n");
    struct outcome outcome = CLARION_WITH(DRIVERS "/embedded.icd", "build", "-d", "board", "wrong.cl");
    ASSERT_EXIT(outcome, 1);
    ASSERT_CONTAINS(outcome.err, "wrong.cl:1:23: error: use of undeclared identifier 'oops'");
    ASSERT_CONTAINS(outcome.err, "built offline");
    assert_int_equal(json_array_size(at(CLARION("build", "--json", "wrong.cl").json, "builds.0.kernels")), 0);
}

HOST_TEST(any_name_of_a_folder_will_do)
{
    const char *const folders[] = {"two\nlines", "what?"
                                                 "?"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        write_text(formatted("%s/value.h", folders[i]), "#define VALUE 1\n");
        const char *path = write_text(formatted("%s/k.cl", folders[i]),
                                      "#include \"value.h\"\nkernel void k(global int *p) { *p = VALUE; }\n");
        assert_string_equal(TEXT_AT(CLARION("build", "--json", path).json, "builds.0.kernels.0.kernel"), "k");
    }
}

HOST_TEST(errors_name_the_users_file_and_line_on_any_driver)
{
    write_text("first.cl", "int twice(int x)\n{ return 2 * x; } // no newline");
    write_text("my kernels/second.cl", "kernel void k(global int *p)\n{\n    *p = twice(oops);\n}\n");
    const struct outcome outcomes[] = {
        CLARION("build", "-o", "failed.bin", "first.cl", "my kernels/second.cl"),
        CLARION_WITH(POCL_ICD, "build", "-o", "failed.bin", "-d", "pocl", "first.cl", "my kernels/second.cl"),
    };
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        ASSERT_EXIT(outcomes[i], 1);
        ASSERT_CONTAINS(outcomes[i].err, "my kernels/second.cl:3:16: error: use of undeclared identifier 'oops'");
    }
    assert_int_not_equal(access(scratch("failed.bin"), F_OK), 0);
}

TEST(the_binary_loads_and_runs)
{
    write_text("a folder/near.h", "#define NEAR 100\n");
    write_text("include/far.h", "#define FAR 20\n");
    write_text("a folder/sum.cl", "#include \"near.h\"\n#include <far.h>\n"
                                  "kernel void k(global int *p) { *p = NEAR + FAR + SUM + MORE; }\n");
    static const char *const ways[] = {"--target=sse2", "--device=clarion"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct outcome outcome = RUN("CLARION_GPU=0", COMMAND_PATH, "build", "-q", ways[i], "-Iinclude", "-D",
                                     "SUM=1 + 2", "--options", "-D MORE=4000", "-o", "sum.bin", "a folder/sum.cl");
        ASSERT_EXIT(outcome, 0);
        assert_string_equal(outcome.out, "");
        size_t size;
        const unsigned char *binary = (const unsigned char *)read_bytes(scratch("sum.bin"), &size);
        cl_int error, result[1] = {0};
        cl_program program = clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, &binary, NULL, &error);
        ASSERT_SUCCESS(error);
        ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
        cl_kernel kernel = clCreateKernel(program, "k", NULL);
        LAUNCH(cl, kernel, GLOBAL(1), IN_OUT(result));
        assert_int_equal(result[0], 4123);
        clReleaseKernel(kernel);
        clReleaseProgram(program);
        unlink(scratch("sum.bin"));
    }
}

HOST_TEST(macros_and_folders_arrive_as_they_were_typed)
{
    static const char *const folders[] = {"a\"b", "a\\b \\ c", "no\u00a0break", "new\nline", "what?\?"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        write_text(formatted("%s/sizes.h", folders[i]),
                   "_Static_assert(sizeof WORD == 3 && sizeof LINE == 6, \"\");\n");
        const char *path = write_text(formatted("%s/main.cl", folders[i]), "#include <sizes.h>\n");
        ASSERT_EXIT(CLARION("build", "-q", "-DWORD=\"ab\"", "-DLINE=\"a \\\"b\\n\"", path), 0);
    }
}

HOST_TEST(a_folders_name_hides_no_kernel)
{
    static const char *const paths[] = {"new\nline/patterns.cl", "what?\?/patterns.cl"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        json_t *kernel = at(CLARION("build", "--json", write_text(paths[i], patterns)).json, "builds.0.kernels.0");
        assert_string_equal(TEXT_AT(at_line(at(kernel, "accesses"), 4), "pattern"), "contiguous");
    }
    ASSERT_CONTAINS(CLARION("build", paths[1]).out, paths[1]);
}

HOST_TEST(legacy_atomics_are_fenced_on_arm)
{
    write_text("old.cl", "kernel void k(global int *p) { p[1] = 1; atomic_xchg(p, 1); }");
    ASSERT_CONTAINS(CLARION("build", "--target", "neon", "--emit", "asm", "old.cl").out, "dmb\tish");
    write_text("new.cl",
               "kernel void k(global atomic_int *p) { atomic_exchange_explicit(p, 1, memory_order_relaxed); }");
    assert_null(
        strstr(CLARION("build", "--target", "neon", "--emit", "asm", "--options=-cl-std=CL3.0", "new.cl").out, "dmb"));
}

HOST_TEST(code_is_emitted_for_a_target_that_need_not_be_present)
{
    write_text("two.cl", "kernel void grow(global float *p) { p[get_global_id(0)] *= 3; }\n"
                         "kernel void other(global float *p) { *p = 0; }\n");
    struct outcome wide = CLARION("build", "--target", "avx512", "--emit", "asm", "--kernel", "grow", "two.cl");
    ASSERT_CONTAINS(wide.out, "zmm");
    assert_null(strstr(wide.out, "other"));
    struct outcome arm = CLARION("build", "--target", "neon", "--emit", "asm", "--kernel", "grow", "two.cl");
    ASSERT_CONTAINS(arm.out, "fmul\tv");
    ASSERT_CONTAINS(arm.out, ".4s");
    ASSERT_EXIT(CLARION("build", "--target", "sse2", "--emit", "ir", "-o", "two.ll", "two.cl"), 0);
    ASSERT_CONTAINS(read_bytes(scratch("two.ll"), NULL), "fmul <");
}

HOST_TEST(files_as_editors_save_them_give_the_same_report)
{
    write_text("saved.cl", "/* plain */\nkernel void k(global int *p)\n{\n    p[get_global_id(0)] = 1;\n}\n");
    struct outcome clean = CLARION("build", "saved.cl");
    ASSERT_CONTAINS(clean.out, "saved.cl:4:");
    write_text(
        "saved.cl",
        "\xef\xbb\xbf/* caf\xe9 */\r\nkernel void k(global int *p)\r\n{\r\n    p[get_global_id(0)] = 1;\r\n}\x1a");
    assert_string_equal(CLARION("build", "saved.cl").out, clean.out);
    write_bytes("saved.cl", "\xff\xfek\0e\0", 6);
    ASSERT_ONE_LINE_ERROR(CLARION("build", "saved.cl"), 2, "UTF-16");
    write_bytes("saved.cl", "\177ELF\0\1", 6);
    ASSERT_ONE_LINE_ERROR(CLARION("build", "saved.cl"), 2, "binary file");
}

HOST_TEST(mistakes_get_one_line_and_lose_nothing)
{
    write_text("patterns.cl", patterns);
    ASSERT_ONE_LINE_ERROR(CLARION("build", "absent.cl"), 2, "cannot read absent.cl: No such file");
    ASSERT_ONE_LINE_ERROR(CLARION("build", "."), 2, "Is a directory");
    ASSERT_ONE_LINE_ERROR(CLARION("build", "--target", "avx", "patterns.cl"), 2, "sse2 sse4 avx2 avx512");
    ASSERT_ONE_LINE_ERROR(CLARION("build", "--emit", "exe", "patterns.cl"), 2, "--emit takes");
    ASSERT_ONE_LINE_ERROR(CLARION("build", "-q", "--kernel", "absent", "patterns.cl"), 2, "no kernel 'absent'");
    ASSERT_ONE_LINE_ERROR(CLARION("build", "-q", "-o", "no/folder", "patterns.cl"), 2, "cannot write no/folder");
    ASSERT_ONE_LINE_ERROR(CLARION("build", "-q", "-d0", "-o", "no/folder", "patterns.cl"), 2, "cannot write no/folder");
    ASSERT_ONE_LINE_ERROR(CLARION("build", "-o", "./patterns.cl", "patterns.cl"), 2, "would overwrite");
    assert_string_equal(read_bytes(scratch("patterns.cl"), NULL), patterns);
}
