/* Reading a SPIR-V module, and writing another in its place. The numbers are those of the SPIR-V specification. */
#ifndef CLARION_COMPILER_SPIRV_MODULE_H
#define CLARION_COMPILER_SPIRV_MODULE_H

#include "compiler/support/arena.h"

#include <stdint.h>

enum spirv_opcode {
    OP_UNDEF = 1,
    OP_EXT_INST_IMPORT = 11,
    OP_EXT_INST = 12,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT_FALSE = 42,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE = 44,
    OP_CONSTANT_NULL = 46,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_STORE = 62,
    OP_COPY_MEMORY = 63,
    OP_COPY_MEMORY_SIZED = 64,
    OP_PTR_ACCESS_CHAIN = 67,
    OP_DECORATE = 71,
    OP_COMPOSITE_CONSTRUCT = 80,
    OP_COMPOSITE_EXTRACT = 81,
    OP_COMPOSITE_INSERT = 82,
    OP_U_CONVERT = 113,
    OP_CONVERT_PTR_TO_U = 117,
    OP_CONVERT_U_TO_PTR = 120,
    OP_BITCAST = 124,
    OP_I_ADD = 128,
    OP_I_SUB = 130,
    OP_I_MUL = 132,
    OP_S_DIV = 135,
    OP_I_ADD_CARRY = 149,
    OP_I_SUB_BORROW = 150,
    OP_U_MUL_EXTENDED = 151,
    OP_S_MUL_EXTENDED = 152,
    OP_SELECT = 169,
    OP_I_EQUAL = 170,
    OP_I_NOT_EQUAL = 171,
    OP_U_LESS_THAN = 176,
    OP_SHIFT_RIGHT_LOGICAL = 194,
    OP_SHIFT_RIGHT_ARITHMETIC = 195,
    OP_SHIFT_LEFT_LOGICAL = 196,
    OP_CONTROL_BARRIER = 224,
    OP_LABEL = 248,
    OP_BRANCH_CONDITIONAL = 250,
    OP_RETURN = 253,
    OP_SIZE_OF = 321,
    OP_EXECUTION_MODE_ID = 331,
    OP_DECORATE_ID = 332,
    OP_COPY_LOGICAL = 400,
    OP_PTR_EQUAL = 401,
    OP_PTR_NOT_EQUAL = 402,
    OP_PTR_DIFF = 403,
    OP_DECORATE_STRING = 5632,
    OP_MEMBER_DECORATE_STRING = 5633,
};

/* Word 0 holds the length and the opcode. An instruction with a value has its type in word 1 and its id in word 2. */
typedef const uint32_t *spirv_instruction;
typedef ARRAY(uint32_t) word_list;

struct spirv_module {
    ARRAY(spirv_instruction) instructions;
    ARRAY(spirv_instruction) definitions; /* of types and values, by id */
    word_list declarations, functions;    /* the output: all before the first function, and the rest */
};

struct spirv_module spirv_read(const void *bytes, size_t size);
word_list spirv_finish(struct spirv_module *module);

/* All of these end the process if the module is damaged. */
unsigned spirv_opcode(spirv_instruction instruction);
unsigned spirv_length(spirv_instruction instruction);
uint32_t spirv_word(spirv_instruction instruction, unsigned index);
spirv_instruction spirv_definition(const struct spirv_module *module, uint32_t id);
uint32_t spirv_type_of(const struct spirv_module *module, uint32_t id);
uint32_t spirv_constant_value(const struct spirv_module *module, uint32_t id);

uint32_t spirv_new_id(struct spirv_module *module);
void spirv_emit(struct spirv_module *module, unsigned opcode, const uint32_t *operands, size_t count);
#define SPIRV_EMIT(module, opcode, ...)                                                                                \
    spirv_emit(module, opcode, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

/* Emits an instruction with a new id, and returns that. The type is 0 for an instruction that has none.
 * Types and constants join the declarations. */
uint32_t spirv_define(struct spirv_module *module, unsigned opcode, uint32_t type, const uint32_t *operands,
                      size_t count);
#define SPIRV_DEFINE(module, opcode, type, ...)                                                                        \
    spirv_define(module, opcode, type, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

#endif
