/* A launch whose data outgrow the caches gains nothing from keeping its results there. A store that goes past them also
 * spares the read of each line that it fills. */
#ifndef CLARION_COMPILER_STREAMED_STORES_H
#define CLARION_COMPILER_STREAMED_STORES_H

#include "compiler/passes/work_item.h"

/* Whether the instruction is a store of the item function, in such a launch, to a buffer that the kernel never reads.
 */
bool may_stream(const struct item *item, LLVMValueRef instruction);

/* Marks those stores. The widener passes the mark on to a packet's store that fills whole lines. */
void mark_streamed_stores(const struct item *item);
void pass_on_streaming(LLVMValueRef store, LLVMValueRef wide_store);
bool is_streamed(LLVMValueRef store);

/* Once the code is optimised, each of these gets its form for an address at the start of a line. */
void lower_streamed_stores(LLVMValueRef function);
/* Other cores may see them late, even after later stores, until this has run. */
void end_streaming(const struct item *item, LLVMBuilderRef builder);

#endif
