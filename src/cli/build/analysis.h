/* Clarion's own compiler, used with no device. */
#ifndef CLARION_CLI_BUILD_ANALYSIS_H
#define CLARION_CLI_BUILD_ANALYSIS_H

#include "cli/build/source.h"
#include "cli/support/report.h"

/* The names that --target takes, separated by spaces, or NULL in a command that was built without the compiler. */
char *compiler_targets(void);
/* A line for each program or file that compiling needs and cannot find. */
char *compiler_missing_parts(void);

/* {"status": "usable" | "off" | "unusable", "folder", "reason"}, or NULL without the compiler. Changes nothing. */
json_t *examine_cache(void);

struct offline_build {
    const char *target;      /* one of those, or NULL for this processor */
    const char *emit;        /* "report", "ir", "asm", "spirv", or NULL to make no code */
    const char *kernel;      /* the only one to make code for, or NULL */
    const char *binary_path; /* where to save the program binary or the SPIR-V, or NULL */
    /* The launch to compile for, if there are dimensions. A local size of 0 is left to the driver. */
    unsigned dimensions;
    const uint64_t *global_size, *local_size;
};

/* Returns {"status": "built" | "failed", "target", "log", "kernels"}. The last is an array of
 * {"kernel": its name, "arguments", "local_bytes", "private_bytes", "uses_groups"} with the members of its report
 * (compiler/commands.h), or with "code". */
json_t *build_offline(const struct source *source, const struct offline_build *request);

/* That with reports, which have source positions. The target may be NULL. */
json_t *analyse_source(const struct source *source, const char *target);

#endif
