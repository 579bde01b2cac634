/* For tests of compiling: a folder with a cache of its own, and programs that give one number. */
#ifndef CLARION_TESTS_SANDBOX_H
#define CLARION_TESTS_SANDBOX_H

#include "support/compiler.h"
#include "support/harness.h"
#include "support/process.h"
#include "support/settings.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define ANSWER_KERNEL "kernel void k(global int *p) { *p = ANSWER; }\n"

__attribute__((constructor)) static void prepare_sandboxes(void)
{
    make_cache_movable();
    unsetenv("CLARION_CACHE");
    unsetenv("CLARION_CACHE_MEGABYTES");
    unsetenv("CLARION_COMPILE_SECONDS");
    unsetenv("CLARION_COMPILE_MEGABYTES");
    unsetenv("CLARION_SOURCE_MEGABYTES");
}

/* Moves to an empty folder, and keeps the cache there. */
static inline void enter_sandbox(struct fixture *cl, const char *name)
{
    const char *program = strrchr(__BASE_FILE__, '/') + 1; /* Others run at the same time. */
    const char *folder = format_text(cl, "%s/tests/toolchain/sandbox-%s-%s", build_folder(), program, name);
    assert_int_equal(chdir(build_folder()), 0);
    remove_folder(folder);
    assert_int_equal(mkdir(folder, 0700), 0);
    assert_int_equal(chdir(folder), 0);
    keep_cache_in(".");
}

/* For a process of its own. */
static inline struct fixture *open_sandbox(const char *name)
{
    struct fixture *cl = open_cpu();
    enter_sandbox(cl, name);
    return cl;
}

/* Runs the program's kernel k, which stores one int. */
static inline cl_int answer_of(struct fixture *cl, cl_program program)
{
    cl_int answer = 0;
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(answer));
    return answer;
}

static inline cl_int answer(struct fixture *cl, const char *source, const char *options)
{
    return answer_of(cl, build_program(cl, source, options));
}

static inline const char *log_of(struct fixture *cl, const char *source, const char *options, cl_int expected)
{
    cl_program program = create_program(cl, source);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != expected)
        FAIL("options '%s' gave %d, not %d:\n%s", options, status, expected, build_log(cl, program));
    return build_log(cl, program);
}

#endif
