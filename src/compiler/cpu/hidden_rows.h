/* Many kernels take a flat id apart with `id % width` and `id / width`. Those have a shape only within one such row, so
 * a packet that ends with its row needs no gather. */
#ifndef CLARION_COMPILER_HIDDEN_ROWS_H
#define CLARION_COMPILER_HIDDEN_ROWS_H

#include "compiler/analysis/pattern.h"

/* A function of the work-item function's type, which says how many work-items its row has from this one on. That is
 * only advice, but never 0. Null if the kernel has no such rows, or would gain little. */
LLVMValueRef measure_hidden_rows(const struct item *item, unsigned dimension, unsigned lanes);

#endif
