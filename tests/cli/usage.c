/* What every subcommand shares, and explain. */
#include "cli/support/command.h"

#include "cli/commands.h"

#define COMMAND_NAME(name) #name,

HOST_TEST(every_command_is_listed_and_has_examples)
{
    static const char *const names[] = {COMMANDS(COMMAND_NAME)};
    struct outcome overview = CLARION("--help");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct outcome help = CLARION(names[i], "--help");
        ASSERT_EXIT(help, 0);
        ASSERT_CONTAINS(overview.out, formatted("\n  %s ", names[i]));
        ASSERT_CONTAINS(help.out, formatted("Examples:\n  clarion %s", names[i]));
        assert_string_equal(CLARION("help", names[i]).out, help.out);
    }
    assert_string_equal(CLARION("help", "--help").out, overview.out);
    assert_string_equal(CLARION("--version").out, "clarion " CLARION_VERSION "\n");
}

HOST_TEST(a_mistake_gets_one_line)
{
    ASSERT_ONE_LINE_ERROR(CLARION("docter"), 2, "did you mean 'doctor'?");
    ASSERT_ONE_LINE_ERROR(CLARION("info", "--jsno"), 2, "did you mean --json?");
    ASSERT_ONE_LINE_ERROR(CLARION("info", "-z"), 2, "no option -z");
    ASSERT_ONE_LINE_ERROR(CLARION("info", "--device"), 2, "--device needs a value");
    ASSERT_ONE_LINE_ERROR(CLARION("info", "--device="), 2, "--device needs an index");
    ASSERT_ONE_LINE_ERROR(CLARION("info", "--json=yes"), 2, "takes no value");
    ASSERT_ONE_LINE_ERROR(CLARION("info", "--timeout", "soon"), 2, "positive number");
    ASSERT_ONE_LINE_ERROR(CLARION("info", "gpu"), 2, "takes only options");
    ASSERT_ONE_LINE_ERROR(CLARION("verify", "nonsense"), 2, "no probe");
    ASSERT_ONE_LINE_ERROR(RUN("sh", "-c", "\"$0\" explain > /dev/full", COMMAND_PATH), 2, "cannot write the output");
}

HOST_TEST(colour_appears_only_on_a_terminal)
{
    const char *line = "'" COMMAND_PATH "' explain -5";
    assert_null(strchr(CLARION("explain", "-5").out, '\033'));
    ASSERT_CONTAINS(RUN("TERM=xterm", "NO_COLOR=", "script", "-qc", line, "/dev/null").out,
                    "\033[1mCL_OUT_OF_RESOURCES");
    ASSERT_CONTAINS(formatted("^%s", RUN("TERM=xterm", "NO_COLOR=1", "script", "-qc", line, "/dev/null").out),
                    "^CL_OUT");
}

HOST_TEST(explain_takes_an_error_as_people_have_it)
{
    static const char *const spellings[] = {
        "-11", "11", "0xfffffff5", "4294967285", "\u221211", "CL_BUILD_PROGRAM_FAILURE", "build program failure"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        json_t *report = CLARION("explain", "--json", spellings[i]).json;
        assert_string_equal(TEXT_AT(report, "format"), "clarion-explain");
        assert_int_equal(NUMBER_AT(report, "version"), 1);
        assert_int_equal(json_array_size(at(report, "errors")), 1);
        assert_int_equal(NUMBER_AT(report, "errors.0.code"), CL_BUILD_PROGRAM_FAILURE);
        ASSERT_CONTAINS(TEXT_AT(report, "errors.0.causes.0"), "CL_PROGRAM_BUILD_LOG");
    }
    assert_int_equal(json_array_size(at(CLARION("explain", "--json", "invalid_kernel").json, "errors")), 1);
    ASSERT_CONTAINS(CLARION("explain", "-10").out, "A failed build is -11");
    ASSERT_ONE_LINE_ERROR(CLARION("explain", "-25"), 2, "'-25'");
}

HOST_TEST(explain_knows_the_messages_of_compilers_and_linkers)
{
    static const char *const messages[][2] = {
        {"lnk2019", "unresolved-symbol"},
        {"main.obj : error LNK2019: unresolved external symbol _clFinish@4 referenced in function _main",
         "unresolved-symbol"},
        {"main.c:(.text+0x1f): undefined reference to `clGetPlatformIDs'", "unresolved-symbol"},
        {"LINK : fatal error LNK1104: cannot open file 'OpenCL.lib'", "library-not-found"},
        {"x86_64-w64-mingw32-ld: cannot find -lOpenCL: No such file or directory", "library-not-found"},
        {"fatal error C1083: Cannot open include file: 'CL/cl.h': No such file or directory", "header-not-found"},
        {"OpenCL.lib : warning LNK4272: library machine type 'x64' conflicts with target machine type 'x86'",
         "wrong-architecture"},
        {"0xC000007B", "wrong-architecture"},
        {"error C4996: 'clCreateCommandQueue': was declared deprecated", "deprecated-function"},
        {"The code execution cannot proceed because OpenCL.dll was not found.", "loader-not-found"},
        {"The procedure entry point clSVMAlloc could not be located", "entry-point-not-found"},
    };
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        json_t *found = at(CLARION("explain", "--json", messages[i][0]).json, "setup_errors");
        assert_int_equal(json_array_size(found), 1);
        assert_string_equal(TEXT_AT(found, "0.name"), messages[i][1]);
    }
    ASSERT_CONTAINS(CLARION("explain", "undefined", "reference", "to", "clFinish").out, "Put it last");
    ASSERT_ONE_LINE_ERROR(CLARION("explain", "undefined reference to `close'"), 2, "no OpenCL error");

    write_text("log", "a.c(3): error C1083: 'png.h'\r\na.obj : error LNK2001: unresolved external symbol clFlush\r\n");
    json_t *report = RUN("sh", "-c", "iconv -t UTF-16 log | \"$0\" explain --json -", COMMAND_PATH).json;
    assert_int_equal(json_array_size(at(report, "setup_errors")), 1);
    assert_string_equal(TEXT_AT(report, "setup_errors.0.name"), "unresolved-symbol");
}

HOST_TEST(explain_agrees_with_the_headers)
{
    json_t *errors = at(CLARION("explain", "--json").json, "errors");
    const char *macros =
        RUN("cc", "-dM", "-E", "-DCL_TARGET_OPENCL_VERSION=300", "-include", "CL/opencl.h", "-xc", "/dev/null").out;
    size_t core = 0;
    for (size_t i = 0; i < json_array_size(errors); i++) {
        json_t *error = json_array_get(errors, i);
        const char *start = formatted("#define %s ", TEXT_AT(error, "name"));
        bool is_core = NUMBER_AT(error, "code") > -1000;
        if (is_core || strstr(macros, start))
            ASSERT_CONTAINS(macros, formatted("%s%lld\n", start, NUMBER_AT(error, "code")));
        core += is_core;
    }
    /* 0 to -19, and -30 to -72. */
    assert_int_equal(core, 20 + 43);
}
