/* Checked mode: each pointer carries the bounds of its origin, and each access and barrier answers to abi/check.h. */
#ifndef CLARION_COMPILER_CHECK_H
#define CLARION_COMPILER_CHECK_H

#include "compiler/passes/work_item.h"

struct checked_module;

/* Notes the variables that build_item is about to dissolve. */
struct checked_module *begin_checks(const struct extracted_kernel *kernel);

/* Needs: no optimisation so far, since that assumes the faults away. A work-item that finds one returns. */
void add_checks(struct checked_module *checked, const struct item *item);

#endif
