#include "toolchain/spirv.h"

#include <stdbool.h>
#include <string.h>

enum {
    SPIRV_MAGIC = 0x07230203,
    NEWEST_VERSION = 0x00010600,
    HEADER_WORDS = 5,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_DECORATE = 71,
    DECORATION_SPEC_ID = 1,
};

/* An instruction's first word holds its length in words and its opcode. */
#define LENGTH(instruction) ((instruction)[0] >> 16)
#define OPCODE(instruction) ((instruction)[0] & 0xffff)

struct words {
    const uint32_t *first, *end;
};

static struct words instructions_of(const void *module, size_t size)
{
    return (struct words){(const uint32_t *)module + HEADER_WORDS, (const uint32_t *)module + size / sizeof(uint32_t)};
}

const char *spirv_prepare(void *module, size_t size)
{
    uint32_t *words = module;
    if (size < HEADER_WORDS * sizeof *words || (words[0] != SPIRV_MAGIC && words[0] != __builtin_bswap32(SPIRV_MAGIC)))
        return "is not SPIR-V";
    if (words[0] != SPIRV_MAGIC)
        for (size_t index = 0; index < size / sizeof *words; index++)
            words[index] = __builtin_bswap32(words[index]);
    if (words[1] > NEWEST_VERSION)
        return "is newer than SPIR-V 1.6";
    struct words all = instructions_of(module, size);
    for (const uint32_t *at = all.first; at < all.end; at += LENGTH(at))
        if (LENGTH(at) == 0 || LENGTH(at) > all.end - at)
            return "is truncated or damaged";
    return size % sizeof *words ? "is not a whole number of words" : NULL;
}

/* The instruction with an opcode in this range whose word at `position` is the id, or null. */
static const uint32_t *find(struct words all, uint32_t first_opcode, uint32_t last_opcode, unsigned position,
                            uint32_t id)
{
    for (const uint32_t *at = all.first; at < all.end; at += LENGTH(at))
        if (OPCODE(at) >= first_opcode && OPCODE(at) <= last_opcode && LENGTH(at) >= 3 && at[position] == id)
            return at;
    return NULL;
}

/* Several constants may share an id. This finds the next one, and moves `rest` past its decoration. */
static const uint32_t *next_constant(struct words all, struct words *rest, uint32_t id)
{
    while (rest->first < rest->end) {
        const uint32_t *at = rest->first;
        rest->first += LENGTH(at);
        if (OPCODE(at) == OP_DECORATE && LENGTH(at) == 4 && at[2] == DECORATION_SPEC_ID && at[3] == id)
            return find(all, OP_SPEC_CONSTANT_TRUE, OP_SPEC_CONSTANT, 2, at[1]);
    }
    return NULL;
}

static size_t size_of(struct words all, const uint32_t *constant)
{
    if (OPCODE(constant) != OP_SPEC_CONSTANT)
        return 1;
    const uint32_t *type = find(all, OP_TYPE_INT, OP_TYPE_FLOAT, 1, constant[1]);
    size_t size = type ? type[2] / 8 : 0;
    return size <= (LENGTH(constant) - 3) * sizeof *constant ? size : 0;
}

size_t spirv_constant_size(const void *module, size_t size, uint32_t id)
{
    struct words all = instructions_of(module, size), rest = all;
    const uint32_t *constant = next_constant(all, &rest, id);
    return constant ? size_of(all, constant) : 0;
}

void spirv_set_constant(void *module, size_t size, uint32_t id, const void *value)
{
    size_t value_size = spirv_constant_size(module, size, id);
    struct words all = instructions_of(module, size), rest = all;
    for (uint32_t *constant; (constant = (uint32_t *)next_constant(all, &rest, id));) {
        if (size_of(all, constant) != value_size)
            continue;
        if (OPCODE(constant) == OP_SPEC_CONSTANT)
            memcpy(constant + 3, value, value_size);
        else
            constant[0] =
                LENGTH(constant) << 16 | (*(const char *)value ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE);
    }
}
