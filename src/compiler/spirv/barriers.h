/* llvm-spirv 15 needs each operand of a control barrier to be a constant. */
#ifndef CLARION_COMPILER_SPIRV_BARRIERS_H
#define CLARION_COMPILER_SPIRV_BARRIERS_H

#include "compiler/spirv/module.h"

/* A function that takes an execution scope, and is that scope's barrier. Zeros until some barrier needs it. */
struct barrier_chooser {
    uint32_t id, scope_type, void_type;
};

void spirv_emit_barrier(struct spirv_module *module, spirv_instruction barrier, struct barrier_chooser *chooser);

/* Call this after the module's last function. */
void spirv_emit_barrier_chooser(struct spirv_module *module, const struct barrier_chooser *chooser);

#endif
