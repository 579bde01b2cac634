#include "toolchain/job.h"

#include "toolchain/files.h"
#include "toolchain/guard/protocol.h"
#include "util/numbers.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_INPUT_DESCRIPTOR = 6 };

static const int output_descriptors[JOB_OUTPUT_COUNT] = {
    [JOB_PRODUCT] = STDOUT_FILENO, [JOB_METADATA] = 4, [JOB_INCLUDES] = 5, [JOB_LOG] = STDERR_FILENO};

struct job_input {
    const char *data;
    size_t size;
};

static const struct job_input *job_inputs(const struct job *job)
{
    return (const struct job_input *)job->inputs.data;
}

static int input_count(const struct job *job)
{
    return (int)(job->inputs.size / sizeof(struct job_input));
}

static void find_and_identify(struct job *job, enum tool tool, struct text *path)
{
    size_t start = path->size;
    struct stat status;
    if (!tool_find(tool, path, &job->outputs[JOB_LOG]) || stat(path->data + start, &status) != 0) {
        job->lacks_tool = true;
        job->words.failed |= path->failed;
        return;
    }
    int64_t identity[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    digest_add(&job->tools, identity, sizeof identity);
}

void job_add_tool_path(struct job *job, enum tool tool)
{
    find_and_identify(job, tool, &job->words);
    text_append(&job->words, "", 1);
}

void job_add_command(struct job *job, enum tool tool)
{
    if (job->words.size)
        text_append(&job->words, "", 1);
    job_add_tool_path(job, tool);
}

void job_add_words(struct job *job, const char *const *words, size_t count)
{
    for (size_t index = 0; index < count; index++)
        text_append(&job->words, words[index], strlen(words[index]) + 1);
}

void job_depend_on(struct job *job, enum tool tool)
{
    struct text path = {0};
    find_and_identify(job, tool, &path);
    text_free(&path);
}

int job_add_input(struct job *job, const struct text *contents)
{
    int descriptor = FIRST_INPUT_DESCRIPTOR + input_count(job);
    text_append(&job->inputs, &(struct job_input){contents->data, contents->size}, sizeof(struct job_input));
    job->inputs.failed |= contents->failed;
    return descriptor;
}

bool job_is_whole(const struct job *job)
{
    return !job->lacks_tool && !job->words.failed && !job->inputs.failed;
}

struct digest job_key(const struct job *job)
{
    struct digest key = job->tools;
    digest_add(&key, CLARION_VERSION, sizeof CLARION_VERSION);
    digest_add(&key, job->words.data, job->words.size);
    for (int index = 0; index < input_count(job); index++)
        digest_add(&key, job_inputs(job)[index].data, job_inputs(job)[index].size);
    return key;
}

/* The host's preloads are meant for the host, and its locale would change the log. But a clang outside the system's
 * folders may need the library path. */
static bool is_passed_on(const char *variable)
{
    static const char *const prefixes[] = {"CLARION_",
                                           "LD_LIBRARY_PATH=", "ASAN_OPTIONS=", "TSAN_OPTIONS=", "UBSAN_OPTIONS="};
    for (size_t index = 0; index < ARRAY_LENGTH(prefixes); index++)
        if (strncmp(variable, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    return false;
}

static void add_pointer(struct text *array, const char *pointer)
{
    text_append(array, (const void *)&pointer, sizeof pointer);
}

/* Gives the guard files[i] as its descriptor i. No move overwrites a later one's source, as files[i] is at least i. */
static int arrange_files(posix_spawn_file_actions_t *actions, const int *files, int count)
{
    int error = 0;
    for (int index = 0; index < count && !error; index++)
        error = posix_spawn_file_actions_adddup2(actions, files[index], index);
    return error ? error : posix_spawn_file_actions_addclosefrom_np(actions, count);
}

/* A process group of its own spares the compiler a Ctrl-C that the host survives. Returns an errno value. */
static int spawn(pid_t *process, char **arguments, char **environment, const int *files, int count)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = arrange_files(&actions, files, count);
    if (!error)
        error = posix_spawn(process, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int run_guard(const struct job *job, const char *guard, const int *files, int count)
{
    struct text arguments = {0}, environment = {0};
    add_pointer(&arguments, guard);
    FOR_EACH_WORD (word, &job->words)
        add_pointer(&arguments, word);
    add_pointer(&arguments, NULL);
    for (char **variable = environ; variable && *variable; variable++)
        if (is_passed_on(*variable))
            add_pointer(&environment, *variable);
    add_pointer(&environment, NULL);

    pid_t process = 0;
    int error = ENOMEM;
    if (!arguments.failed && !environment.failed)
        error = spawn(&process, (char **)arguments.data, (char **)environment.data, files, count);
    /* If the host takes the status, this fails, but only once the guard has ended. */
    while (!error && waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
    text_free(&arguments);
    text_free(&environment);
    return error;
}

/* Returns how many it opened. */
static int open_files(const struct job *job, int *files, int count)
{
    for (int index = 0; index < count; index++) {
        struct job_input input = {0};
        if (index >= FIRST_INPUT_DESCRIPTOR)
            input = job_inputs(job)[index - FIRST_INPUT_DESCRIPTOR];
        files[index] = create_memory_file("clarion", input.data, input.size, index);
        if (files[index] < 0)
            return index;
    }
    return count;
}

static enum build_result collect_outputs(struct job *job, const int *files)
{
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        if (!text_read_descriptor(&job->outputs[output], files[output_descriptors[output]]))
            return BUILD_NO_MEMORY;
    char verdict;
    if (pread(files[GUARD_VERDICT_DESCRIPTOR], &verdict, 1, 0) != 1) {
        text_print(&job->outputs[JOB_LOG], "error: the compiler (clarion-guard) was killed\n");
        return BUILD_FAILED;
    }
    return verdict == GUARD_SUCCEEDED ? BUILD_SUCCEEDED : BUILD_FAILED;
}

static enum build_result run_with_files(struct job *job, const char *guard)
{
    int count = FIRST_INPUT_DESCRIPTOR + input_count(job);
    int *files = calloc((size_t)count, sizeof *files);
    if (!files)
        return BUILD_NO_MEMORY;
    int opened = open_files(job, files, count);
    int error = opened < count ? errno : run_guard(job, guard, files, count);
    enum build_result result = error == ENOMEM ? BUILD_NO_MEMORY : BUILD_FAILED;
    if (error)
        text_print(&job->outputs[JOB_LOG], "error: cannot start the compiler: %s\n", strerror(error));
    else
        result = collect_outputs(job, files);
    for (int index = 0; index < opened; index++)
        close(files[index]);
    free(files);
    return result;
}

enum build_result job_run(struct job *job)
{
    if (job->words.failed || job->inputs.failed)
        return BUILD_NO_MEMORY;
    struct text guard = {0};
    if (job->lacks_tool || !tool_find(TOOL_GUARD, &guard, &job->outputs[JOB_LOG])) {
        enum build_result reason = guard.failed ? BUILD_NO_MEMORY : BUILD_NO_COMPILER;
        text_free(&guard);
        return reason;
    }
    int cancel_state; /* The host's locks and ours may be held, and waitpid is a cancellation point. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    enum build_result result = run_with_files(job, guard.data);
    pthread_setcancelstate(cancel_state, NULL);
    text_free(&guard);
    return result;
}

struct text job_take(struct job *job, enum job_output output)
{
    struct text taken = job->outputs[output];
    job->outputs[output] = (struct text){0};
    return taken;
}

void job_finish(struct job *job, struct text *log)
{
    text_append(log, job->outputs[JOB_LOG].data, job->outputs[JOB_LOG].size);
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        text_free(&job->outputs[output]);
    text_free(&job->words);
    text_free(&job->inputs);
}
