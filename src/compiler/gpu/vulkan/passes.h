/* The passes that only Vulkan needs, in the order in which they run. */
#ifndef CLARION_COMPILER_GPU_VULKAN_PASSES_H
#define CLARION_COMPILER_GPU_VULKAN_PASSES_H

#include "compiler/gpu/thread.h"
#include "compiler/gpu/vulkan/shader.h"

/* Calls "vulkan.NAME", of emit/calls.c. The first is pure; the second is among the work-items that get there. */
LLVMValueRef build_instruction(LLVMBuilderRef builder, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                               unsigned count);
LLVMValueRef build_collective(LLVMBuilderRef builder, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                              unsigned count);

/* Before the work-item function is built: answers the library's questions, and translates its instructions. */
void settle_vulkan_facts(const struct shader *shader);

void flush_arguments(const struct shader *shader);

/* Right after choose_textures. */
void lower_vulkan_textures(const struct shader *shader, const struct item *item);

/* For build_thread. */
LLVMValueRef read_vulkan_index(LLVMBuilderRef builder, enum grid_index index, unsigned axis);

void lower_sub_group_calls(const struct shader *shader, unsigned size);

/* Moves all constant data to the shader's tables. */
void gather_tables(struct shader *shader);

/* Afterwards each access is of one unit that its memory has, each atomic one is relaxed, and no variable is left. */
void lower_memory(struct shader *shader);
void lower_vulkan_barriers(const struct shader *shader);

/* No instcombine may follow. */
void restore_sign_extensions(const struct shader *shader);

/* Leaves only the scalar intrinsics that emit/calls.c has. Returns whether it changed anything, as the next does. */
bool lower_intrinsics(const struct shader *shader);

/* Calls builtins/vulkan for the operations that the device lacks, or that it rounds too loosely. */
enum routines { ROUTINES_FOR_ROUNDING, ALL_ROUTINES };
bool call_routines(const struct shader *shader, enum routines which);
/* The routine takes and gives the bits of reals. */
LLVMValueRef build_routine(LLVMBuilderRef builder, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                           unsigned count);

/* Nothing that simplifies may follow. */
void hide_from_driver(struct shader *shader);

/* Only structure.h may follow. */
void stretch_waiting_loops(const struct shader *shader);

/* After structure.h. It needs tables, and room in the push constants for their address. */
void guard_idle_loads(struct shader *shader);

void write_shader(struct shader *shader, const char *explanation);

#endif
