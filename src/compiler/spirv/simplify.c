/* llvm-spirv 15 crashes on some valid instructions, or mistranslates them. Each is rewritten here with others that it
 * knows. Results keep their ids, so the rest of the module is untouched. */
#include "compiler/spirv/simplify.h"

#include "compiler/spirv/barriers.h"
#include "compiler/support/fail.h"

#include <stdbool.h>
#include <string.h>

enum {
    ADDRESSING_PHYSICAL_64 = 2,
    STORAGE_FUNCTION = 7,
    MEMORY_VOLATILE = 1,
    MEMORY_ALIGNED = 2,
    MODE_LOCAL_SIZE = 17,
    MODE_LOCAL_SIZE_ID = 38,
    DECORATION_ALIGNMENT = 44,
    DECORATION_ALIGNMENT_ID = 46,
    OPENCL_S_MUL_HI = 160,
    OPENCL_U_MUL_HI = 203,
    MAX_NESTING = 255,
};

struct rewriter {
    struct spirv_module *module;
    spirv_instruction instruction;
    uint32_t opencl_instructions; /* the id of the extended instruction set */
    struct barrier_chooser barrier_chooser;
};

static uint32_t word(const struct rewriter *rewriter, unsigned index)
{
    return spirv_word(rewriter->instruction, index);
}

static unsigned kind_of(const struct spirv_module *module, uint32_t type)
{
    return spirv_opcode(spirv_definition(module, type));
}

static uint32_t member_count(const struct spirv_module *module, uint32_t type)
{
    spirv_instruction definition = spirv_definition(module, type);
    if (spirv_opcode(definition) == OP_TYPE_STRUCT)
        return spirv_length(definition) - 2;
    uint32_t length = spirv_word(definition, 3);
    return spirv_opcode(definition) == OP_TYPE_ARRAY ? spirv_constant_value(module, length) : length;
}

static uint32_t member_type(const struct spirv_module *module, uint32_t type, uint32_t index)
{
    return spirv_word(spirv_definition(module, type), kind_of(module, type) == OP_TYPE_STRUCT ? 2 + index : 2);
}

/* A scalar, or a vector of equal elements. */
static void emit_constant(struct spirv_module *module, uint32_t type, uint32_t id, uint32_t value)
{
    word_list words = {0};
    PUSH(words, type);
    PUSH(words, id);
    if (kind_of(module, type) != OP_TYPE_VECTOR) {
        PUSH(words, value);
        if (spirv_word(spirv_definition(module, type), 2) == 64)
            PUSH(words, 0);
        spirv_emit(module, OP_CONSTANT, words.items, words.count);
        return;
    }
    uint32_t element = spirv_new_id(module);
    emit_constant(module, member_type(module, type, 0), element, value);
    for (uint32_t i = 0; i < member_count(module, type); i++)
        PUSH(words, element);
    spirv_emit(module, OP_CONSTANT_COMPOSITE, words.items, words.count);
}

static bool rewrite_null(struct rewriter *rewriter)
{
    unsigned kind = kind_of(rewriter->module, word(rewriter, 1));
    if (kind == OP_TYPE_BOOL)
        SPIRV_EMIT(rewriter->module, OP_CONSTANT_FALSE, word(rewriter, 1), word(rewriter, 2));
    else if (kind == OP_TYPE_INT || kind == OP_TYPE_FLOAT)
        emit_constant(rewriter->module, word(rewriter, 1), word(rewriter, 2), 0);
    else
        return false;
    return true;
}

static void emit_composite(struct spirv_module *module, uint32_t type, uint32_t id, word_list members)
{
    uint32_t partial = members.count ? spirv_new_id(module) : id;
    SPIRV_EMIT(module, OP_UNDEF, type, partial);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t next = i + 1 == members.count ? id : spirv_new_id(module);
        SPIRV_EMIT(module, OP_COMPOSITE_INSERT, type, next, members.items[i], partial, i);
        partial = next;
    }
}

/* The translator can only construct constants. A vector may be made of shorter vectors. */
static bool rewrite_construct(struct rewriter *rewriter)
{
    struct spirv_module *module = rewriter->module;
    word_list members = {0};
    for (unsigned i = 3; i < spirv_length(rewriter->instruction); i++) {
        uint32_t part = word(rewriter, i), type = spirv_type_of(module, part);
        if (kind_of(module, word(rewriter, 1)) == OP_TYPE_VECTOR && kind_of(module, type) == OP_TYPE_VECTOR)
            for (uint32_t j = 0; j < member_count(module, type); j++)
                PUSH(members, SPIRV_DEFINE(module, OP_COMPOSITE_EXTRACT, member_type(module, type, j), part, j));
        else
            PUSH(members, part);
    }
    emit_composite(module, word(rewriter, 1), word(rewriter, 2), members);
    return true;
}

