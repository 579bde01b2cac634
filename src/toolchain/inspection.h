/* Whether this process checks its kernels or debugs them: see docs/users/debugging.md. */
#ifndef CLARION_TOOLCHAIN_INSPECTION_H
#define CLARION_TOOLCHAIN_INSPECTION_H

#include "toolchain/text.h"

enum inspection { INSPECTION_CHECK = 1 << 0, INSPECTION_DEBUG = 1 << 1 };

unsigned chosen_inspections(void);

/* Whether kernels keep their source lines, for the profiler to sample. An inspected kernel never does. */
bool keeps_lines(void);

/* Puts a source that is only in memory where a debugger can read it, and appends the file's path. The name, less its
 * folders, becomes the file's. Returns false, having said why on standard error, if it cannot. */
bool save_source(const char *name, const struct text *source, struct text *path);

#endif
