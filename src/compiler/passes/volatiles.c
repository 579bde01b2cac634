#include "compiler/passes/passes.h"

/* Floating-point variables are volatile to fix their rounding, and counters to make a loop take time. */
static bool is_integer_written_once(LLVMValueRef variable)
{
    unsigned stores = 0;
    FOR_EACH_USE (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable)
            stores++;
        else if (!LLVMIsALoadInst(user) && !calls(user, "llvm.lifetime."))
            return false;
    }
    return stores == 1 && LLVMGetTypeKind(LLVMGetAllocatedType(variable)) == LLVMIntegerTypeKind;
}

void ignore_volatile_constants(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (variable, function) {
        if (!LLVMIsAAllocaInst(variable) || !is_integer_written_once(variable))
            continue;
        FOR_EACH_USE (use, variable)
            if (!LLVMIsACallInst(LLVMGetUser(use)))
                LLVMSetVolatile(LLVMGetUser(use), false);
    }
}
