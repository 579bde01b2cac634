/* A pointer is followed through arithmetic, choices and calls. Once it is stored or becomes an integer, anything may be
 * written through it. */
#include "compiler/front/unwritten.h"

#include "compiler/front/symbols.h"

#include <string.h>

/* The builtins that only read through one of their arguments, by the start of their names. */
static const struct {
    const char *name;
    unsigned argument;
} readers[] = {
    {"vload", 1},       {"prefetch", 0},     {"async_work_group_", 1},        {"atomic_load", 0},
    {"llvm.memcpy", 1}, {"llvm.memmove", 1}, {"__clarion_printf_measure", 0}, {"__clarion_printf_put_text", 3},
};

static bool call_may_write(struct known_writes *known, LLVMValueRef callee, unsigned argument)
{
    if (argument >= LLVMCountParams(callee))
        return true;
    if (!LLVMIsDeclaration(callee))
        return may_write_through(known, LLVMGetParam(callee, argument));
    const char *name = source_name(name_of(callee));
    for (unsigned i = 0; i < COUNT_OF(readers); i++)
        if (argument == readers[i].argument && starts_with(name, readers[i].name))
            return false;
    return true;
}

static bool passes_pointer_on(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsABitCastInst(user) ||
           LLVMIsAPHINode(user) || LLVMIsASelectInst(user) || LLVMIsAFreezeInst(user);
}

static bool user_may_write(struct known_writes *known, LLVMValueRef user, LLVMValueRef pointer)
{
    if (!callee_of(user))
        return !LLVMIsALoadInst(user) && !LLVMIsAICmpInst(user);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++)
        if (LLVMGetOperand(user, i) == pointer && call_may_write(known, callee_of(user), i))
            return true;
    return false;
}

static bool finds_write(struct known_writes *known, LLVMValueRef parameter)
{
    struct map seen = {0};
    value_list pointers = {0};
    PUSH(pointers, parameter);
    for (unsigned i = 0; i < pointers.count; i++) {
        FOR_EACH_USE (use, pointers.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!passes_pointer_on(user) && user_may_write(known, user, pointers.items[i]))
                return true;
            if (passes_pointer_on(user) && set_add(&seen, user))
                PUSH(pointers, user);
        }
    }
    return false;
}

/* Each parameter is followed once, however many calls reach it. */
bool may_write_through(struct known_writes *known, LLVMValueRef parameter)
{
    if (set_add(&known->followed, parameter) && finds_write(known, parameter))
        set_add(&known->written, parameter);
    return map_get(&known->written, parameter);
}

uint64_t unwritten_arguments(struct known_writes *known, LLVMValueRef kernel)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < smaller(LLVMCountParams(kernel), 64); i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind && !may_write_through(known, parameter))
            bits |= (uint64_t)1 << i;
    }
    return bits;
}
