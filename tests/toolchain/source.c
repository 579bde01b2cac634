/* Source as people have it. */
#include "support/sandbox.h"

#define MARK "\xef\xbb\xbf"

TEST(untidy_files_build_like_clean_ones)
{
    enter_sandbox(cl, "untidy");
    write_file("marked.h", MARK "#define FROM_FILE 1\r\n");
    const char *strings[] = {
        MARK "#include \"marked.h\"\r\n#define SUM(a, b) \\\r\n ((a) + (b))\r\n",
        MARK "/* caf\xe9 */ // GBK, whose last byte is a backslash: \xd6\xd0\xd5\\\r\n#define AFTER_COMMENT 20\r\n",
        "// a real continuation, \xc3\xa9\\\nnot code\nconstant int\xc2\xa0spaced = 300;",
        MARK "kernel void k(global int *p) { *p = SUM(FROM_FILE, AFTER_COMMENT) + spaced; } // no newlineNOT SOURCE\n!",
    };
    size_t lengths[] = {strlen(strings[0]) + 1, 0, 0, strlen(strings[3]) - strlen("NOT SOURCE\n!")};
    cl_program program = own_program(cl, clCreateProgramWithSource(cl->context, 4, strings, lengths, NULL));
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "-Werror", NULL, NULL));
    assert_int_equal(answer_of(cl, program), 321);

    size_t size;
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size));
    assert_int_equal(size, strlen(strings[0]) + strlen(strings[1]) + strlen(strings[2]) + lengths[3] + 1);
}

TEST(each_string_ends_at_its_first_nul)
{
    static const char first[] = "#define ANSWER 7\n\0\xcd\xcd}", second[] = ANSWER_KERNEL "\0stale";
    const char *strings[] = {first, second};
    size_t lengths[] = {sizeof first, sizeof second - 1};
    cl_program program = own_program(cl, clCreateProgramWithSource(cl->context, 2, strings, lengths, NULL));
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "-Werror", NULL, NULL));
    assert_int_equal(answer_of(cl, program), 7);
}

TEST(errors_have_lines_and_columns)
{
    const char *log =
        log_of(cl, MARK "kernel void k(void)\r\n{\r\n    missing = 1;\r\n}", "", CL_BUILD_PROGRAM_FAILURE);
    ASSERT_CONTAINS(log, "<source>:3:5: error: use of undeclared identifier 'missing'");
    assert_null(strstr(log, "bitcode")); /* The linker, which was waiting, has nothing to add. */
}

TEST(pasted_characters_are_named)
{
    ASSERT_CONTAINS(log_of(cl, "constant char c = \xe2\x80\x98x\xe2\x80\x99;", "", CL_BUILD_PROGRAM_FAILURE),
                    "curly quote");
    ASSERT_CONTAINS(log_of(cl, "constant int\xa0x = 1;", "", CL_BUILD_PROGRAM_FAILURE), "no-break space");
}
