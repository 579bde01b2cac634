/* An index such as `x / 2`, `x & ~1` or `2 * i - i % 4` keeps a packet's addresses close, in a pattern that every
 * aligned packet shares. The access is then one wide one, with a constant shuffle. The pattern is only a guess, which
 * each packet compares with its true indices. */
#ifndef CLARION_COMPILER_CLUSTER_H
#define CLARION_COMPILER_CLUSTER_H

#include "abi/cpu_level.h"
#include "compiler/analysis/divergence.h"

/* In bytes, from the first lane's address. */
struct cluster {
    int64_t offsets[MAX_PACKET_WIDTH];
    int64_t lowest, highest;
};

bool find_cluster(const struct divergence *divergence, LLVMValueRef access, struct cluster *cluster);

/* Whether a store would have to leave out elements. */
bool has_gaps(const struct cluster *cluster, LLVMValueRef access, unsigned width);

struct widener;
struct addresses;

/* Under a mask, the indices must be frozen. */
LLVMValueRef cluster_holds(struct widener *w, LLVMValueRef access, const struct cluster *cluster,
                           const struct addresses *addresses);
/* Loads when `value` is null, else stores it. */
LLVMValueRef access_cluster(struct widener *w, LLVMValueRef access, const struct cluster *cluster,
                            const struct addresses *addresses, LLVMValueRef value);

#endif
