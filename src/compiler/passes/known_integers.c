#include "compiler/passes/known_integers.h"

#include "compiler/support/map.h"

/* A longer array or vector is data, not sizes and steps. A larger struct might be copied for each work-item. */
enum { MAX_ELEMENTS = 4, MAX_STRUCT_BYTES = 256 };

static void list_integers(struct item *item, unsigned argument, LLVMTypeRef type, uint64_t offset)
{
    LLVMModuleRef module = item->kernel->module;
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMIntegerTypeKind && size_of(module, type) <= sizeof(uint64_t)) {
        PUSH(item->integers, {argument, {(uint32_t)offset, (uint32_t)size_of(module, type)}});
    } else if (kind == LLVMStructTypeKind && size_of(module, type) <= MAX_STRUCT_BYTES) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            list_integers(item, argument, LLVMStructGetTypeAtIndex(type, i),
                          offset + LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, i));
    } else if (kind == LLVMVectorTypeKind ||
               (kind == LLVMArrayTypeKind && LLVMGetElementType(type) != LLVMInt8Type())) {
        /* An array of bytes may be padding. */
        uint64_t length = kind == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : LLVMGetArrayLength2(type);
        for (uint64_t i = 0; i < length && length <= MAX_ELEMENTS; i++)
            list_integers(item, argument, LLVMGetElementType(type),
                          offset + i * size_of(module, LLVMGetElementType(type)));
    }
}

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

LLVMValueRef pass_value_argument(struct item *item, LLVMBuilderRef builder, unsigned argument)
{
    LLVMValueRef value = LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + argument), copy = NULL;
    LLVMAttributeRef by_value = find_attribute(item->kernel->function, argument + 1, "byval");
    LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(value);
    uint32_t start = item->kernel->arguments[argument].offset;
    unsigned first = item->integers.count;
    list_integers(item, argument, type, start);
    for (unsigned i = first; i < item->integers.count; i++) {
        struct integer_field field = item->integers.items[i].field;
        FOR_EACH (known, item->variant->integers) {
            if (known->offset != field.offset)
                continue;
            copy = copy ? copy : build_copy(item, builder, value, type);
            build_aligned_store(builder, LLVMConstInt(LLVMIntType(8 * field.size), known->value, false),
                                build_byte_offset(builder, copy, const_i64(field.offset - start)), 1);
        }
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

void tolerate_overflow(LLVMValueRef function)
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
