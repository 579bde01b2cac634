/* A subcommand describes itself in tables, from which come its parser, --help, manual and completions. */
#ifndef CLARION_CLI_SUPPORT_OPTIONS_H
#define CLARION_CLI_SUPPORT_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* The values of an option that may be repeated. */
struct word_list {
    const char **words;
    size_t count;
};

struct option {
    const char *name;  /* without its dashes; NULL if there is only a letter */
    char letter;       /* 0 if there is only a name */
    const char *value; /* what --help calls its value; NULL for a flag */
    const char *help;
    /* Where the result goes: set one. */
    bool *flag;
    const char **text;
    double *number; /* must be positive */
    struct word_list *list;
};

struct example {
    const char *command, *purpose;
};

struct command {
    const char *name;
    const char *summary;            /* a line in `clarion --help` */
    const char *operands;           /* as the usage line shows them; NULL if it takes none */
    const char *description;        /* a paragraph */
    const struct option *options;   /* ends with {0} */
    const struct example *examples; /* ends with {0} */
    bool runs_program;              /* options end at the first operand */
    /* The operands end with NULL. Returns the exit status. */
    int (*run)(int count, char **operands);
};

/* What the options that subcommands share have set. */
extern struct shared_options {
    const char *device;
    bool json;
    double timeout; /* 0 if not given */
} shared_options;

#define OPTION_DEVICE                                                                                                  \
    {"device", 'd', "WHICH", "an index from `clarion info`, a type (cpu, gpu) or part of a name; commas join several", \
     .text = &shared_options.device}
#define OPTION_JSON {"json", 0, NULL, "print the report as JSON", .flag = &shared_options.json}
#define OPTION_TIMEOUT                                                                                                 \
    {"timeout", 0, "SECONDS", "how long a driver may take over one step", .number = &shared_options.timeout}

/* Every subcommand has it, without listing it. */
extern const struct option help_option;

/* Such as "-o, --output FILE" and "clarion new FOLDER". The caller frees them. */
char *option_spelling(const struct option *option);
char *command_usage(const struct command *command);

/* The option that an argument such as --name=value or -Xvalue names, or NULL. Sets *value to what is attached. */
const struct option *find_option(const struct command *command, const char *argument, const char **value);

/* Stores the options among the arguments, moves the operands to the front and returns their number.
 * Exits after --help or a mistake. */
int parse_arguments(const struct command *command, char **arguments);

/* Whether a user who typed one word probably meant the other. */
bool is_misspelling(const char *typed, const char *word);

#endif
