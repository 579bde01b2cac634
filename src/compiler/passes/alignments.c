#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"

/* Copies are cut into units of this size at most, and no processor minds where those lie. */
enum { WORD_BYTES = 4 };

static void limit_alignment_of_copy(LLVMValueRef call)
{
    for (unsigned parameter = 1; parameter <= 2; parameter++) {
        LLVMAttributeRef alignment = find_attribute(call, parameter, "align");
        if (alignment && LLVMGetEnumAttributeValue(alignment) > WORD_BYTES) {
            remove_attribute(call, parameter, "align");
            add_attribute(call, parameter, "align", WORD_BYTES);
        }
    }
}

void forget_alignments(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        if (address_of(instruction) && !is_atomic(instruction))
            LLVMSetAlignment(instruction, 1);
        else if (calls(instruction, "llvm.mem"))
            limit_alignment_of_copy(instruction);
    }
}

void forget_alignment_of_buffers(LLVMValueRef function)
{
    if (LLVMGetIntrinsicID(function)) /* A GPU would copy a struct byte by byte. */
        return;
    for (unsigned i = 1; i <= LLVMCountParams(function); i++) {
        if (find_attribute(function, i, "byval") || find_attribute(function, i, "sret"))
            continue;
        remove_attribute(function, i, "align");
        FOR_EACH_USE (use, function)
            if (callee_of(LLVMGetUser(use)) == function)
                remove_attribute(LLVMGetUser(use), i, "align");
    }
}
