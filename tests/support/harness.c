/* The main function of a test program: a process for each setting that some test asks for, and in it a cmocka group
 * for each device. */
#include "support/harness.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/kept_programs.h"
#include "support/process.h"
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
    bool needs_device;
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

/* CLARION_TEST_SKIP names a file with a test's name on each line. */
static bool is_listed_to_skip(const char *name)
{
    const char *path = getenv("CLARION_TEST_SKIP");
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    bool is_listed = false;
    for (char line[256]; !is_listed && fgets(line, sizeof line, file);)
        is_listed = strcspn(line, "\n") == strlen(name) && !strncmp(line, name, strlen(name));
    fclose(file);
    return is_listed;
}

static void run_body(void **state)
{
    struct test_run *run = *state;
    if ((!run->device && run->test->scope != TEST_SCOPE_HOST) || is_listed_to_skip(run->test->name))
        skip();
    run->test->body(run->device ? &run->fixture : NULL);
    if (run->test->device_types & CL_DEVICE_TYPE_GPU)
        for_each_owned_kernel(&run->fixture, keep_program_of);
}

static bool run_group(struct group *group, cl_device_id device, const char *title)
{
    struct CMUnitTest tests[MAX_TESTS];
    for (size_t i = 0; i < group->count; i++) {
        group->runs[i].device = device;
        tests[i] = (struct CMUnitTest){group->runs[i].test->name, run_body, set_up, tear_down, &group->runs[i]};
    }
    printf("%s", title);
    if (group->settings.level != DEFAULT_CPU_LEVEL)
        printf(", CPU level %s", cpu_level_name(group->settings.level));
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
    unsigned count = find_test_devices(group->settings.device_type, devices);
    if (count == 0 && !group->needs_device)
        return run_group(group, NULL, "No GPU");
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

static bool belongs(const struct test *test, enum test_scope scope, struct settings settings)
{
    if (scope != TEST_SCOPE_HOST && !(test->device_types & settings.device_type))
        return false;
    return (test->scope == scope || settings.device_type == CL_DEVICE_TYPE_GPU) && has_width(test, settings.width);
}

struct session {
    const char *pattern;
    cl_device_type device_types;
    size_t selected;
    bool failed;
};

static void run_scope(struct session *session, enum test_scope scope, struct settings settings)
{
    struct group group = {.settings = settings};
    group.needs_device = settings.device_type == CL_DEVICE_TYPE_CPU || settings.device_type == session->device_types;
    for (const struct test *test = first_test; test; test = test->next) {
        if (!belongs(test, scope, settings) || fnmatch(session->pattern, test->name, FNM_EXTMATCH) != 0)
            continue;
        if (group.count == MAX_TESTS)
            FAIL("a program can have only %d tests", MAX_TESTS);
        group.runs[group.count++].test = test;
    }
    session->selected += group.count;
    if (group.count && (session->device_types & settings.device_type) &&
        !run_with_settings(settings, scope == TEST_SCOPE_HOST ? run_on_host : run_on_each_device, &group))
        session->failed = true;
}

int main(int argc, char **argv)
{
    const char *device = getenv("CLARION_TEST_DEVICE");
    struct session session = {.pattern = argc > 1 ? argv[1] : "*",
                              .device_types = device ? device_type_named(device) : CL_DEVICE_TYPE_ALL};
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    run_body_if_child();
    run_scope(&session, TEST_SCOPE_HOST, CPU_SETTINGS(DEFAULT_CPU_LEVEL, DEFAULT_WIDTH));
    for (unsigned width = DEFAULT_WIDTH; width <= MAX_PACKET_WIDTH; width++) {
        run_scope(&session, TEST_SCOPE_DEVICES, GPU_SETTINGS(width));
        run_scope(&session, TEST_SCOPE_DEVICES, CPU_SETTINGS(DEFAULT_CPU_LEVEL, width));
#define RUN_LEVEL(id, ...) run_scope(&session, TEST_SCOPE_CPU_LEVELS, CPU_SETTINGS(CPU_LEVEL_##id, width));
        HOST_LEVELS(RUN_LEVEL)
    }
    if (!session.selected)
        fprintf(stderr, "no test matches %s\n", session.pattern);
    return session.failed || !session.selected ? EXIT_FAILURE : EXIT_SUCCESS;
}
