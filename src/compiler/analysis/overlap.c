#include "compiler/analysis/overlap.h"

#include "compiler/analysis/access.h"

static bool is_identified(const struct item *item, LLVMValueRef origin)
{
    if (LLVMIsAAllocaInst(origin))
        return true;
    if (!LLVMIsAArgument(origin) || LLVMGetParamParent(origin) != item->function)
        return false;
    unsigned argument = argument_number(item, origin);
    return argument == item->kernel->metadata.argument_count || space_of(origin) != SPACE_GLOBAL ||
           (argument < 64 && item->variant->distinct_buffers >> argument & 1);
}

struct memory_object object_of(const struct item *item, LLVMValueRef access)
{
    LLVMValueRef pointer = calls(access, "llvm.mem") ? LLVMGetOperand(access, 0) : address_of(access);
    if (!pointer)
        return (struct memory_object){SPACE_GENERIC, NULL};
    LLVMValueRef origin = origin_of(pointer);
    return (struct memory_object){space_reached_by(pointer), is_identified(item, origin) ? origin : NULL};
}

bool may_overlap(struct memory_object a, struct memory_object b)
{
    if (a.origin && b.origin)
        return a.origin == b.origin;
    return a.space == b.space || a.space == SPACE_GENERIC || b.space == SPACE_GENERIC;
}

bool writes_memory(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (callee)
        return calls(instruction, "llvm.mem") || (!LLVMIsDeclaration(callee) && has_side_effects(instruction));
    return address_of(instruction) && !LLVMIsALoadInst(instruction);
}

void add_write(write_table *table, const struct item *item, LLVMValueRef write)
{
    struct memory_object object = object_of(item, write);
    unsigned i = 0;
    while (i < table->count &&
           (table->items[i].object.space != object.space || table->items[i].object.origin != object.origin))
        i++;
    if (i == table->count)
        PUSH(*table, {.object = object});
    PUSH(table->items[i].writes, write);
}