struct typed_id {
    uint32_t type, id;
};

static void emit_logical_copy(struct spirv_module *module, struct typed_id to, struct typed_id from, unsigned depth)
{
    if (depth > MAX_NESTING)
        fail("the SPIR-V module is damaged: a type contains itself");
    word_list members = {0};
    for (uint32_t i = 0; i < member_count(module, to.type); i++) {
        struct typed_id source = {.type = member_type(module, from.type, i)};
        source.id = SPIRV_DEFINE(module, OP_COMPOSITE_EXTRACT, source.type, from.id, i);
        struct typed_id copy = {member_type(module, to.type, i), source.id};
        if (copy.type != source.type) {
            copy.id = spirv_new_id(module);
            emit_logical_copy(module, copy, source, depth + 1);
        }
        PUSH(members, copy.id);
    }
    emit_composite(module, to.type, to.id, members);
}

static bool rewrite_copy_logical(struct rewriter *rewriter)
{
    struct typed_id from = {spirv_type_of(rewriter->module, word(rewriter, 3)), word(rewriter, 3)};
    emit_logical_copy(rewriter->module, (struct typed_id){word(rewriter, 1), word(rewriter, 2)}, from, 0);
    return true;
}

static uint32_t define_long_type(struct spirv_module *module)
{
    return SPIRV_DEFINE(module, OP_TYPE_INT, 0, 64, 0);
}

/* The distance from a pointer to the next element. LLVM folds it to a constant. */
static uint32_t define_pointee_size(struct spirv_module *module, uint32_t type, uint32_t pointer)
{
    uint32_t one = SPIRV_DEFINE(module, OP_CONSTANT, define_long_type(module), 1, 0);
    uint32_t next = SPIRV_DEFINE(module, OP_PTR_ACCESS_CHAIN, spirv_type_of(module, pointer), pointer, one);
    uint32_t end = SPIRV_DEFINE(module, OP_CONVERT_PTR_TO_U, type, next);
    return SPIRV_DEFINE(module, OP_I_SUB, type, end, SPIRV_DEFINE(module, OP_CONVERT_PTR_TO_U, type, pointer));
}

/* Gives the instruction its result, from a 64-bit value. */
static void emit_narrowed(struct rewriter *rewriter, uint32_t value)
{
    bool same_width = spirv_word(spirv_definition(rewriter->module, word(rewriter, 1)), 2) == 64;
    SPIRV_EMIT(rewriter->module, same_width ? OP_BITCAST : OP_U_CONVERT, word(rewriter, 1), word(rewriter, 2), value);
}

static bool rewrite_size_of(struct rewriter *rewriter)
{
    uint32_t size = define_pointee_size(rewriter->module, define_long_type(rewriter->module), word(rewriter, 3));
    emit_narrowed(rewriter, size);
    return true;
}

static bool rewrite_pointer_pair(struct rewriter *rewriter)
{
    struct spirv_module *module = rewriter->module;
    unsigned opcode = spirv_opcode(rewriter->instruction);
    uint32_t type = define_long_type(module);
    uint32_t left = SPIRV_DEFINE(module, OP_CONVERT_PTR_TO_U, type, word(rewriter, 3));
    uint32_t right = SPIRV_DEFINE(module, OP_CONVERT_PTR_TO_U, type, word(rewriter, 4));
    if (opcode != OP_PTR_DIFF) {
        SPIRV_EMIT(module, opcode == OP_PTR_EQUAL ? OP_I_EQUAL : OP_I_NOT_EQUAL, word(rewriter, 1), word(rewriter, 2),
                   left, right);
        return true;
    }
    uint32_t bytes = SPIRV_DEFINE(module, OP_I_SUB, type, left, right);
    uint32_t size = define_pointee_size(module, type, word(rewriter, 3));
    emit_narrowed(rewriter, SPIRV_DEFINE(module, OP_S_DIV, type, bytes, size));
    return true;
}

