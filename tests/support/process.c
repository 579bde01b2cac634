#include "support/process.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t fork_test(void)
{
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        setenv("CMOCKA_TEST_ABORT", "1", 1);
    return child;
}

pid_t start_process(bool (*body)(void))
{
    pid_t child = fork_test();
    if (child == 0)
        _exit(body() ? EXIT_SUCCESS : EXIT_FAILURE);
    return child;
}

bool process_succeeds(pid_t process)
{
    int status = -1;
    return waitpid(process, &status, 0) == process && status == 0;
}

const char *in_new_process(const char *variable, const char *value, bool (*body)(void))
{
    static char errors[4096];
    int channel[2], status = -1;
    assert_int_equal(pipe(channel), 0);
    pid_t child = fork_test();
    if (child == 0) {
        dup2(channel[1], STDERR_FILENO);
        unsetenv("CLARION_THREADS");
        unsetenv("CLARION_LOG");
        if (variable)
            setenv(variable, value, 1);
        exit(body() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(channel[1]);
    size_t length = 0;
    for (ssize_t got; (got = read(channel[0], errors + length, sizeof errors - 1 - length)) > 0;)
        length += (size_t)got;
    errors[length] = '\0';
    close(channel[0]);
    if (waitpid(child, &status, 0) < 0 || status != 0)
        FAIL("the process ended with status 0x%x: %s", status, errors);
    return errors;
}

cl_device_id find_cpu(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    ASSERT_SUCCESS(clGetPlatformIDs(1, &platform, NULL));
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    return device;
}

struct fixture *open_cpu(void)
{
    static struct fixture cl;
    fixture_open(&cl, find_cpu());
    return &cl;
}

static bool try_to_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    return file && (fputs(text, file) >= 0) + (fclose(file) == 0) == 2;
}

void write_file(const char *path, const char *text)
{
    if (!try_to_write(path, text))
        FAIL("cannot write %s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void remove_folder(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* The user and the group keep their numbers. */
static bool try_to_mount(const char *folder, unsigned long flags, const char *options)
{
    char user[32], group[32];
    snprintf(user, sizeof user, "%u %u 1", geteuid(), geteuid());
    snprintf(group, sizeof group, "%u %u 1", getegid(), getegid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && try_to_write("/proc/self/setgroups", "deny") &&
           try_to_write("/proc/self/uid_map", user) && try_to_write("/proc/self/gid_map", group) &&
           mount("test", folder, "tmpfs", flags, options) == 0;
}

void mount_privately(const char *folder, unsigned long flags, const char *options)
{
    if (!try_to_mount(folder, flags, options))
        FAIL("cannot mount over %s: %s", folder, strerror(errno));
}

static bool can_mount(void)
{
    return try_to_mount("/tmp", 0, "");
}

void skip_without_private_mounts(void)
{
    if (!process_succeeds(start_process(can_mount)))
        skip();
}

size_t count_paths(const char *pattern)
{
    glob_t paths = {0};
    glob(pattern, GLOB_NOSORT, NULL, &paths);
    size_t count = paths.gl_pathc;
    globfree(&paths);
    return count;
}

size_t count_mappings(const char *part)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        FAIL("/proc is not mounted");
    size_t count = 0;
    for (char line[BUFSIZ]; fgets(line, sizeof line, maps);)
        count += strstr(line, part) != NULL;
    fclose(maps);
    return count;
}
