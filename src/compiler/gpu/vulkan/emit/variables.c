#include "compiler/gpu/vulkan/emit/variables.h"

#include "compiler/gpu/vulkan/emit/operations.h"
#include "util/numbers.h"

struct known {
    unsigned space;
    uint32_t type, id;
};

/* Each is made at its first use. */
struct memory_ids {
    ARRAY(struct known) known;
    uint32_t local_units;
};

enum { SPACE_INPUT = SPACE_PUSHED - 1, SPACE_UNCHANGING = SPACE_PUSHED - 2, SPACE_TEXTURE = SPACE_PUSHED - 3 };

static uint32_t *slot_for(struct emitter *emitter, unsigned space, uint32_t type)
{
    if (!emitter->memory)
        emitter->memory = NEW(struct memory_ids, 1);
    FOR_EACH (known, emitter->memory->known)
        if (known->space == space && known->type == type)
            return &known->id;
    PUSH(emitter->memory->known, {space, type, 0});
    return &emitter->memory->known.items[emitter->memory->known.count - 1].id;
}

struct unit unit_of_type(struct emitter *emitter, LLVMTypeRef type)
{
    unsigned bytes = (unsigned)size_of(emitter->shader->module, type);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return (struct unit){write_type(emitter, SpvOpTypeVector, WORDS(word_type(emitter), LLVMGetVectorSize(type))),
                             bytes};
    if (bytes >= sizeof(uint32_t))
        return (struct unit){type_id(emitter, parts_of_type(emitter, type).items[0]), bytes};
    return (struct unit){write_type(emitter, SpvOpTypeInt, WORDS(8 * bytes, 0)), bytes};
}

/* A type that is decorated must be no other's. */
static uint32_t write_own_type(struct emitter *emitter, unsigned opcode, struct words operands)
{
    word_list words = {0};
    PUSH(words, new_id(emitter));
    for (unsigned i = 0; i < operands.count; i++)
        PUSH(words, operands.items[i]);
    write_instruction(&emitter->globals, opcode, (struct words){words.items, words.count});
    return words.items[0];
}

static uint32_t write_block(struct emitter *emitter, struct words members)
{
    uint32_t block = write_own_type(emitter, SpvOpTypeStruct, members);
    decorate(emitter, WORDS(block, SpvDecorationBlock));
    for (unsigned i = 0; i < members.count; i++)
        write_instruction(&emitter->decorations, SpvOpMemberDecorate,
                          WORDS(block, i, SpvDecorationOffset, i * (uint32_t)sizeof(uint32_t)));
    return block;
}

static uint32_t emit_chain(struct emitter *emitter, SpvStorageClass storage, uint32_t type, struct words operands)
{
    return write_result(emitter, &emitter->code, SpvOpAccessChain,
                        write_type(emitter, SpvOpTypePointer, WORDS(storage, type)), operands);
}

/* Only the member of a block can be marked as never written, which lets a driver use its scalar or read-only cache. */
static uint32_t point_to_global(struct emitter *emitter, uint32_t address, struct unit unit, bool never_changes)
{
    const SpvStorageClass storage = SpvStorageClassPhysicalStorageBuffer;
    if (unit.bytes < sizeof(uint32_t))
        require_capability(emitter, unit.bytes == 1 ? SpvCapabilityStorageBuffer8BitAccess
                                                    : SpvCapabilityStorageBuffer16BitAccess);
    uint32_t *block = slot_for(emitter, never_changes ? SPACE_UNCHANGING : SPACE_GLOBAL, unit.type);
    if (!*block) {
        *block = write_block(emitter, WORDS(unit.type));
        if (never_changes)
            write_instruction(&emitter->decorations, SpvOpMemberDecorate, WORDS(*block, 0, SpvDecorationNonWritable));
    }
    uint32_t pointer = write_result(emitter, &emitter->code, SpvOpConvertUToPtr,
                                    write_type(emitter, SpvOpTypePointer, WORDS(storage, *block)), WORDS(address));
    return emit_chain(emitter, storage, unit.type, WORDS(pointer, word_id(emitter, 0)));
}

static uint32_t local_length(struct emitter *emitter, struct unit unit)
{
    uint32_t units = (uint32_t)max_size(emitter->shader->header.static_local_bytes / VULKAN_LOCAL_UNIT, 1);
    uint32_t factor = VULKAN_LOCAL_UNIT / unit.bytes, type = word_type(emitter), *count = &emitter->memory->local_units;
    if (!emitter->shader->has_dynamic_local_memory)
        return word_id(emitter, units * factor);
    if (!*count) {
        *count = write_result(emitter, &emitter->globals, SpvOpSpecConstant, type, WORDS(units));
        decorate(emitter, WORDS(*count, SpvDecorationSpecId, VULKAN_LOCAL_UNITS));
    }
    return write_result(emitter, &emitter->globals, SpvOpSpecConstantOp, type,
                        WORDS(SpvOpIMul, *count, word_id(emitter, factor)));
}

