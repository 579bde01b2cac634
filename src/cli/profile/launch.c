#include "cli/profile/launch.h"

#include "cli/opencl/api.h"
#include "cli/support/files.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"
#include "os/clock.h"
#include "trace/writer.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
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

struct preparation {
    const struct launch *launch;
    const char *library, *path;
};

static void prepare_program(const void *data)
{
    const struct preparation *preparation = data;
    setenv(RECORDING_VARIABLE, preparation->path, 1);
    hook(preparation->library, preparation->launch->preload);
    if (preparation->launch->divert_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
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
    int error = start_program(launch->program, prepare_program, &(struct preparation){launch, library, path}, &child);
    if (error) {
        unlink(path);
        fail_to_execute(launch->program[0], error);
    }
    int status = wait_for_program(child);
    struct exit_record ending = {clock_nanoseconds(), WIFEXITED(status) ? (uint64_t)WEXITSTATUS(status) : 0,
                                 WIFSIGNALED(status) ? (uint64_t)WTERMSIG(status) : 0};
    writer_append(&writer, 0, RECORD(RECORD_EXIT, ending, NULL));
    writer_close(&writer);
    if (rename(path, launch->path) != 0)
        fail(STATUS_USAGE, "cannot rename %s to %s: %s", path, launch->path, strerror(errno));
    free(line);
    free(path);
    free(library);
    return shell_status(status);
}
