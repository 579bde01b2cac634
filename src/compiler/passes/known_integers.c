#include "compiler/passes/known_integers.h"

#include "compiler/passes/pipeline.h"
#include "compiler/support/map.h"

static LLVMValueRef build_copy(const struct item *item, LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMValueRef copy = build_variable(builder, type);
    LLVMSetAlignment(copy, MAX_TYPE_ALIGNMENT);
    if (type == LLVMTypeOf(value))
        LLVMBuildStore(builder, value, copy);
    else
        LLVMBuildMemCpy(builder, copy, 1, value, 1, const_i64(size_of(item->kernel->module, type)));
    return copy;
}

LLVMValueRef pass_value_argument(const struct item *item, LLVMBuilderRef builder, unsigned argument)
{
    LLVMValueRef value = LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + argument), copy = NULL;
    LLVMAttributeRef by_value = find_attribute(item->kernel->function, argument + 1, "byval");
    LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(value);
    const struct argument_metadata *slot = &item->kernel->arguments[argument];
    for (unsigned i = 0; i < MAX_SHAPING_INTEGERS; i++) {
        const struct integer_field *known = &item->variant->integer_fields[i];
        if (!(item->variant->known_integers >> i & 1) || known->offset < slot->offset ||
            known->offset + known->size > slot->offset + slot->size)
            continue;
        copy = copy ? copy : build_copy(item, builder, value, type);
        build_aligned_store(
            builder,
            LLVMConstInt(LLVMIntType(8 * known->size), (unsigned long long)item->variant->integer_values[i], true),
            build_byte_offset(builder, copy, const_i64(known->offset - slot->offset)), 1);
    }
    if (!copy)
        return value;
    return by_value ? copy : LLVMBuildLoad2(builder, type, copy, "");
}

static bool can_overflow(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
}

/* An overflow in these would give a wild address, so no working kernel has one. */
static void mark_index_arithmetic(struct map *marked, LLVMValueRef value)
{
    bool passes_on = can_overflow(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsAPHINode(value);
    if (LLVMIsAInstruction(value) && passes_on && set_add(marked, value))
        for (unsigned i = 0; i < operand_count(value); i++)
            mark_index_arithmetic(marked, LLVMGetOperand(value, i));
}

static void drop_promises(LLVMValueRef function)
{
    struct map of_indices = {0};
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions)
        for (unsigned i = 1; LLVMIsAGetElementPtrInst(*instruction) && i < operand_count(*instruction); i++)
            mark_index_arithmetic(&of_indices, LLVMGetOperand(*instruction, i));
    FOR_EACH (instruction, instructions)
        if (can_overflow(*instruction) && !map_get(&of_indices, *instruction))
            LLVMSetNSW(*instruction, false);
}

void tolerate_overflow(const struct item *item)
{
    if (!item->variant->known_integers)
        return;
    run_traced(item->kernel->module, NULL, "function(sroa)");
    for_each_function(item->kernel->module, drop_promises);
}
