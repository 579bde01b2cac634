#include "cli/profile/launch.h"

#include "cli/opencl/api.h"
#include "cli/support/files.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"
#include "trace/writer.h"
#include "util/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRACE_LIBRARY "lib/libclarion-trace.so"

/* A loader has no way to say so, short of loading every driver. One that reads the variable holds its name. */
bool loader_supports_layers(void)
{
    void *loader = open_system_library();
    struct link_map *map;
    if (!loader || dlinfo(loader, RTLD_DI_LINKMAP, &map) != 0)
        return true; /* The program has its own, or none. */
    size_t size;
    char *bytes = read_whole_file(map->l_name, &size);
    bool supports = bytes && memmem(bytes, size, "OPENCL_LAYERS", strlen("OPENCL_LAYERS"));
    free(bytes);
    dlclose(loader);
    return supports;
}

static void add_to_variable(const char *name, const char *value)
{
    const char *old = getenv(name);
    char *joined = old && *old ? string_format("%s:%s", old, value) : string_format("%s", value);
    setenv(name, joined, 1);
    free(joined);
}

static void hook(const char *library, bool preload)
{
    if (!preload) {
        add_to_variable("OPENCL_LAYERS", library); /* The last is the nearest to the program. */
        return;
    }
    if (strchr(library, ' ')) { /* LD_PRELOAD splits at spaces, and the search path does not. */
        char *folder = own_path("lib");
        add_to_variable("LD_LIBRARY_PATH", folder);
        free(folder);
        library = strrchr(library, '/') + 1;
    }
    add_to_variable("LD_PRELOAD", library);
    /* A program built with AddressSanitizer would refuse to start behind another library. */
    add_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static char *command_line(char **program)
{
    char *line = NULL;
    for (char **argument = program; *argument; argument++) {
        char *word = string_shell_word(*argument);
        string_append(&line, "%s%s", line ? " " : "", word);
        free(word);
    }
    return line;
}

/* Returns the absolute path of a new recording beside the final one. */
static char *create_recording(const struct launch *launch)
{
    struct recording_header header = {.version = RECORDING_VERSION, .limit = launch->limit};
    memcpy(header.magic, RECORDING_MAGIC, MAGIC_SIZE);
    char *name = string_format("%s.%d", launch->path, getpid());
    char *path = write_whole_file(name, &header, sizeof header) ? realpath(name, NULL) : NULL;
    if (!path)
        fail(STATUS_USAGE, "cannot write %s: %s", launch->path, strerror(errno));
    free(name);
    return path;
}

static volatile sig_atomic_t running;

static void pass_on(int signal)
{
    if (running > 0)
        kill(running, signal);
}

/* The terminal sends the first two to the program as well. Either way it ends first, and is reported on. */
static int wait_for(pid_t child)
{
    static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    struct sigaction previous[ARRAY_LENGTH(signals)];
    running = child;
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = i < 2 ? SIG_IGN : pass_on}, &previous[i]);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    running = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
        sigaction(signals[i], &previous[i], NULL);
    return status;
}

static _Noreturn void become_program(const struct launch *launch, const char *library, const char *path, int report)
{
    setenv(RECORDING_VARIABLE, path, 1);
    hook(library, launch->preload);
    if (launch->divert_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    execvp(launch->program[0], launch->program);
    int error = errno;
    (void)!write(report, &error, sizeof error);
    _exit(STATUS_CANNOT_EXECUTE);
}

/* Returns 0 or an errno, which comes through a pipe that starting the program closes. */
static int start_program(const struct launch *launch, const char *library, const char *path, pid_t *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    signal(SIGCHLD, SIG_DFL);
    *child = fork();
    int error = *child < 0 ? errno : 0;
    if (!*child)
        become_program(launch, library, path, ends[1]);
    close(ends[1]);
    (void)!read(ends[0], &error, sizeof error);
    close(ends[0]);
    return error;
}

int launch_recorded(const struct launch *launch)
{
    char *library = own_path(TRACE_LIBRARY);
    if (access(library, R_OK) != 0)
        fail(STATUS_USAGE, "the recording layer is missing: there is no %s", library);
    if (strchr(library, ':'))
        fail(STATUS_USAGE, "loaders cannot take a path with a colon, such as %s", library);
    char *path = create_recording(launch), *line = command_line(launch->program);
    struct writer writer = {.path = path};
    struct run_record run = {clock_nanoseconds()};
    writer_append(&writer, 0, RECORD(RECORD_RUN, run, line));
    if (writer.stopped) {
        unlink(path);
        fail(STATUS_USAGE, "there is no room for %s", launch->path);
    }

    pid_t child = 0;
    int error = start_program(launch, library, path, &child);
    if (error) {
        unlink(path);
        fail_to_execute(launch->program[0], error);
    }
    int status = wait_for(child);
    struct exit_record ending = {clock_nanoseconds(), WIFEXITED(status) ? (uint64_t)WEXITSTATUS(status) : 0,
                                 WIFSIGNALED(status) ? (uint64_t)WTERMSIG(status) : 0};
    writer_append(&writer, 0, RECORD(RECORD_EXIT, ending, NULL));
    writer_close(&writer);
    if (rename(path, launch->path) != 0)
        fail(STATUS_USAGE, "cannot rename %s to %s: %s", path, launch->path, strerror(errno));
    free(line);
    free(path);
    free(library);
    return (int)(ending.signal ? 128 + ending.signal : ending.code);
}
