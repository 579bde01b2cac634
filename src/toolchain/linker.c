#include "toolchain/linker.h"

#include "toolchain/inspection.h"

void linker_add_command(struct job *job, enum module_kind kind, uint32_t flags)
{
    job_add_command(job, TOOL_COMPILER);
    job_depend_on(job, TOOL_BUILTINS);
    JOB_ADD_WORDS(job, "link", "-o", JOB_PRODUCT_PATH);
    if (chosen_inspections())
        JOB_ADD_WORDS(job, "--as-written");
    if (flags & MODULE_MAY_HOLD_PTX)
        JOB_ADD_WORDS(job, "--allow-ptx");
    if (kind == MODULE_LIBRARY)
        JOB_ADD_WORDS(job, "--library");
    else
        JOB_ADD_WORDS(job, "--metadata", JOB_METADATA_PATH);
}

void linker_finish_executable(struct job *job, enum module_kind kind, uint32_t flags)
{
    if (kind != MODULE_EXECUTABLE)
        return;
    linker_add_command(job, kind, flags);
    JOB_ADD_WORDS(job, JOB_PIPE_PATH);
}
