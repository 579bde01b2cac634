/* What compilers, linkers and systems say when an OpenCL program is not set up rightly. */
#ifndef CLARION_CLI_OPENCL_SETUP_ERRORS_H
#define CLARION_CLI_OPENCL_SETUP_ERRORS_H

#include <stdbool.h>
#include <stddef.h>

struct setup_error {
    const char *name;
    const char *meaning;
    const char *causes; /* one a line */
    /* One a line. A code counts alone, or on a line of a log that is about OpenCL; a phrase only on such a line. */
    const char *codes, *phrases;
};

extern const struct setup_error setup_errors[];
extern const size_t setup_error_count;

/* The text is its name, one of its codes, or any part of a log. */
bool setup_error_matches(const struct setup_error *error, const char *text);

#endif
