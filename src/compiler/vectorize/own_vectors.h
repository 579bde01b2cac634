/* What becomes of a kernel's own vector types. Their components may be taken apart, several work-items' vectors may be
 * packed in a register, or the kernel may be left as it is. */
#ifndef CLARION_COMPILER_OWN_VECTORS_H
#define CLARION_COMPILER_OWN_VECTORS_H

#include "compiler/vectorize/plan.h"

bool has_own_vectors(const struct item *item);
/* If so, its vectors are best split even for one work-item at a time. */
bool mostly_moves_components(const struct item *item);

/* Generated code often loads vectors, treats each component alike in a statement of its own, and stores vectors. This
 * joins those statements, if the kernel is then much cheaper packed. Needs: what analyse_divergence needs. */
void join_components(struct item *item, LLVMTargetMachineRef machine, struct registers registers);

/* Sets the item's `packs_vectors` and `reason_not_to_widen`. Needs: what analyse_divergence needs. */
void lay_out_own_vectors(struct item *item, struct registers registers);

/* Whether the instruction makes a vector that can stay packed. */
bool can_pack(LLVMValueRef instruction);

#endif
