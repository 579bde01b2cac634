/* Is loaded into every emulated program. Linux cannot start an ARM program unless root has told it how, so this starts
 * each one through the emulator. It also puts tools that run at full speed in place of slow or absent ones. */
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_WORDS 4096
#define ORIGINAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

struct command {
    const char *program;
    char *words[MAX_WORDS], *variables[MAX_WORDS];
    char preload[2 * PATH_MAX];
};

/* This library is the last of the list. Programs, and the host's programs that they start, should not see it there. */
__attribute__((constructor)) static void hide_from_environment(void)
{
    char *list = getenv("LD_PRELOAD"), *separator = list ? strrchr(list, ':') : NULL;
    if (separator)
        *separator = '\0';
    else
        unsetenv("LD_PRELOAD");
}

static const char *substitute(const char *word)
{
    if (!strcmp(word, "cc"))
        return C_COMPILER;
    if (getenv("CLARION_TEST_EMULATE_COMPILER"))
        return word;
    return strcmp(word, CROSS_TOOLS "/clarion-cc") ? word : HOST_TOOLS "/clarion-cc";
}

/* e_machine lies at the same place in the 64-bit header. */
static bool is_arm_program(const char *path)
{
    Elf32_Ehdr header;
    int file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool is_elf = read(file, &header, sizeof header) == sizeof header && !memcmp(header.e_ident, ELFMAG, SELFMAG);
    close(file);
    return is_elf && (header.e_machine == EM_AARCH64 || header.e_machine == EM_ARM);
}

static void add(char **list, size_t *count, const char *word)
{
    if (*count + 1 == MAX_WORDS)
        abort();
    list[(*count)++] = (char *)word;
    list[*count] = NULL;
}

static void translate(struct command *command, const char *program, char *const *words, char *const *variables)
{
    static const char *const emulator[] = {EMULATOR, NULL};
    size_t word_count = 0, variable_count = 0;
    program = substitute(program);
    bool is_emulated = is_arm_program(program);
    command->program = is_emulated ? emulator[0] : program;
    for (const char *const *word = emulator; is_emulated && *word; word++)
        add(command->words, &word_count, *word);
    command->variables[0] = NULL;
    for (; variables && *variables; variables++) {
        if (is_emulated && !strncmp(*variables, "LD_PRELOAD=", strlen("LD_PRELOAD="))) {
            snprintf(command->preload, sizeof command->preload, "%s:" OWN_PATH, *variables);
            add(command->words, &word_count, "-E");
            add(command->words, &word_count, command->preload);
        } else {
            add(command->variables, &variable_count, *variables);
        }
    }
    add(command->words, &word_count, program);
    while (*++words)
        add(command->words, &word_count, substitute(*words));
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers' names are reserved.
int execv(const char *program, char *const *words)
{
    struct command command;
    translate(&command, program, words, environ);
    return execve(command.program, command.words, command.variables);
}

int execvp(const char *program, char *const *words)
{
    struct command command;
    translate(&command, program, words, environ);
    return execvpe(command.program, command.words, command.variables);
}

int posix_spawn(pid_t *process, const char *program, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const *words, char *const *variables)
{
    struct command command;
    translate(&command, program, words, variables);
    return ORIGINAL(posix_spawn)(process, command.program, actions, attributes, command.words, command.variables);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
