/* Puts a test program in checked mode, and reads its reports. */
#ifndef CLARION_TESTS_CHECKED_H
#define CLARION_TESTS_CHECKED_H

#include "support/harness.h"
#include "support/settings.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_REPORT_BYTES = 4096 };

static char report_log[PATH_MAX];

__attribute__((constructor)) static void check_kernels(void)
{
    snprintf(report_log, sizeof report_log, "%s/tests/check/%d.log", build_folder(), getpid());
    remove(report_log);
    setenv("CLARION_CHECK_LOG", report_log, 1);
    setenv("CLARION_CHECK", "1", 1);
}

static const char *take_report(struct fixture *cl, cl_int status)
{
    char *report = allocate(cl, MAX_REPORT_BYTES);
    FILE *log = fopen(report_log, "rb");
    if (log) {
        assert_true(fread(report, 1, MAX_REPORT_BYTES - 1, log) > 0);
        fclose(log);
        assert_int_equal(remove(report_log), 0);
    }
    ASSERT_STATUS(*report ? CL_OUT_OF_RESOURCES : CL_COMPLETE, status);
    return report;
}

/* As LAUNCH, but returns the report, or "" if the launch succeeds. */
#define REPORT_OF(cl, kernel, range, ...)                                                                              \
    take_report((cl), launch_for_status((cl), (kernel), (range), (struct test_argument[]){__VA_ARGS__},                \
                                        COUNT_OF(((struct test_argument[]){__VA_ARGS__}))))

/* Cases share a kernel, whose last argument chooses among them. */
struct checked_case {
    const char *code;
    const char *fault, *detail; /* parts of the report; null for correct code */
};

static inline const char *source_of_cases(struct fixture *cl, const char *head, const struct checked_case *cases,
                                          size_t count)
{
    const char *source = format_text(cl, "%s\nswitch (which) {\n", head);
    for (size_t i = 0; i < count; i++)
        source = format_text(cl, "%scase %zu: { %s } break;\n", source, i, cases[i].code);
    return format_text(cl, "%s}}", source);
}

static inline void judge_case(const struct checked_case *tested, const char *report)
{
    if (tested->fault ? !strstr(report, tested->fault) || !strstr(report, tested->detail) : *report)
        FAIL("%s\nshould give %s, %s\nbut gave: %s", tested->code, tested->fault ? tested->fault : "nothing",
             tested->fault ? tested->detail : "as it is correct", report);
}

#endif
