/* The main function of a test program: a process for each setting that some test asks for, and in it a cmocka group
 * for each device. */
#include "support/harness.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/settings.h"

#define MAX_TESTS 256

struct test_run {
    const struct test *test;
    cl_device_id device;
    struct fixture fixture;
};

struct group {
    struct settings settings;
    struct test_run runs[MAX_TESTS];
    size_t count;
};

static struct test *first_test;
static struct test **list_end = &first_test;

void register_test(struct test *test)
{
    *list_end = test;
    list_end = &test->next;
}

static int set_up(void **state)
{
    struct test_run *run = *state;
    if (run->device)
        fixture_open(&run->fixture, run->device);
    return 0;
}

static int tear_down(void **state)
{
    struct test_run *run = *state;
    if (run->device)
        fixture_close(&run->fixture);
    return 0;
}

static void run_body(void **state)
{
    struct test_run *run = *state;
    if (!run->device && run->test->scope != TEST_SCOPE_HOST)
        skip();
    run->test->body(run->device ? &run->fixture : NULL);
}

static bool run_group(struct group *group, cl_device_id device, const char *title)
{
    struct CMUnitTest tests[MAX_TESTS];
    for (size_t i = 0; i < group->count; i++) {
        group->runs[i].device = device;
        tests[i] = (struct CMUnitTest){group->runs[i].test->name, run_body, set_up, tear_down, &group->runs[i]};
    }
    printf("%s, CPU level %s", title, cpu_level_name(group->settings.level));
    if (group->settings.width != DEFAULT_WIDTH)
        printf(", width %u", group->settings.width);
    printf("\n");
    return _cmocka_run_group_tests(title, tests, group->count, NULL, NULL) == 0;
}

static bool run_on_host(void *group)
{
    return run_group(group, NULL, "Host");
}

static bool run_on_each_device(void *argument)
{
    struct group *group = argument;
    if (!cpu_level_is_available(group->settings.level))
        return run_group(group, NULL, "Missing from this processor");

    cl_device_id devices[MAX_TEST_DEVICES];
    unsigned count = find_test_devices(devices);
    bool passed = count > 0;
    for (unsigned i = 0; i < count; i++) {
        char name[256] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        passed &= run_group(group, devices[i], name);
    }
    return passed;
}

static bool has_width(const struct test *test, unsigned width)
{
    for (unsigned i = 0; i < test->width_count; i++)
        if (test->widths[i] == width)
            return true;
    return false;
}

struct session {
    const char *pattern;
    size_t selected;
    bool failed;
};

static void run_scope(struct session *session, enum test_scope scope, struct settings settings)
{
    struct group group = {.settings = settings};
    for (const struct test *test = first_test; test; test = test->next) {
        if (test->scope != scope || !has_width(test, settings.width) || fnmatch(session->pattern, test->name, 0) != 0)
            continue;
        if (group.count == MAX_TESTS)
            FAIL("a program can have only %d tests", MAX_TESTS);
        group.runs[group.count++].test = test;
    }
    session->selected += group.count;
    if (group.count &&
        !run_with_settings(settings, scope == TEST_SCOPE_HOST ? run_on_host : run_on_each_device, &group))
        session->failed = true;
}

int main(int argc, char **argv)
{
    struct session session = {.pattern = argc > 1 ? argv[1] : "*"};
    setvbuf(stdout, NULL, _IOLBF, 0);
    run_scope(&session, TEST_SCOPE_HOST, (struct settings){DEFAULT_CPU_LEVEL, DEFAULT_WIDTH});
    for (unsigned width = DEFAULT_WIDTH; width <= MAX_PACKET_WIDTH; width++) {
        run_scope(&session, TEST_SCOPE_DEVICES, (struct settings){DEFAULT_CPU_LEVEL, width});
#define RUN_LEVEL(id, ...) run_scope(&session, TEST_SCOPE_CPU_LEVELS, (struct settings){CPU_LEVEL_##id, width});
        HOST_LEVELS(RUN_LEVEL)
    }
    if (!session.selected)
        fprintf(stderr, "no test matches %s\n", session.pattern);
    return session.failed || !session.selected ? EXIT_FAILURE : EXIT_SUCCESS;
}
