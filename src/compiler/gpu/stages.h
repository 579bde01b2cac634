/* The stages that the pipeline of any GPU has, before and after it builds a thread. */
#ifndef CLARION_COMPILER_GPU_STAGES_H
#define CLARION_COMPILER_GPU_STAGES_H

#include "compiler/gpu/thread.h"

/* What build_thread made, once all is inlined. */
struct gpu_thread {
    LLVMValueRef entry;
    const struct variant *variant;
    const struct gpu_kernel *header;
    index_reader *read_index;
    bool has_barriers;
    uint64_t most_local_bytes; /* that its arrays may grow to */
};

/* Before any of LLVM's passes. */
void limit_unrolling(bool has_few_registers);

/* Leaves normal form. */
void optimise_work_item(const struct item *item);
void optimise_thread(const struct gpu_thread *thread, LLVMTargetMachineRef machine);

/* The lines for CLARION_EXPLAIN, and the job's output for OUTPUT_REPORT. */
const char *explain_layout(const struct item *item, const struct layout *layout, const struct gpu_kernel *header,
                           const char *target);
void report_layout(const struct item *item, const struct layout *layout, const char *target);

#endif
