#include "compiler/spirv/module.h"

#include "compiler/support/fail.h"

#include <stdbool.h>
#include <string.h>

enum { MAGIC = 0x07230203, BOUND_WORD = 3, HEADER_WORDS = 5, LARGEST_BOUND = 4194303, CAPABILITY_LINKAGE = 5 };

static void require(bool condition, const char *fault)
{
    if (!condition)
        fail("the SPIR-V module is damaged: %s", fault);
}

unsigned spirv_opcode(spirv_instruction instruction)
{
    return instruction[0] & 0xffff;
}

unsigned spirv_length(spirv_instruction instruction)
{
    return instruction[0] >> 16;
}

uint32_t spirv_word(spirv_instruction instruction, unsigned index)
{
    require(index < spirv_length(instruction), "an instruction lacks an operand");
    return instruction[index];
}

static spirv_instruction find_definition(const struct spirv_module *module, uint32_t id)
{
    return id < module->definitions.count ? module->definitions.items[id] : NULL;
}

spirv_instruction spirv_definition(const struct spirv_module *module, uint32_t id)
{
    require(find_definition(module, id), "an id has no definition");
    return find_definition(module, id);
}

uint32_t spirv_type_of(const struct spirv_module *module, uint32_t id)
{
    return spirv_word(spirv_definition(module, id), 1);
}

uint32_t spirv_constant_value(const struct spirv_module *module, uint32_t id)
{
    spirv_instruction constant = spirv_definition(module, id);
    if (spirv_opcode(constant) != OP_CONSTANT && spirv_opcode(constant) != OP_SPEC_CONSTANT)
        fail("SPIR-V id %u: a size or an alignment that is computed from other constants is not supported here", id);
    return spirv_word(constant, 3);
}

static bool is_type(unsigned opcode)
{
    return opcode >= OP_TYPE_VOID && opcode < OP_TYPE_FORWARD_POINTER;
}

/* No table of opcodes is needed. Names and decorations precede all types, so an instruction whose first operand is a
 * type that is already defined can only be giving a value that type. */
static void record_definition(struct spirv_module *module, spirv_instruction instruction)
{
    if (spirv_length(instruction) < 2)
        return;
    spirv_instruction first = find_definition(module, instruction[1]);
    bool has_value = first && is_type(spirv_opcode(first)) && spirv_opcode(instruction) != OP_TYPE_FORWARD_POINTER;
    if (!has_value && !is_type(spirv_opcode(instruction)))
        return;
    uint32_t id = spirv_word(instruction, is_type(spirv_opcode(instruction)) ? 1 : 2);
    require(id < module->definitions.count && !find_definition(module, id), "an id is out of range, or defined twice");
    module->definitions.items[id] = instruction;
}

/* A module that was cut between two instructions would otherwise build, with kernels missing. */
static void require_whole(const struct spirv_module *module)
{
    bool has_purpose = false, is_in_function = false;
    FOR_EACH (instruction, module->instructions) {
        unsigned opcode = spirv_opcode(*instruction);
        if (opcode == OP_ENTRY_POINT)
            require(find_definition(module, spirv_word(*instruction, 2)), "it is truncated before a kernel");
        has_purpose |=
            opcode == OP_ENTRY_POINT || (opcode == OP_CAPABILITY && spirv_word(*instruction, 1) == CAPABILITY_LINKAGE);
        is_in_function = opcode == OP_FUNCTION || (is_in_function && opcode != OP_FUNCTION_END);
    }
    require(has_purpose, "it has neither a kernel nor the Linkage capability");
    require(!is_in_function, "it is truncated inside a function");
}

struct spirv_module spirv_read(const void *bytes, size_t size)
{
    size_t count = size / sizeof(uint32_t);
    uint32_t *words = memcpy(NEW(uint32_t, count), bytes, count * sizeof(uint32_t));
    require(count >= HEADER_WORDS && words[0] == MAGIC && words[BOUND_WORD] <= LARGEST_BOUND, "its header is wrong");

    struct spirv_module module = {0};
    for (unsigned i = 0; i < HEADER_WORDS; i++)
        PUSH(module.declarations, words[i]);
    while (module.definitions.count < words[BOUND_WORD])
        spirv_new_id(&module);
    for (size_t at = HEADER_WORDS; at < count; at += spirv_length(words + at)) {
        require(spirv_length(words + at) && spirv_length(words + at) <= count - at, "it is truncated");
        PUSH(module.instructions, words + at);
        record_definition(&module, words + at);
    }
    require_whole(&module);
    return module;
}

word_list spirv_finish(struct spirv_module *module)
{
    module->declarations.items[BOUND_WORD] = module->definitions.count;
    FOR_EACH (word, module->functions)
        PUSH(module->declarations, *word);
    return module->declarations;
}

uint32_t spirv_new_id(struct spirv_module *module)
{
    PUSH(module->definitions, NULL);
    return module->definitions.count - 1;
}

void spirv_emit(struct spirv_module *module, unsigned opcode, const uint32_t *operands, size_t count)
{
    bool is_declaration = (opcode >= OP_TYPE_VOID && opcode <= OP_CONSTANT_NULL) || opcode == OP_UNDEF;
    bool in_functions = module->functions.count || opcode == OP_FUNCTION;
    word_list *output = in_functions && !is_declaration ? &module->functions : &module->declarations;
    PUSH(*output, (uint32_t)(count + 1) << 16 | opcode);
    for (size_t i = 0; i < count; i++)
        PUSH(*output, operands[i]);
}

uint32_t spirv_define(struct spirv_module *module, unsigned opcode, uint32_t type, const uint32_t *operands,
                      size_t count)
{
    uint32_t id = spirv_new_id(module);
    word_list words = {0};
    if (type)
        PUSH(words, type);
    PUSH(words, id);
    for (size_t i = 0; i < count; i++)
        PUSH(words, operands[i]);
    spirv_emit(module, opcode, words.items, words.count);
    return id;
}
