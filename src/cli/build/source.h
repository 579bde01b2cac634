/* A program's source, gathered from the user's files. */
#ifndef CLARION_CLI_BUILD_SOURCE_H
#define CLARION_CLI_BUILD_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

struct source {
    const char *name; /* for messages; may be NULL */
    const char *text;
    size_t size;
    const char *options;   /* as for clBuildProgram; may be NULL */
    bool for_other_driver; /* analyse it as if neighbours in dimension 0 always ran side by side */
};

/* Joins the files, where "-" is standard input, so that any driver's messages give the right file and line.
 * Exits if one cannot be read or is not text. The caller frees the result. */
char *source_join(char **paths);

/* Appends an option such as -D or -I, quoted as clBuildProgram wants it. */
void source_add_option(char **options, const char *flag, const char *value);

#endif
