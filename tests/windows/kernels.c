/* Compiled kernels, where Windows differs. */
#include "support/sandbox.h"
#include "support/windows/child.h"

#include <windows.h>

CPU_TEST(headers_and_the_cache_may_lie_in_folders_with_any_name)
{
    enter_sandbox(cl, "\xe6\x97\xa5\xe6\x9c\xac \xc3\xa9");
    assert_int_equal(mkdir("my \xd1\x8f", 0700), 0);
    write_file("my \xd1\x8f/\xc3\xbc.h", "#define ANSWER 5\r\n");
    const char *source = "#include \"\xc3\xbc.h\"\n" ANSWER_KERNEL;
    char *options = format_text(cl, "-I \"%s\\my \xd1\x8f\"", _getcwd(NULL, 0));
    assert_int_equal(answer(cl, source, options), 5);
    long before = compiler_activity();
    assert_int_equal(answer(cl, source, options), 5);
    assert_int_equal(compiler_activity(), before);
    write_file("my \xd1\x8f/\xc3\xbc.h", "#define ANSWER 6\r\n");
    assert_int_equal(answer(cl, source, options), 6);
}

/* As Windows's programs get a folder's path: with a backslash at its end. */
CPU_TEST(a_quoted_folder_may_end_with_a_backslash)
{
    enter_sandbox(cl, "backslash");
    assert_int_equal(mkdir("a b", 0700), 0);
    write_file("a b/one.h", "#define ONE 1\n");
    const char *source = "#include <one.h>\n" ANSWER_KERNEL;
    assert_int_equal(answer(cl, source, "-DANSWER=ONE -I \".\\a b\\\""), 1);
    assert_int_equal(answer(cl, source, "-I \".\\a b\\\" -DANSWER=ONE+1"), 2);
}

CPU_TEST(a_kernel_may_skip_pages_of_its_stack)
{
    const char *source = "kernel void k(global int *p) { volatile int a[1 << 20];"
                         "    a[*p] = 7; a[(1 << 20) - 1] = 2; *p = a[0] + a[(1 << 20) - 1]; }";
    assert_int_equal(answer(cl, source, ""), 9);
}

static LONG report(__attribute__((unused)) EXCEPTION_POINTERS *exception)
{
    ExitProcess(42);
}

static bool crash(void)
{
    SetUnhandledExceptionFilter(report);
    return answer(open_cpu(), "kernel void k(global int *p) { *(volatile global int *)(ulong)(*p + 8) = 1; }", "");
}

HOST_TEST(a_kernel_that_crashes_reaches_the_applications_reporter)
{
    assert_int_equal(run_new_process(NULL, NULL, crash).code, 42);
}
