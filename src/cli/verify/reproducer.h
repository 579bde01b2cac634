/* Writes C programs that repeat a probe with nothing but libOpenCL. The caller frees each result. */
#ifndef CLARION_CLI_VERIFY_REPRODUCER_H
#define CLARION_CLI_VERIFY_REPRODUCER_H

#include "cli/verify/standalone/trial.h"

/* Each gives the body of a program: code that defines `static void probe(struct session *)`. */
char *reproduce_trial(const struct trial *trial);
/* The function check_NAME of standalone/NAME.c. */
char *reproduce_check(const char *name);

/* The whole program. The finding becomes its opening comment. */
char *reproducer_program(const struct device *device, const char *finding, const char *body);

#endif
