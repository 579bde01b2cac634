#ifndef CLARION_CLI_BUILD_PRINT_H
#define CLARION_CLI_BUILD_PRINT_H

#include <jansson.h>

/* Prints a build log on standard error, in the form that C compilers use. */
void print_diagnostics(const char *log);

/* Prints one of a build's "kernels": its resources, then what was found at each source line. */
void print_kernel_report(const json_t *kernel);

#endif
