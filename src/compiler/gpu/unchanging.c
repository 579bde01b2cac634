#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/support/map.h"

static bool passes_pointer_on(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) || LLVMIsAAddrSpaceCastInst(value) || LLVMIsAPHINode(value) ||
           LLVMIsASelectInst(value);
}

static bool is_plain_load(LLVMValueRef value)
{
    return LLVMIsALoadInst(value) && !is_atomic(value) && !LLVMGetVolatile(value);
}

static bool is_only_read(LLVMValueRef pointer, struct map *seen)
{
    if (!set_add(seen, pointer))
        return true;
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (passes_pointer_on(user) ? !is_only_read(user, seen) : !is_plain_load(user) && !LLVMIsAICmpInst(user))
            return false;
    }
    return true;
}

static bool comes_only_from(LLVMValueRef pointer, const struct map *sources, struct map *seen)
{
    if (map_get(sources, pointer) || !set_add(seen, pointer))
        return true;
    if (LLVMIsAGlobalVariable(pointer))
        return LLVMIsGlobalConstant(pointer);
    if (!passes_pointer_on(pointer))
        return false;
    for (unsigned i = 0; i < operand_count(pointer); i++) {
        LLVMValueRef operand = LLVMGetOperand(pointer, i);
        if (LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind && !comes_only_from(operand, sources, seen))
            return false;
    }
    return true;
}

void mark_unchanging_loads(const struct item *item)
{
    struct map buffers = {0};
    for (unsigned i = 0; i < item->kernel->metadata.argument_count; i++) {
        LLVMValueRef buffer = LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i);
        bool is_distinct = i < 64 && item->variant->distinct_buffers >> i & 1 && !item->has_pointers_from_elsewhere;
        if (item->kernel->arguments[i].kind == ARGUMENT_BUFFER &&
            (space_of(buffer) == SPACE_CONSTANT || (is_distinct && is_only_read(buffer, &(struct map){0}))))
            set_add(&buffers, buffer);
    }
    FOR_EACH_INSTRUCTION_IN (load, item->function)
        if (is_plain_load(load) && comes_only_from(address_of(load), &buffers, &(struct map){0}))
            set_metadata(load, "invariant.load", LLVMMDNode(NULL, 0));
}