/* With an explicit layout there is an array for each unit, and all lie over each other. */
static uint32_t declare_local_view(struct emitter *emitter, struct unit unit)
{
    uint32_t array = write_own_type(emitter, SpvOpTypeArray, WORDS(unit.type, local_length(emitter, unit)));
    if (!has_trait(emitter->shader, VULKAN_EXPLICIT_LAYOUT))
        return write_variable(emitter, SpvStorageClassWorkgroup, array);
    require_capability(emitter, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    if (unit.bytes < sizeof(uint32_t))
        require_capability(emitter, unit.bytes == 1 ? SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR
                                                    : SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
    decorate(emitter, WORDS(array, SpvDecorationArrayStride, unit.bytes));
    uint32_t view = write_variable(emitter, SpvStorageClassWorkgroup, write_block(emitter, WORDS(array)));
    decorate(emitter, WORDS(view, SpvDecorationAliased));
    return view;
}

static uint32_t declare(struct emitter *emitter, unsigned space, struct unit unit)
{
    if (space == SPACE_SHARED)
        return declare_local_view(emitter, unit);
    if (space != SPACE_PUSHED) {
        uint32_t length = word_id(emitter, emitter->shader->array_words.items[space - SPACE_FIRST_ARRAY]);
        return write_variable(emitter, SpvStorageClassFunction,
                              write_type(emitter, SpvOpTypeArray, WORDS(unit.type, length)));
    }
    uint32_t members[VULKAN_PUSHED_WORDS];
    for (unsigned i = 0; i < VULKAN_PUSHED_WORDS; i++)
        members[i] = unit.type;
    return write_variable(emitter, SpvStorageClassPushConstant,
                          write_block(emitter, (struct words){members, emitter->shader->header.pushed_count}));
}

uint32_t emit_pointer(struct emitter *emitter, LLVMValueRef address, struct unit unit, bool never_changes)
{
    unsigned space = space_of(address);
    uint32_t number = only_part_of(emitter, address).id;
    if (space == SPACE_GLOBAL)
        return point_to_global(emitter, number, unit, never_changes);
    uint32_t *variable = slot_for(emitter, space, unit.type);
    if (!*variable)
        *variable = declare(emitter, space, unit);
    if (space != SPACE_SHARED)
        return emit_chain(emitter, space == SPACE_PUSHED ? SpvStorageClassPushConstant : SpvStorageClassFunction,
                          unit.type, WORDS(*variable, number));
    return emit_chain(emitter, SpvStorageClassWorkgroup, unit.type,
                      has_trait(emitter->shader, VULKAN_EXPLICIT_LAYOUT) ? WORDS(*variable, word_id(emitter, 0), number)
                                                                         : WORDS(*variable, number));
}

uint32_t emit_input(struct emitter *emitter, SpvBuiltIn name, int component)
{
    uint32_t word = word_type(emitter), *variable = slot_for(emitter, SPACE_INPUT, name);
    if (!*variable) {
        uint32_t type = component < 0 ? word : write_type(emitter, SpvOpTypeVector, WORDS(word, 3));
        *variable = write_variable(emitter, SpvStorageClassInput, type);
        decorate(emitter, WORDS(*variable, SpvDecorationBuiltIn, name));
    }
    uint32_t pointer = *variable;
    if (component >= 0)
        pointer =
            emit_chain(emitter, SpvStorageClassInput, word, WORDS(pointer, word_id(emitter, (uint32_t)component)));
    return write_result(emitter, &emitter->code, SpvOpLoad, word, WORDS(pointer));
}

struct texture_ids emit_texture(struct emitter *emitter, unsigned binding, unsigned dimensions)
{
    uint32_t real = type_id(emitter, parts_of_type(emitter, LLVMFloatType()).items[0]), is_sampled = 1;
    uint32_t image =
        write_type(emitter, SpvOpTypeImage,
                   WORDS(real, dimensions == 3 ? SpvDim3D : SpvDim2D, 0, 0, 0, is_sampled, SpvImageFormatUnknown));
    uint32_t type = write_type(emitter, SpvOpTypeSampledImage, WORDS(image));
    uint32_t *variable = slot_for(emitter, SPACE_TEXTURE, binding);
    if (!*variable) {
        *variable = write_variable(emitter, SpvStorageClassUniformConstant, type);
        decorate(emitter, WORDS(*variable, SpvDecorationDescriptorSet, 0));
        decorate(emitter, WORDS(*variable, SpvDecorationBinding, binding));
    }
    return (struct texture_ids){write_result(emitter, &emitter->code, SpvOpLoad, type, WORDS(*variable)), image};
}
