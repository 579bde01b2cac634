/* What a kernel uses, in itself and in all that it calls. */
#ifndef CLARION_COMPILER_USAGE_H
#define CLARION_COMPILER_USAGE_H

#include "abi/metadata.h"
#include "compiler/front/unwritten.h"

/* What is known of the functions that several kernels may reach. Start with {0}, and again once any has changed. */
struct known_usage {
    struct map functions;
    struct known_writes writes;
};

/* Adds the KERNEL_USES_ flags, and sets local_bytes and private_bytes.
 * Needs: no recursion, and local variables that only instructions use. */
void measure_usage(struct known_usage *known, LLVMValueRef kernel, struct kernel_metadata *metadata);

/* The KERNEL_USES_ flags that a call to this builtin or primitive implies. */
uint32_t flags_of_builtin(const char *symbol);

/* Whether each target implements the function itself: see abi/primitives.h. */
bool is_primitive(const char *symbol);

#endif