/* The translator knows only the sized copy, with one set of memory operands. Alignments are mere promises. */
static bool rewrite_copy_memory(struct rewriter *rewriter)
{
    struct spirv_module *module = rewriter->module;
    bool sized = spirv_opcode(rewriter->instruction) == OP_COPY_MEMORY_SIZED;
    uint32_t size =
        sized ? word(rewriter, 3) : define_pointee_size(module, define_long_type(module), word(rewriter, 1));
    uint32_t access = MEMORY_ALIGNED;
    for (unsigned i = sized ? 4 : 3; i < spirv_length(rewriter->instruction); i++) {
        access |= word(rewriter, i) & MEMORY_VOLATILE;
        i += (word(rewriter, i) & MEMORY_ALIGNED) != 0;
    }
    SPIRV_EMIT(module, OP_COPY_MEMORY_SIZED, word(rewriter, 1), word(rewriter, 2), size, access, 1);
    return true;
}

/* The translator would make an initialised variable a global one, which all work-items share. */
static bool rewrite_variable(struct rewriter *rewriter)
{
    if (word(rewriter, 3) != STORAGE_FUNCTION || spirv_length(rewriter->instruction) < 5)
        return false;
    SPIRV_EMIT(rewriter->module, OP_VARIABLE, word(rewriter, 1), word(rewriter, 2), STORAGE_FUNCTION);
    SPIRV_EMIT(rewriter->module, OP_STORE, word(rewriter, 2), word(rewriter, 4));
    return true;
}

static bool rewrite_bitcast(struct rewriter *rewriter)
{
    struct spirv_module *module = rewriter->module;
    unsigned to = kind_of(module, word(rewriter, 1)), from = kind_of(module, spirv_type_of(module, word(rewriter, 3)));
    if ((to == OP_TYPE_POINTER) == (from == OP_TYPE_POINTER))
        return false;
    SPIRV_EMIT(module, to == OP_TYPE_POINTER ? OP_CONVERT_U_TO_PTR : OP_CONVERT_PTR_TO_U, word(rewriter, 1),
               word(rewriter, 2), word(rewriter, 3));
    return true;
}

/* LLVM wants both operands of one width. */
static bool rewrite_shift(struct rewriter *rewriter)
{
    struct spirv_module *module = rewriter->module;
    uint32_t type = word(rewriter, 1);
    if (spirv_type_of(module, word(rewriter, 4)) == type)
        return false;
    uint32_t distance = SPIRV_DEFINE(module, OP_U_CONVERT, type, word(rewriter, 4));
    SPIRV_EMIT(module, spirv_opcode(rewriter->instruction), type, word(rewriter, 2), word(rewriter, 3), distance);
    return true;
}

/* 1 where left is below right, and else 0. */
static uint32_t define_below(struct spirv_module *module, uint32_t type, uint32_t left, uint32_t right)
{
    uint32_t condition_type = spirv_define(module, OP_TYPE_BOOL, 0, NULL, 0);
    if (kind_of(module, type) == OP_TYPE_VECTOR)
        condition_type = SPIRV_DEFINE(module, OP_TYPE_VECTOR, 0, condition_type, member_count(module, type));
    uint32_t zero = spirv_new_id(module), one = spirv_new_id(module);
    emit_constant(module, type, zero, 0);
    emit_constant(module, type, one, 1);
    return SPIRV_DEFINE(module, OP_SELECT, type, SPIRV_DEFINE(module, OP_U_LESS_THAN, condition_type, left, right), one,
                        zero);
}

/* Arithmetic whose result is a low half and a high half. */
static bool rewrite_extended(struct rewriter *rewriter)
{
    struct spirv_module *module = rewriter->module;
    unsigned opcode = spirv_opcode(rewriter->instruction);
    uint32_t left = word(rewriter, 3), right = word(rewriter, 4), type = spirv_type_of(module, left);
    uint32_t halves[2];
    if (opcode == OP_I_ADD_CARRY) {
        halves[0] = SPIRV_DEFINE(module, OP_I_ADD, type, left, right);
        halves[1] = define_below(module, type, halves[0], left);
    } else if (opcode == OP_I_SUB_BORROW) {
        halves[0] = SPIRV_DEFINE(module, OP_I_SUB, type, left, right);
        halves[1] = define_below(module, type, left, right);
    } else {
        halves[0] = SPIRV_DEFINE(module, OP_I_MUL, type, left, right);
        halves[1] = SPIRV_DEFINE(module, OP_EXT_INST, type, rewriter->opencl_instructions,
                                 opcode == OP_S_MUL_EXTENDED ? OPENCL_S_MUL_HI : OPENCL_U_MUL_HI, left, right);
    }
    emit_composite(module, word(rewriter, 1), word(rewriter, 2), (word_list){halves, 2, 2});
    return true;
}

