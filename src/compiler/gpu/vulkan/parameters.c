/* The words of a launch's parameters that the kernel reads at fixed places are push constants, as far as they fit. It
 * reads the rest from a copy in global memory. */
#include "compiler/gpu/vulkan/places.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/pipeline.h"

#include <stddef.h>

enum { WORD_BYTES = 4, RESERVED_WORDS = 5, PARAMETER_BLOCKS = 2 };

/* From the start of all the parameters. Negative for any other pointer. */
static int64_t fixed_offset(const struct shader *shader, LLVMValueRef pointer)
{
    uint64_t sum = 0;
    for (; !LLVMIsAArgument(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        if (LLVMIsAGetElementPtrInst(pointer) && !offset_of(pointer).terms.count)
            sum += offset_of(pointer).constant;
        else if (!LLVMIsAAddrSpaceCastInst(pointer))
            return -1;
    }
    return (int64_t)sum + (pointer == LLVMGetParam(shader->function, 0) ? 0 : VULKAN_ARGUMENTS_OFFSET);
}

static unsigned slot_of(const struct vulkan_kernel *header, uint64_t word)
{
    unsigned slot = 0;
    while (slot < header->pushed_count && header->pushed[slot] != word)
        slot++;
    return slot;
}

static bool push_bytes(struct vulkan_kernel *header, uint64_t first, uint64_t count, unsigned most_words)
{
    unsigned old_count = header->pushed_count;
    for (uint64_t word = first / WORD_BYTES; word * WORD_BYTES < first + count; word++) {
        if (slot_of(header, word) < header->pushed_count)
            continue;
        if (header->pushed_count == most_words) {
            header->pushed_count = old_count;
            return false;
        }
        header->pushed[header->pushed_count++] = (uint32_t)word;
    }
    return true;
}

static uint64_t end_of_parameters(const struct shader *shader)
{
    LLVMAttributeRef block = LLVMCountParams(shader->function) < PARAMETER_BLOCKS
                                 ? NULL
                                 : find_attribute(shader->function, PARAMETER_BLOCKS, "byval");
    return VULKAN_ARGUMENTS_OFFSET + (block ? size_of(shader->module, LLVMGetTypeAttributeValue(block)) : 0);
}

bool push_parameter(struct shader *shader, LLVMValueRef load)
{
    int64_t offset = LLVMIsALoadInst(load) && !is_atomic(load) ? fixed_offset(shader, address_of(load)) : -1;
    return offset >= 0 && (uint64_t)offset + accessed_bytes(load) <= end_of_parameters(shader) &&
           push_bytes(&shader->header, (uint64_t)offset, accessed_bytes(load), VULKAN_PUSHED_WORDS - RESERVED_WORDS);
}

static LLVMValueRef address_of_word(const struct shader *shader, uint64_t offset)
{
    return LLVMConstIntToPtr(const_i32(slot_of(&shader->header, offset / WORD_BYTES)), pointer_type(SPACE_PUSHED));
}

LLVMValueRef pushed_address(struct shader *shader, LLVMValueRef pointer, uint64_t offset)
{
    return address_of_word(shader, (uint64_t)fixed_offset(shader, pointer) + offset);
}

LLVMValueRef build_pushed_word(struct shader *shader, LLVMBuilderRef builder, uint64_t offset)
{
    push_bytes(&shader->header, offset, WORD_BYTES, VULKAN_PUSHED_WORDS);
    return LLVMBuildLoad2(builder, LLVMInt32Type(), address_of_word(shader, offset), "");
}

LLVMValueRef build_pushed_long(struct shader *shader, LLVMBuilderRef builder, uint64_t offset)
{
    LLVMValueRef low = LLVMBuildZExt(builder, build_pushed_word(shader, builder, offset), LLVMInt64Type(), "");
    LLVMValueRef high =
        LLVMBuildZExt(builder, build_pushed_word(shader, builder, offset + WORD_BYTES), LLVMInt64Type(), "");
    return LLVMBuildOr(builder, low, LLVMBuildShl(builder, high, const_i64(32), ""), "");
}

void replace_parameters(struct shader *shader)
{
    run_traced(shader->module, NULL, "function(adce)");
    unsigned count = LLVMCountParams(shader->function);
    for (unsigned i = 0; i < count; i++)
        shader->header.reads_parameters |= LLVMGetFirstUse(LLVMGetParam(shader->function, i)) != NULL;
    if (!shader->header.reads_parameters)
        return;
    LLVMBuilderRef builder = builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(shader->function)));
    LLVMValueRef start = build_pushed_long(shader, builder, offsetof(struct vulkan_launch, parameters));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(shader->function, i);
        LLVMValueRef address = LLVMBuildAdd(builder, start, const_i64(i * VULKAN_ARGUMENTS_OFFSET), "");
        LLVMReplaceAllUsesWith(parameter, LLVMBuildIntToPtr(builder, address, LLVMTypeOf(parameter), ""));
    }
    LLVMDisposeBuilder(builder);
}
