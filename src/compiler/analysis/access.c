#include "compiler/analysis/access.h"

#include "compiler/support/internals.h"

struct offset offset_of(LLVMValueRef getelementptr)
{
    return offset_in(module_of(getelementptr), getelementptr);
}

struct offset offset_in(LLVMModuleRef module, LLVMValueRef getelementptr)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(getelementptr);
    struct offset offset = {0};
    for (unsigned i = 1; i < operand_count(getelementptr); i++) {
        LLVMValueRef index = LLVMGetOperand(getelementptr, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            offset.constant += LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        if (LLVMIsAConstantInt(index))
            offset.constant += (uint64_t)LLVMConstIntGetSExtValue(index) * size_of(module, type);
        else
            PUSH(offset.terms, {index, size_of(module, type)});
    }
    return offset;
}

LLVMValueRef address_of(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(instruction, 0);
    case LLVMStore: return LLVMGetOperand(instruction, 1);
    default: return NULL;
    }
}

unsigned address_operand(LLVMValueRef access)
{
    return LLVMIsAStoreInst(access) != NULL;
}

LLVMTypeRef accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, !LLVMIsAStoreInst(access)));
}

uint64_t accessed_bytes(LLVMValueRef access)
{
    return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module_of(access)), accessed_type(access));
}

bool is_atomic(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return address_of(instruction) != NULL;
}

LLVMValueRef origin_of(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

enum address_space space_reached_by(LLVMValueRef pointer)
{
    return space_of(space_of(pointer) == SPACE_GENERIC ? origin_of(pointer) : pointer);
}

bool is_hint(LLVMValueRef instruction)
{
    static const char *const hints[] = {"llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias.", "llvm.prefetch",
                                        "llvm.invariant."};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (calls(instruction, hints[i]))
            return true;
    return false;
}

static bool may_write(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    LLVMAttributeRef memory = callee ? find_attribute(callee, WHOLE_FUNCTION, "memory") : NULL;
    return !memory || !only_reads_memory(memory);
}

bool can_run_anywhere(LLVMValueRef instruction)
{
    if (callee_of(instruction))
        return find_attribute(callee_of(instruction), WHOLE_FUNCTION, "speculatable") != NULL;
    return (LLVMIsABinaryOperator(instruction) && !is_integer_division(instruction)) || LLVMIsACastInst(instruction) ||
           LLVMIsACmpInst(instruction) || LLVMIsAUnaryOperator(instruction) || LLVMIsASelectInst(instruction);
}

bool has_side_effects(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return !is_hint(instruction) && may_write(instruction);
    if (LLVMIsAStoreInst(instruction))
        return !LLVMIsAAllocaInst(origin_of(address_of(instruction)));
    return is_atomic(instruction) || (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction));
}