/* The memory model follows the imports, so one more can go just before it. */
static bool rewrite_memory_model(struct rewriter *rewriter)
{
    if (word(rewriter, 1) != ADDRESSING_PHYSICAL_64)
        fail("this device needs SPIR-V with the Physical64 addressing model");
    uint32_t name[3] = {0};
    memcpy(name, "OpenCL.std", sizeof "OpenCL.std");
    rewriter->opencl_instructions = spirv_define(rewriter->module, OP_EXT_INST_IMPORT, 0, name, COUNT_OF(name));
    return false;
}

/* The other modes that take ids are hints. */
static bool rewrite_execution_mode(struct rewriter *rewriter)
{
    struct spirv_module *module = rewriter->module;
    if (word(rewriter, 2) == MODE_LOCAL_SIZE_ID)
        SPIRV_EMIT(module, OP_EXECUTION_MODE, word(rewriter, 1), MODE_LOCAL_SIZE,
                   spirv_constant_value(module, word(rewriter, 3)), spirv_constant_value(module, word(rewriter, 4)),
                   spirv_constant_value(module, word(rewriter, 5)));
    return true;
}

/* The other decorations that take ids or strings are hints. */
static bool rewrite_decoration(struct rewriter *rewriter)
{
    if (spirv_opcode(rewriter->instruction) == OP_DECORATE_ID && word(rewriter, 2) == DECORATION_ALIGNMENT_ID)
        SPIRV_EMIT(rewriter->module, OP_DECORATE, word(rewriter, 1), DECORATION_ALIGNMENT,
                   spirv_constant_value(rewriter->module, word(rewriter, 3)));
    return true;
}

/* Returns whether the instruction has been replaced. */
static bool rewrite(struct rewriter *rewriter)
{
    switch (spirv_opcode(rewriter->instruction)) {
    case OP_MEMORY_MODEL: return rewrite_memory_model(rewriter);
    case OP_EXECUTION_MODE_ID: return rewrite_execution_mode(rewriter);
    case OP_DECORATE_ID:
    case OP_DECORATE_STRING:
    case OP_MEMBER_DECORATE_STRING: return rewrite_decoration(rewriter);
    case OP_CONSTANT_NULL: return rewrite_null(rewriter);
    case OP_VARIABLE: return rewrite_variable(rewriter);
    case OP_COMPOSITE_CONSTRUCT: return rewrite_construct(rewriter);
    case OP_COPY_LOGICAL: return rewrite_copy_logical(rewriter);
    case OP_COPY_MEMORY:
    case OP_COPY_MEMORY_SIZED: return rewrite_copy_memory(rewriter);
    case OP_SIZE_OF: return rewrite_size_of(rewriter);
    case OP_PTR_EQUAL:
    case OP_PTR_NOT_EQUAL:
    case OP_PTR_DIFF: return rewrite_pointer_pair(rewriter);
    case OP_BITCAST: return rewrite_bitcast(rewriter);
    case OP_SHIFT_RIGHT_LOGICAL:
    case OP_SHIFT_RIGHT_ARITHMETIC:
    case OP_SHIFT_LEFT_LOGICAL: return rewrite_shift(rewriter);
    case OP_I_ADD_CARRY:
    case OP_I_SUB_BORROW:
    case OP_U_MUL_EXTENDED:
    case OP_S_MUL_EXTENDED: return rewrite_extended(rewriter);
    case OP_CONTROL_BARRIER:
        spirv_emit_barrier(rewriter->module, rewriter->instruction, &rewriter->barrier_chooser);
        return true;
    default: return false;
    }
}

void spirv_simplify(struct spirv_module *module)
{
    struct rewriter rewriter = {.module = module};
    FOR_EACH (instruction, module->instructions) {
        rewriter.instruction = *instruction;
        if (!rewrite(&rewriter))
            spirv_emit(module, spirv_opcode(*instruction), *instruction + 1, spirv_length(*instruction) - 1);
    }
    spirv_emit_barrier_chooser(module, &rewriter.barrier_chooser);
}
