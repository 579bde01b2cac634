/* The launches, gathered by kernel, and what else can be learnt about those kernels. */
#ifndef CLARION_CLI_PROFILE_KERNELS_H
#define CLARION_CLI_PROFILE_KERNELS_H

#include "cli/profile/recording.h"

#include <jansson.h>

/* What the analyser calls the text that the program gave to clCreateProgramWithSource. */
#define SOURCE_NAME "source"

struct launches {
    const struct traced_command *first;
    size_t count;
    uint64_t total, shortest, median, longest; /* Of those that were timed. */
};

/* All the launches of one name, from one source with the same options, on one device. */
struct kernel_use {
    char *label; /* Its name, with a number if others have that name too. */
    struct launches all;
    struct launches main; /* Those with the sizes that took most time. */
    struct list commands; /* All of them, with equal sizes together. */
    bool is_hot;          /* It took enough of the time to deserve advice. */
    json_t *analysis;     /* Clarion's report on it (compiler/commands.h), if it is hot and could be analysed. */
    const char *source;   /* What that was made from. */
};

/* A list of struct kernel_use, slowest first. */
struct list kernel_uses_find(const struct recording *recording);
void kernel_uses_free(struct list *uses);

/* Analyses the hot kernels, whichever driver ran them. Appends to `notes` why any could not be. */
void kernel_uses_analyse(const struct list *uses, json_t *notes);

bool have_equal_sizes(const struct traced_command *a, const struct traced_command *b);
uint64_t work_items(const struct command_record *launch);
bool ran_on_own_driver(const struct traced_command *launch);
bool ran_on_own_cpu(const struct traced_command *launch);
/* The build that made the kernel from source: its own program's, or that of a part linked into it. May be NULL. */
const struct traced_build *source_build(const struct traced_command *launch);

#endif
