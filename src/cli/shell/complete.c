#include "cli/shell/complete.h"

#include "abi/cpu_level.h"
#include "abi/gpu_launch.h"
#include "cli/commands.h"
#include "cli/opencl/errors.h"
#include "cli/support/strings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEVEL_NAME(id, name, ...) name "|"
#define GPU_NAME(name, ...) name "|"

/* What the placeholders in --help stand for. */
static const struct {
    const char *placeholder, *choices;
} known_values[] = {
    {"WHICH", "cpu|gpu|accelerator|all"},
    {"HOW", "layer|preload"},
    {"LEVEL", CPU_LEVELS(LEVEL_NAME) GPU_TARGETS(GPU_NAME) "vulkan"},
};

static void offer(const char *typed, const char *description, char *candidate)
{
    if (string_starts_with(candidate, typed))
        printf("%s\t%s\n", candidate, description);
    free(candidate);
}

static void offer_choices(const char *typed, const char *choices)
{
    for (; *choices; choices += *choices == '|') {
        int length = (int)strcspn(choices, "|");
        offer(typed, "", string_format("%.*s", length, choices));
        choices += length;
    }
}

static void complete_value(const char *placeholder, const char *typed)
{
    if (strstr(placeholder, "FILE") || strstr(placeholder, "FOLDER")) {
        puts(strstr(placeholder, "FILE") ? "files" : "folders");
        return;
    }
    puts("words");
    if (strchr(placeholder, '|'))
        offer_choices(typed, placeholder);
    for (size_t i = 0; i < ARRAY_LENGTH(known_values); i++)
        if (strcmp(placeholder, known_values[i].placeholder) == 0)
            offer_choices(typed, known_values[i].choices);
    for (size_t i = 0; strstr(placeholder, "ERROR") && i < error_description_count; i++)
        offer(typed, "", string_format("%s", error_descriptions[i].name));
}

static void complete_option(const struct command *command, const char *typed)
{
    puts("words");
    for (const struct option *option = command->options; option->help; option++)
        offer(typed, option->help,
              option->name ? string_format("--%s", option->name) : string_format("-%c", option->letter));
    offer(typed, help_option.help, string_format("--%s", help_option.name));
}

static void complete_arguments(const struct command *command, char **words)
{
    bool options_ended = false;
    for (int i = 1;; i++) {
        const char *word = words[i], *attached;
        bool is_option = !options_ended && word[0] == '-';
        if (!is_option && command->runs_program) {
            printf("program %d\n", i);
            return;
        }
        if (!words[i + 1]) {
            if (is_option || !command->operands)
                complete_option(command, word);
            else
                complete_value(command->operands, word);
            return;
        }
        options_ended |= strcmp(word, "--") == 0;
        const struct option *option = is_option && word[1] ? find_option(command, word, &attached) : NULL;
        if (option && option->value && !attached && !words[++i + 1]) {
            complete_value(option->value, words[i]);
            return;
        }
    }
}

static void complete_command(const char *typed)
{
    puts("words");
    for (const struct command *const *command = commands; *command; command++)
        offer(typed, (*command)->summary, string_format("%s", (*command)->name));
    if (typed[0] == '-')
        offer_choices(typed, "--help|--version");
}

void print_completions(char **words)
{
    if (!words[0] || !words[1])
        complete_command(words[0] ? words[0] : "");
    else if (strcmp(words[0], "help") == 0)
        complete_command(words[1]);
    else if (find_command(words[0]))
        complete_arguments(find_command(words[0]), words);
    else
        puts("words");
}
