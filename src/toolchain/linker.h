/* The command that turns bitcode into a library or an executable. The flags are of enum module_flag. */
#ifndef CLARION_TOOLCHAIN_LINKER_H
#define CLARION_TOOLCHAIN_LINKER_H

#include "toolchain/job.h"

/* The inputs' paths must follow. */
void linker_add_command(struct job *job, enum module_kind kind, uint32_t flags);

/* For an executable, links what the job's last command writes. The linker starts up while that works. */
void linker_finish_executable(struct job *job, enum module_kind kind, uint32_t flags);

#endif
