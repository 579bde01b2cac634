/* Debug mode: the work-item function stays a function, unoptimised, and a debugger takes it for the kernel. */
#ifndef CLARION_COMPILER_DEBUG_H
#define CLARION_COMPILER_DEBUG_H

#include "compiler/passes/work_item.h"

struct debugged_module;

/* Notes what build_item is about to dissolve. Null if the kernel has no debug information. */
struct debugged_module *begin_debugging(struct extracted_kernel *kernel);

/* The last step before the function is cut at its barriers. No pass of LLVM's changes it afterwards. */
void prepare_for_debugger(const struct debugged_module *debugged, struct item *item, unsigned sub_group_size);

#endif
