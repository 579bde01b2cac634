#include "compiler/gpu/vulkan/emit/writer.h"

#include <string.h>

enum { SPIRV_1_3 = 0x10300, SPIRV_1_4 = 0x10400 };

struct definition {
    unsigned opcode;
    word_list operands;
    uint32_t id;
};

static void append(word_list *section, struct words words)
{
    for (unsigned i = 0; i < words.count; i++)
        PUSH(*section, words.items[i]);
}

static struct words all_of(word_list list)
{
    return (struct words){list.items, list.count};
}

uint32_t new_id(struct emitter *emitter)
{
    return ++emitter->last_id;
}

void write_instruction(word_list *section, unsigned opcode, struct words operands)
{
    PUSH(*section, (operands.count + 1) << SpvWordCountShift | opcode);
    append(section, operands);
}

void decorate(struct emitter *emitter, struct words operands)
{
    write_instruction(&emitter->decorations, SpvOpDecorate, operands);
}

bool has_capability(const struct emitter *emitter, unsigned capability)
{
    FOR_EACH (known, emitter->capabilities)
        if (*known == capability)
            return true;
    return false;
}

void require_capability(struct emitter *emitter, unsigned capability)
{
    if (!has_capability(emitter, capability))
        PUSH(emitter->capabilities, capability);
}

uint32_t write_type(struct emitter *emitter, unsigned opcode, struct words operands)
{
    FOR_EACH (known, emitter->definitions)
        if (known->opcode == opcode && known->operands.count == operands.count &&
            (!operands.count || !memcmp(known->operands.items, operands.items, operands.count * sizeof(uint32_t))))
            return known->id;
    struct definition definition = {.opcode = opcode, .id = new_id(emitter)};
    append(&definition.operands, operands);
    PUSH(emitter->definitions, definition);
    append(&emitter->globals, WORDS((operands.count + 2) << SpvWordCountShift | opcode, definition.id));
    append(&emitter->globals, operands);
    return definition.id;
}

uint32_t write_result(struct emitter *emitter, word_list *section, unsigned opcode, uint32_t type,
                      struct words operands)
{
    uint32_t id = new_id(emitter);
    append(section, WORDS((operands.count + 3) << SpvWordCountShift | opcode, type, id));
    append(section, operands);
    return id;
}

uint32_t write_variable(struct emitter *emitter, SpvStorageClass storage, uint32_t type)
{
    uint32_t pointer = write_type(emitter, SpvOpTypePointer, WORDS(storage, type));
    if (storage == SpvStorageClassFunction)
        return write_result(emitter, &emitter->variables, SpvOpVariable, pointer, WORDS(storage));
    word_list *list = storage == SpvStorageClassInput ? &emitter->inputs : &emitter->other_globals;
    PUSH(*list, write_result(emitter, &emitter->globals, SpvOpVariable, pointer, WORDS(storage)));
    return emitter->last_id;
}

static void write_with_text(word_list *section, unsigned opcode, struct words before, const char *text,
                            struct words after)
{
    word_list operands = {0};
    unsigned count = (unsigned)(strlen(text) / sizeof(uint32_t) + 1);
    append(&operands, before);
    append(&operands, (struct words){memcpy(NEW(uint32_t, count), text, strlen(text) + 1), count});
    append(&operands, after);
    write_instruction(section, opcode, all_of(operands));
}

static void write_float_controls(struct emitter *emitter, word_list *modes, uint32_t function)
{
    static const struct {
        unsigned bits, type_capability, specials, rounding, denormals;
    } widths[] = {
        {16, SpvCapabilityFloat16, VULKAN_FLOAT_16, VULKAN_FLOAT_16, VULKAN_FLOAT_16},
        {32, SpvCapabilityShader, VULKAN_KEEPS_SPECIALS, VULKAN_ROUNDS_TO_EVEN, VULKAN_DENORMALS_32},
        {64, SpvCapabilityFloat64, VULKAN_KEEPS_SPECIALS, VULKAN_ROUNDS_TO_EVEN, VULKAN_DENORMALS_64},
    };
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const unsigned controls[][3] = {
            {widths[i].specials, SpvCapabilitySignedZeroInfNanPreserve, SpvExecutionModeSignedZeroInfNanPreserve},
            {widths[i].rounding, SpvCapabilityRoundingModeRTE, SpvExecutionModeRoundingModeRTE},
            {widths[i].denormals, SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve}};
        for (size_t k = 0; has_capability(emitter, widths[i].type_capability) && k < COUNT_OF(controls); k++) {
            if (!has_trait(emitter->shader, controls[k][0]))
                continue;
            require_capability(emitter, controls[k][1]);
            write_instruction(modes, SpvOpExecutionMode, WORDS(function, controls[k][2], widths[i].bits));
        }
    }
}

