#include "cli/profile/launch.h"

#include "cli/support/files.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"
#include "os/clock.h"
#include "trace/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRACE_LIBRARY "lib/libclarion-trace.so"

static void add_to_variable(const char *name, const char *value)
{
    const char *old = getenv(name);
    char *joined = old && *old ? string_format("%s:%s", old, value) : string_format("%s", value);
    setenv(name, joined, 1);
    free(joined);
}

static void preload(const char *library)
{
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

/* A process makes the file grow at its first call, or else notes why it could not. */
static bool has_other_records(const char *path, uint64_t own_size)
{
    struct recording_header header = {0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return true;
    bool has_others = fread(&header, sizeof header, 1, file) != 1 || header.lost || fseeko(file, 0, SEEK_END) != 0 ||
                      (uint64_t)ftello(file) > own_size;
    fclose(file);
    return has_others;
}

struct preparation {
    const struct launch *launch;
    const char *library, *path;
};

static void prepare_program(const void *data)
{
    const struct preparation *preparation = data;
    setenv(RECORDING_VARIABLE, preparation->path, 1);
    if (preparation->launch->as_layer)
        add_to_variable("OPENCL_LAYERS", preparation->library); /* The last is the nearest to the program. */
    if (preparation->launch->preloaded)
        preload(preparation->library);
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
    uint64_t own_size = writer.stream + writer.size;
    writer_close(&writer);
    if (!has_other_records(path, own_size)) {
        unlink(path);
        fail(shell_status(status) ? (enum status)shell_status(status) : STATUS_FAULT,
             "no OpenCL call was recorded from %s. If it found no platform, run `clarion doctor`. A program that "
             "clears its environment or is set-user-ID cannot be recorded",
             launch->program[0]);
    }
    if (rename(path, launch->path) != 0)
        fail(STATUS_USAGE, "cannot rename %s to %s: %s", path, launch->path, strerror(errno));
    free(line);
    free(path);
    free(library);
    return shell_status(status);
}
