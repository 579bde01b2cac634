#include "cli/support/command.h"

#include "support/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 32 };

/* Keeps results reachable, so that tests need not free them. */
static void *remember(void *memory)
{
    static struct kept {
        void *memory;
        struct kept *older;
    } *volatile newest;
    struct kept *kept = malloc(sizeof *kept);
    if (!kept)
        abort();
    *kept = (struct kept){memory, newest};
    newest = kept;
    return memory;
}

const char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    va_end(arguments);
    return remember(text);
}

static void remove_scratch(void)
{
    remove_folder(scratch(""));
}

const char *scratch(const char *name)
{
    static char folder[] = "/tmp/clarion test XXXXXX";
    static bool is_made;
    if (!is_made) {
        assert_non_null(mkdtemp(folder));
        is_made = true;
        atexit(remove_scratch);
    }
    return formatted("%s/%s", folder, name);
}

const char *write_bytes(const char *name, const void *bytes, size_t size)
{
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));)
        mkdir(scratch(formatted("%.*s", (int)(slash - name), name)), 0755);
    FILE *file = fopen(scratch(name), "wb");
    if (!file)
        FAIL("cannot write %s", scratch(name));
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return scratch(name);
}

const char *write_text(const char *name, const char *text)
{
    return write_bytes(name, text, strlen(text));
}

const char *read_bytes(const char *path, size_t *size)
{
    struct stat status;
    int file = open(path, O_RDONLY);
    if (file < 0 || fstat(file, &status) != 0)
        FAIL("cannot read %s", path);
    char *bytes = remember(calloc((size_t)status.st_size + 1, 1));
    assert_int_equal(read(file, bytes, (size_t)status.st_size), status.st_size);
    close(file);
    if (size)
        *size = (size_t)status.st_size;
    return bytes;
}

static void become(const char *const *words, const char *out, const char *err)
{
    if (chdir(scratch("")) != 0 || !freopen(out, "w", stdout) || !freopen(err, "w", stderr))
        abort();
    for (; words[1] && strchr(*words, '=') && **words != '/'; words++)
        putenv((char *)*words);
    execvp(*words, (char *const *)words);
    abort();
}

struct outcome run_words(const char *first, ...)
{
    const char *words[MAX_WORDS + 1] = {first};
    va_list arguments;
    va_start(arguments, first);
    for (size_t i = 1; (words[i] = va_arg(arguments, const char *)); i++)
        assert_true(i < MAX_WORDS);
    va_end(arguments);

    const char *out = scratch(".stdout"), *err = scratch(".stderr");
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become(words, out, err);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_bytes(out, NULL),
                              read_bytes(err, NULL), NULL};
    outcome.json = remember(json_loads(outcome.out, 0, NULL));
    return outcome;
}

const char *vendors_of(const char *const *names)
{
    static unsigned count;
    const char *folder = formatted("vendors%u", count++);
    for (unsigned i = 0; names[i]; i++) {
        const char *original = strcmp(names[i], "pocl") == 0 ? POCL_ICD : formatted(DRIVERS "/%s.icd", names[i]);
        write_text(formatted("%s/%u-%s.icd", folder, i, names[i]), read_bytes(original, NULL));
    }
    return scratch(folder);
}

json_t *at(json_t *value, const char *path)
{
    for (const char *step = path; value && *step; step += *step == '.') {
        size_t length = strcspn(step, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_getn(value, step, length);
        step += length;
    }
    if (!value)
        FAIL("the JSON has no %s", path);
    return value;
}

json_t *entry_with(json_t *array, const char *key, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(TEXT_AT(json_array_get(array, i), key), text) == 0)
            return json_array_get(array, i);
    return NULL;
}

void check_exit(struct outcome outcome, int expected, const char *file, int line)
{
    if (outcome.status != expected)
        fail_at(file, line, "exit status %d, not %d\n%s%s", outcome.status, expected, outcome.err, outcome.out);
}

void check_error(struct outcome outcome, int expected, const char *part, const char *file, int line)
{
    check_exit(outcome, expected, file, line);
    check_contains(outcome.err, part, file, line);
    if (*outcome.out || strcspn(outcome.err, "\n") + 1 != strlen(outcome.err))
        fail_at(file, line, "more than one line:\n%s%s", outcome.err, outcome.out);
}
