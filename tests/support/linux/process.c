#include "support/process.h"

#include "support/settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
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

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void remove_folder(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool try_to_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    return file && (fputs(text, file) >= 0) + (fclose(file) == 0) == 2;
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

void need_compiler(void)
{
}

void run_body_if_child(void)
{
}

bool run_in_child(bool (*function)(void *), void *argument)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        exit(function(argument) ? EXIT_SUCCESS : EXIT_FAILURE);

    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("cannot run a child process");
        return false;
    }
    if (WIFSIGNALED(status))
        fprintf(stderr, "the test process ended with: %s\n", strsignal(WTERMSIG(status)));
    return status == 0;
}

void *driver_symbol(const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/libclarion.so", build_folder());
    void *driver = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (!driver)
        FAIL("the driver is not loaded");
    void *symbol = dlsym(driver, name);
    dlclose(driver);
    return symbol;
}

/* The driver reads its variables once. So the cache is named through this descriptor, which can lead elsewhere. */
static int cache_parent;

void make_cache_movable(void)
{
    char path[64];
    cache_parent = open(build_folder(), O_PATH | O_CLOEXEC);
    snprintf(path, sizeof path, "/proc/self/fd/%d/cache", cache_parent);
    setenv("CLARION_CACHE_DIR", path, 1);
}

void keep_cache_in(const char *folder)
{
    int opened = open(folder, O_PATH | O_CLOEXEC);
    assert_int_equal(dup3(opened, cache_parent, O_CLOEXEC), cache_parent);
    close(opened);
}

const char *build_folder(void)
{
    static char path[PATH_MAX];
    if (!path[0] && realpath("/proc/self/exe", path))
        for (char *slash; (slash = strrchr(path, '/'));) {
            *slash = '\0';
            if (strcmp(slash + 1, "tests") == 0)
                break;
        }
    return path;
}