static void write_extensions(const struct emitter *emitter, word_list *module)
{
    static const struct {
        const char *name;
        unsigned capabilities[3];
    } extensions[] = {
        {"SPV_KHR_physical_storage_buffer", {SpvCapabilityPhysicalStorageBufferAddresses}},
        {"SPV_KHR_vulkan_memory_model", {SpvCapabilityVulkanMemoryModel}},
        {"SPV_KHR_8bit_storage", {SpvCapabilityStorageBuffer8BitAccess}},
        {"SPV_KHR_workgroup_memory_explicit_layout", {SpvCapabilityWorkgroupMemoryExplicitLayoutKHR}},
        {"SPV_EXT_shader_atomic_float_add", {SpvCapabilityAtomicFloat32AddEXT}},
        {"SPV_KHR_fma", {SPV_CAPABILITY_FMA}},
        {"SPV_KHR_float_controls",
         {SpvCapabilitySignedZeroInfNanPreserve, SpvCapabilityRoundingModeRTE, SpvCapabilityDenormPreserve}},
    };
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const unsigned *needs = extensions[i].capabilities;
        if (has_capability(emitter, needs[0]) || has_capability(emitter, needs[1]) || has_capability(emitter, needs[2]))
            write_with_text(module, SpvOpExtension, NO_WORDS, extensions[i].name, NO_WORDS);
    }
}

word_list finish_module(struct emitter *emitter, uint32_t function, const uint32_t block[3])
{
    word_list module = {0}, modes = {0}, interface = {0};
    write_instruction(&modes, SpvOpExecutionMode,
                      WORDS(function, SpvExecutionModeLocalSize, block[0], block[1], block[2]));
    write_float_controls(emitter, &modes, function);
    bool has_model = has_trait(emitter->shader, VULKAN_MEMORY_MODEL);
    if (has_model) {
        require_capability(emitter, SpvCapabilityVulkanMemoryModel);
        require_capability(emitter, SpvCapabilityVulkanMemoryModelDeviceScope);
    }
    bool is_later = has_capability(emitter, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    append(&module, WORDS(SpvMagicNumber, is_later ? SPIRV_1_4 : SPIRV_1_3, 0, emitter->last_id + 1, 0));
    FOR_EACH (capability, emitter->capabilities)
        write_instruction(&module, SpvOpCapability, WORDS(*capability));
    write_extensions(emitter, &module);
    write_with_text(&module, SpvOpExtInstImport, WORDS(emitter->glsl), "GLSL.std.450", NO_WORDS);
    write_instruction(
        &module, SpvOpMemoryModel,
        WORDS(SpvAddressingModelPhysicalStorageBuffer64, has_model ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450));
    append(&interface, all_of(emitter->inputs));
    if (is_later)
        append(&interface, all_of(emitter->other_globals));
    write_with_text(&module, SpvOpEntryPoint, WORDS(SpvExecutionModelGLCompute, function), "main", all_of(interface));
    append(&module, all_of(modes));
    append(&module, all_of(emitter->decorations));
    append(&module, all_of(emitter->globals));

    /* The function's variables belong after its first label. */
    enum { FUNCTION_AND_LABEL_WORDS = 7 };
    append(&module, (struct words){emitter->code.items, FUNCTION_AND_LABEL_WORDS});
    append(&module, all_of(emitter->variables));
    append(&module, (struct words){emitter->code.items + FUNCTION_AND_LABEL_WORDS,
                                   emitter->code.count - FUNCTION_AND_LABEL_WORDS});
    return module;
}
