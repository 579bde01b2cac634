#include "cli/profile/launch.h"

#include "cli/support/files.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/shell.h"
#include "trace/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIABLES = 7 };

static void list_variables(const struct launch *launch, const char *library, const char *path,
                           char *variables[MOST_VARIABLES])
{
    *variables++ = string_format(RECORDING_VARIABLE "=%s", path);
    if (launch->samples_lines)
        *variables++ = string_format("CLARION_PROFILE_LINES=1");
    *variables++ = string_format(COUNTING_VARIABLE "=%u", launch->counting_milliseconds);
    if (launch->as_layer)
        *variables++ = extended_variable("OPENCL_LAYERS", library); /* The last is the nearest to the program. */
    if (!launch->preloaded)
        return;
    if (strchr(library, ' ')) { /* LD_PRELOAD splits at spaces, and the search path does not. */
        char *folder = folder_of(library);
        *variables++ = extended_variable("LD_LIBRARY_PATH", folder);
        free(folder);
        library = strrchr(library, '/') + 1;
    }
    *variables++ = extended_variable("LD_PRELOAD", library);
    /* A program built with AddressSanitizer would refuse to start behind another library. */
    *variables = extended_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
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
    char *name = string_format("%s.%u", launch->path, os_process_id());
    char *path = write_whole_file(name, &header, sizeof header) ? os_real_path(name) : NULL;
    if (!path)
        fail(STATUS_USAGE, "cannot write %s: %s", launch->path, strerror(errno));
    free(name);
    return path;
}

/* A process makes the file grow at its first call, or else notes why it could not. */
static bool has_other_records(const char *path, uint64_t own_size)
{
    struct recording_header header = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return true;
    struct os_file_status status;
    bool has_others = fread(&header, sizeof header, 1, file) != 1 || header.lost || !os_path_status(path, &status) ||
                      status.size > own_size;
    fclose(file);
    return has_others;
}

static struct os_ending run_program(const struct launch *launch, const char *library, const char *path)
{
    char *variables[MOST_VARIABLES + 1] = {0};
    offer_own_loader();
    list_variables(launch, library, path, variables);
    struct os_ending ending;
    int error = os_program_run(&(struct os_program){launch->program, variables, launch->divert_output}, &ending);
    if (error) {
        remove(path);
        fail_to_execute(launch->program[0], error);
    }
    for (char **variable = variables; *variable; variable++)
        free(*variable);
    return ending;
}

int launch_recorded(const struct launch *launch)
{
    char *library = own_path(TRACE_LIBRARY);
    if (!os_path_allows(library, OS_MAY_READ))
        fail(STATUS_USAGE, "the recording layer is missing: there is no %s", library);
    if (strstr(library, os_list_separator))
        fail(STATUS_USAGE, "loaders cannot take a path with '%s', such as %s", os_list_separator, library);
    char *path = create_recording(launch), *line = command_line(launch->program);
    struct writer writer = {.path = path};
    struct run_record run = {clock_nanoseconds()};
    writer_append(&writer, 0, RECORD(RECORD_RUN, run, line));
    if (writer.stopped) {
        remove(path);
        fail(STATUS_USAGE, "there is no room for %s", launch->path);
    }

    struct os_ending status = run_program(launch, library, path);
    struct exit_record ending = {clock_nanoseconds(), (uint64_t)status.status, (uint64_t)status.signal};
    writer_append(&writer, 0, RECORD(RECORD_EXIT, ending, NULL));
    uint64_t own_size = writer.stream + writer.size;
    writer_close(&writer);
    if (!has_other_records(path, own_size)) {
        remove(path);
        fail(shell_status(status) ? (enum status)shell_status(status) : STATUS_FAULT,
             "no OpenCL call was recorded from %s. If it found no platform, run `clarion doctor`. A program that "
             "clears its environment or %s cannot be recorded",
             launch->program[0], launch->preloaded ? "is set-user-ID" : "has a loader without layers");
    }
    if (!os_rename(path, launch->path))
        fail(STATUS_USAGE, "cannot rename %s to %s: %s", path, launch->path, strerror(errno));
    free(line);
    free(path);
    free(library);
    return shell_status(status);
}
