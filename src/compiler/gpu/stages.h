/* The stages that the pipeline of any GPU has, before and after it builds a thread. */
#ifndef CLARION_COMPILER_GPU_STAGES_H
#define CLARION_COMPILER_GPU_STAGES_H

#include "compiler/gpu/layout.h"

/* Before any of LLVM's passes. */
void limit_unrolling(bool has_few_registers);

/* Leaves normal form. */
void optimise_work_item(const struct item *item);
void optimise_thread(LLVMModuleRef module, LLVMTargetMachineRef machine, const struct variant *variant);

/* The line for CLARION_EXPLAIN, and the job's output for OUTPUT_REPORT. */
const char *explain_layout(const struct item *item, const struct layout *layout, const struct gpu_kernel *header,
                           const char *target);
void report_layout(const struct item *item, const struct layout *layout, const char *target);

#endif
