#define SPV_ENABLE_UTILITY_CODE
#include "compiler/spirv/module.h"

#include "compiler/support/fail.h"

#include <string.h>

/* The header has only an inline definition. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum {
    HEADER_WORDS = 5,
    BOUND_WORD = 3,
    UNIVERSAL_ID_BOUND = 4194303,
    COMPOSITE_CONSTRUCT_CONTINUED = 6096, /* newer than Debian 12's header */
};

typedef ARRAY(uint32_t) word_list;

const char *spirv_name(const char *kind, uint32_t number)
{
    static const struct {
        char kind[sizeof "ExecutionMode"];
        uint32_t number;
        const char *name;
    } names[] = {
#include "spirv_names.inc"
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].number == number && !strcmp(names[i].kind, kind))
            return names[i].name;
    return arena_format("%s %u", strcmp(kind, "Op") ? kind : "opcode", number);
}

static uint32_t take_id(struct spirv_instruction *instruction, uint32_t bound)
{
    if (!instruction->count || !instruction->operands[0] || instruction->operands[0] >= bound)
        fail("the SPIR-V module is damaged: an id is out of range (%s, at word %zu)",
             spirv_name("Op", instruction->opcode), instruction->position);
    instruction->count--;
    return *instruction->operands++;
}

static bool is_continuation(uint32_t opcode)
{
    return opcode == SpvOpTypeStructContinuedINTEL || opcode == SpvOpConstantCompositeContinuedINTEL ||
           opcode == SpvOpSpecConstantCompositeContinuedINTEL || opcode == COMPOSITE_CONSTRUCT_CONTINUED;
}

/* A composite with more parts than one instruction holds becomes one instruction all the same. */
static void extend(struct spirv_instruction *whole, const struct spirv_instruction *rest, word_list *joined)
{
    if (whole->operands != joined->items) {
        *joined = (word_list){0};
        for (uint32_t i = 0; i < whole->count; i++)
            PUSH(*joined, whole->operands[i]);
    }
    for (uint32_t i = 0; i < rest->count; i++)
        PUSH(*joined, rest->operands[i]);
    whole->operands = joined->items;
    whole->count = joined->count;
}

struct spirv_module spirv_parse(const uint32_t *words, size_t count)
{
    if (count < HEADER_WORDS || words[0] != SpvMagicNumber)
        fail("the program is not SPIR-V");
    struct spirv_module module = {.id_bound = words[BOUND_WORD]};
    if (module.id_bound > UNIVERSAL_ID_BOUND && module.id_bound > count)
        fail("the SPIR-V module is damaged: it claims %u ids", module.id_bound);
    word_list joined = {0};
    for (size_t at = HEADER_WORDS, length; at < count; at += length) {
        length = words[at] >> SpvWordCountShift;
        if (!length || length > count - at)
            fail("the SPIR-V module is damaged: the instruction at word %zu has an impossible length", at);
        struct spirv_instruction instruction = {.opcode = words[at] & SpvOpCodeMask,
                                                .count = (uint32_t)length - 1,
                                                .operands = words + at + 1,
                                                .position = at};
        bool has_result, has_type;
        SpvHasResultAndType(instruction.opcode, &has_result, &has_type);
        instruction.type = has_type ? take_id(&instruction, module.id_bound) : 0;
        instruction.result = has_result ? take_id(&instruction, module.id_bound) : 0;
        if (is_continuation(instruction.opcode) && module.instructions.count)
            extend(&module.instructions.items[module.instructions.count - 1], &instruction, &joined);
        else
            PUSH(module.instructions, instruction);
    }
    return module;
}
