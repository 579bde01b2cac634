#include "compiler/analysis/origins.h"

#include "compiler/analysis/access.h"
#include "compiler/support/map.h"

static bool chooses(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static void add_origins(LLVMValueRef pointer, value_list *origins, struct map *seen)
{
    pointer = origin_of(pointer);
    if (!set_add(seen, pointer))
        return;
    if (!chooses(pointer)) {
        PUSH(*origins, pointer);
        return;
    }
    for (unsigned i = LLVMIsASelectInst(pointer) != NULL; i < operand_count(pointer); i++)
        add_origins(LLVMGetOperand(pointer, i), origins, seen);
}

value_list origins_of(LLVMValueRef pointer)
{
    value_list origins = {0};
    add_origins(pointer, &origins, &(struct map){0});
    return origins;
}

bool is_plain_load(LLVMValueRef value)
{
    return LLVMIsALoadInst(value) && !is_atomic(value) && !LLVMGetVolatile(value);
}

static bool is_plain_store(LLVMValueRef value)
{
    return LLVMIsAStoreInst(value) && !is_atomic(value) && !LLVMGetVolatile(value) &&
           LLVMGetTypeKind(accessed_type(value)) != LLVMPointerTypeKind;
}

static bool leads_only_to(bool (*is_allowed)(LLVMValueRef), LLVMValueRef pointer, struct map *seen)
{
    if (!set_add(seen, pointer))
        return true;
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_it_on = chooses(user) || LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user);
        if (passes_it_on ? !leads_only_to(is_allowed, user, seen) : !is_allowed(user) && !LLVMIsAICmpInst(user))
            return false;
    }
    return true;
}

bool is_only_read(LLVMValueRef pointer)
{
    return leads_only_to(is_plain_load, pointer, &(struct map){0});
}

bool is_only_written(LLVMValueRef pointer)
{
    return leads_only_to(is_plain_store, pointer, &(struct map){0});
}
