/* The words of a SPIR-V module, section by section. */
#ifndef CLARION_COMPILER_GPU_VULKAN_WRITER_H
#define CLARION_COMPILER_GPU_VULKAN_WRITER_H

#include "compiler/gpu/vulkan/shader.h"

#include <spirv/unified1/spirv.h>

/* Later than the oldest headers that we build with. */
enum { SPV_CAPABILITY_FMA = 6030, SPV_OP_FMA = 4427 };

struct words {
    const uint32_t *items;
    unsigned count;
};

#define WORDS(...) ((struct words){(const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))})
#define NO_WORDS ((struct words){0})

struct emitter {
    const struct shader *shader;
    uint32_t last_id, glsl;
    word_list capabilities, decorations, globals, variables, code;
    word_list inputs, other_globals; /* the ids of the variables outside the function */
    ARRAY(struct definition) definitions;
    struct map constants, values, labels;
    struct memory_ids *memory;
};

uint32_t new_id(struct emitter *emitter);
void write_instruction(word_list *section, unsigned opcode, struct words operands);
void decorate(struct emitter *emitter, struct words operands);
void require_capability(struct emitter *emitter, unsigned capability);
bool has_capability(const struct emitter *emitter, unsigned capability);

/* These return the id of the result. The first writes each type once. */
uint32_t write_type(struct emitter *emitter, unsigned opcode, struct words operands);
uint32_t write_result(struct emitter *emitter, word_list *section, unsigned opcode, uint32_t type,
                      struct words operands);
uint32_t write_variable(struct emitter *emitter, SpvStorageClass storage, uint32_t type);

/* Puts the sections together. */
word_list finish_module(struct emitter *emitter, uint32_t function, const uint32_t block[3]);

#endif
