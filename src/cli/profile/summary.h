/* The report, as the JSON that --json prints. The text and the HTML are both made from it. */
#ifndef CLARION_CLI_PROFILE_SUMMARY_H
#define CLARION_CLI_PROFILE_SUMMARY_H

#include "cli/profile/kernels.h"

/* All but the advice. */
json_t *summarise(const struct recording *recording, const struct list *uses);

void print_summary(const json_t *report);

/* Names a program after a kernel made from it. The caller frees the result. */
char *program_label(const struct traced_object *program);

#endif
