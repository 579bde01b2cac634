/* C++ for OpenCL may give a program-scope variable a constructor. Clang lists kernels that run them. */
#include "compiler/link/link.h"
#include "compiler/support/edit.h"

#include <stdlib.h>

/* The members of an entry in that list. */
enum { PRIORITY, FUNCTION };

struct constructor {
    uint64_t rank;
    LLVMValueRef function;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct constructor *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

void gather_constructors(LLVMModuleRef module)
{
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    unsigned count = list && LLVMGetInitializer(list) ? operand_count(LLVMGetInitializer(list)) : 0;
    if (!count)
        return;
    struct constructor *constructors = NEW(struct constructor, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef entry = LLVMGetOperand(LLVMGetInitializer(list), i);
        constructors[i] = (struct constructor){LLVMConstIntGetZExtValue(LLVMGetOperand(entry, PRIORITY)) << 32 | i,
                                               LLVMGetOperand(entry, FUNCTION)};
    }
    qsort(constructors, count, sizeof *constructors, compare_ranks);

    LLVMValueRef all = LLVMAddFunction(module, CONSTRUCTORS_FUNCTION, LLVMFunctionType(LLVMVoidType(), NULL, 0, false));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(all, ""));
    for (unsigned i = 0; i < count; i++) {
        LLVMSetFunctionCallConv(constructors[i].function, LLVMSPIRFUNCCallConv);
        LLVMSetLinkage(constructors[i].function, LLVMInternalLinkage);
        build_call(builder, constructors[i].function, NULL, 0);
    }
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}
