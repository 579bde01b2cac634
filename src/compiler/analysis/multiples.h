/* What divides an address or an index, as far as the widest access cares. LLVM's own search gives up too early. */
#ifndef CLARION_COMPILER_MULTIPLES_H
#define CLARION_COMPILER_MULTIPLES_H

#include "compiler/support/edit.h"
#include "compiler/support/map.h"

enum { LARGEST_FACTOR = 16 };

/* The greatest power of two, up to LARGEST_FACTOR, that is known to divide the value. The values in the set are taken
 * for multiples of LARGEST_FACTOR. */
uint64_t known_factor(LLVMValueRef value, struct map *round_values);

#endif
