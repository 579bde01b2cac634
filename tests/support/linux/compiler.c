#include "support/compiler.h"

#include "support/checks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define MARK_NAME "CLARION_TEST_MARK"

enum { PAUSE_MICROSECONDS = 10000, MOST_PAUSES = 12000 };

static atomic_long socket_pairs;
static char mark[64];

/* The service and each job have a pair. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's names are reserved.
__attribute__((visibility("default"))) int socketpair(int domain, int type, int protocol, int ends[2])
{
    socket_pairs++;
    return ((__typeof__(socketpair) *)dlsym(RTLD_NEXT, "socketpair"))(domain, type, protocol, ends);
}

long compiler_activity(void)
{
    return socket_pairs;
}

/* The compiler inherits Clarion's variables. */
void mark_own_compilers(void)
{
    static int marks;
    snprintf(mark, sizeof mark, "<%d %d %lld>", getpid(), marks++, (long long)time(NULL));
    setenv(MARK_NAME, mark, 1);
}

size_t read_about_process(pid_t process, const char *name, char *text, size_t capacity)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = file < 0 ? 0 : read(file, text, capacity - 1);
    if (file >= 0)
        close(file);
    size_t length = count < 0 ? 0 : (size_t)count;
    text[length] = '\0';
    return length;
}

static bool is_marked(pid_t process)
{
    char environment[4096];
    size_t length = read_about_process(process, "environ", environment, sizeof environment);
    return memmem(environment, length, mark, strlen(mark));
}

/* The service leads the session. After the name, /proc's line has the state, the parent, the group and the session. */
static enum compiler_role role_of(pid_t process)
{
    char line[256];
    read_about_process(process, "stat", line, sizeof line);
    char *field = strrchr(line, ')');
    if (!field)
        return COMPILER_ROLE_COUNT;
    long parent = strtol(field + strlen(") S"), &field, 10), leader = strtol(field, NULL, 10);
    if (process == leader)
        return COMPILER_SERVICE;
    return parent == leader ? COMPILER_SUPERVISOR : COMPILER_WORKER;
}

size_t count_compilers(enum compiler_role role, pid_t *found)
{
    glob_t folders = {0};
    glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &folders);
    size_t count = 0;
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        pid_t process = (pid_t)strtol(folders.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (!is_marked(process) || role_of(process) != role)
            continue;
        count++;
        if (found)
            *found = process;
    }
    globfree(&folders);
    return count;
}

pid_t await_compiler(enum compiler_role role)
{
    pid_t process = 0;
    for (int pauses = 0; !count_compilers(role, &process); usleep(PAUSE_MICROSECONDS))
        if (++pauses == MOST_PAUSES)
            FAIL("no compiler came");
    return process;
}

void await_no_compiler(void)
{
    for (enum compiler_role role = 0; role < COMPILER_ROLE_COUNT; role++)
        for (int pauses = 0; count_compilers(role, NULL); usleep(PAUSE_MICROSECONDS))
            if (++pauses == MOST_PAUSES)
                FAIL("the compiler did not end");
}
