/* A SPIR-V module as a list of instructions. Nothing here knows what they mean. */
#ifndef CLARION_COMPILER_SPIRV_MODULE_H
#define CLARION_COMPILER_SPIRV_MODULE_H

#include "compiler/support/arena.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

struct spirv_instruction {
    SpvOp opcode;
    uint32_t type, result; /* ids, or 0 */
    uint32_t count;
    const uint32_t *operands; /* the words after those */
    size_t position;          /* in words from the start of the module */
};

struct spirv_module {
    ARRAY(struct spirv_instruction) instructions;
    uint32_t id_bound;
};

/* Takes words in this machine's byte order, which must outlive the result. Ends the process if the framing is wrong. */
struct spirv_module spirv_parse(const uint32_t *words, size_t count);

/* The specification's name for a number of one kind, such as "Op" or "BuiltIn". */
const char *spirv_name(const char *kind, uint32_t number);

#endif
