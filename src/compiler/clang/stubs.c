#include "compiler/clang/stubs.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define BODY_PREFIX "__clang_ocl_kern_imp_"

/* An operand of a DISubprogram, which LLVM-C cannot set by name. */
enum { SUBPROGRAM_LINKAGE_NAME = 3 };

static void replace_stub(LLVMValueRef body)
{
    const char *name = arena_format("%s", name_of(body) + strlen(BODY_PREFIX));
    LLVMValueRef stub = LLVMGetNamedFunction(LLVMGetGlobalParent(body), name);
    if (stub) {
        LLVMReplaceAllUsesWith(stub, body);
        LLVMDeleteFunction(stub);
    }
    set_name(body, name);
    remove_attribute(body, WHOLE_FUNCTION, "alwaysinline");
    set_calling_convention(body, LLVMSPIRKERNELCallConv);
    if (LLVMGetSubprogram(body))
        LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(LLVMGetGlobalContext(), LLVMGetSubprogram(body)),
                                     SUBPROGRAM_LINKAGE_NAME, NULL);
}

void remove_kernel_stubs(LLVMModuleRef module)
{
    value_list bodies = {0};
    FOR_EACH_FUNCTION (function, module)
        if (starts_with(name_of(function), BODY_PREFIX))
            PUSH(bodies, function);
    FOR_EACH (body, bodies)
        replace_stub(*body);
}
