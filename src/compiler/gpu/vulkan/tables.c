/* Constant data lies in a buffer, since only there can a pointer reach it. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/gpu/vulkan/constants.h"
#include "compiler/support/constants.h"
#include "util/numbers.h"

#include <stddef.h>
#include <string.h>

struct tables {
    struct shader *shader;
    struct map offsets;
};

static uint64_t offset_of_table(const struct tables *tables, LLVMValueRef global)
{
    return LLVMConstIntGetZExtValue(map_get(&tables->offsets, global));
}

static void write_scalar(const struct tables *tables, LLVMValueRef constant, uint64_t offset)
{
    struct shader *shader = tables->shader;
    uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(shader->module), LLVMTypeOf(constant));
    for (unsigned done = 0; done < size; done += sizeof(uint64_t)) {
        struct evaluated value =
            evaluate(shader->module, size > sizeof(uint64_t) ? bits_of_integer(constant, 8 * done, 64) : constant);
        if (value.base) {
            value.number += offset_of_table(tables, value.base);
            PUSH(shader->relocations, (uint32_t)offset);
        }
        memcpy(shader->tables.items + offset + done, &value.number, min_size(size - done, sizeof value.number));
    }
}

static void write_constant(const struct tables *tables, LLVMValueRef constant, uint64_t offset)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return;
    if (!member_count(type))
        write_scalar(tables, constant, offset);
    for (unsigned i = 0; i < member_count(type); i++)
        write_constant(tables, member_of(constant, i), offset + member_offset(tables->shader->module, type, i));
}

static LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef global, void *context)
{
    const struct tables *tables = context;
    LLVMValueRef field = build_byte_offset(builder, LLVMGetParam(tables->shader->function, 0),
                                           const_i64(offsetof(struct vulkan_launch, tables)));
    LLVMValueRef start = LLVMBuildLoad2(builder, pointer_type(SPACE_GLOBAL), field, "");
    return LLVMBuildPointerCast(builder, build_byte_offset(builder, start, map_get(&tables->offsets, global)),
                                LLVMTypeOf(global), "");
}

void gather_tables(struct shader *shader)
{
    struct tables tables = {.shader = shader};
    uint64_t size = has_trait(shader, VULKAN_LOADS_WHEN_IDLE) ? ROUND_MULTIPLE : 0;
    FOR_EACH_GLOBAL (global, shader->module) {
        expand_constants_around(global);
        if (space_of(global) == SPACE_LOCAL)
            continue;
        size = align_up(size, max_size(LLVMGetAlignment(global), ROUND_MULTIPLE));
        map_put(&tables.offsets, global, const_i64(size));
        size += size_of(shader->module, LLVMGlobalGetValueType(global));
    }
    shader->tables.count = (unsigned)align_up(size, ROUND_MULTIPLE);
    shader->tables.items = NEW(uint8_t, shader->tables.count);
    FOR_EACH_GLOBAL (global, shader->module) {
        if (space_of(global) == SPACE_LOCAL)
            continue;
        write_constant(&tables, LLVMGetInitializer(global), offset_of_table(&tables, global));
        replace_in_each_function(global, build_address, &tables);
    }
}
