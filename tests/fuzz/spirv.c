/* The input is a SPIR-V module, for the driver's reader and then the compiler's parser. This file stands in for the
 * compiler's arena, with a block for each request so that overruns show, and for its way of ending the process. */
#include "toolchain/spirv.h"
#include "compiler/spirv/module.h"
#include "compiler/support/fail.h"
#include "fuzz.h"
#include "toolchain/text.h"

#include <setjmp.h>

enum { MOST_BYTES = 1 << 20, CONSTANT_IDS = 8 };

static jmp_buf on_failure;
static struct text blocks;
static size_t bytes_allocated;

void fail(const char *format, ...)
{
    (void)format;
    longjmp(on_failure, 1);
}

void *arena_allocate(size_t size)
{
    if ((bytes_allocated += size) > MOST_BYTES)
        fail("out of memory");
    void *block = calloc(1, size ? size : 1);
    text_append(&blocks, (const void *)&block, sizeof block);
    return block;
}

void *array_make_room(void *items, unsigned count, unsigned *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 1;
    return memcpy(arena_allocate(*capacity * item_size), count ? items : "", count * item_size);
}

char *arena_format(const char *format, ...)
{
    return (char *)format;
}

static void empty_arena(void)
{
    for (size_t index = 0; index < blocks.size / sizeof(void *); index++)
        free(((void **)blocks.data)[index]);
    text_free(&blocks);
    bytes_allocated = 0;
}

static void specialise(void *words, size_t size)
{
    for (uint32_t id = 0; id < CONSTANT_IDS; id++) {
        size_t value_size = spirv_constant_size(words, size, id);
        char *value = value_size ? calloc(1, value_size) : NULL;
        if (value)
            spirv_set_constant(words, size, id, value);
        free(value);
    }
    PROMISE(!spirv_prepare(words, size));
}

static void parse(const void *words, size_t size)
{
    if (setjmp(on_failure))
        return;
    struct spirv_module module = spirv_parse(words, size / sizeof(uint32_t));
    size_t operands = 0;
    FOR_EACH (instruction, module.instructions) {
        PROMISE(instruction->result < module.id_bound || !instruction->result);
        operands += instruction->count;
    }
    PROMISE(operands < size / sizeof(uint32_t));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *words = exact_copy(data, size);
    if (!spirv_prepare(words, size)) {
        specialise(words, size);
        parse(words, size);
        empty_arena();
    }
    free(words);
    return 0;
}
