/* C99 wants exactly one external definition of an inline function. OpenCL programs give none, or one in each file. */
#include "abi/source_marks.h"
#include "compiler/link/link.h"

#include <string.h>

static bool was_declared_inline(LLVMValueRef function)
{
    const char *section = LLVMGetSection(function);
    return section && !strcmp(section, INLINE_SECTION);
}

void keep_inline_bodies(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

void separate_inline_bodies(LLVMModuleRef program, LLVMModuleRef input)
{
    FOR_EACH_FUNCTION (function, input) {
        LLVMValueRef earlier = LLVMGetNamedFunction(program, name_of(function));
        if (!is_external_definition(function) || !is_external_definition(earlier))
            continue;
        if (was_declared_inline(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
        else if (was_declared_inline(earlier))
            LLVMSetLinkage(earlier, LLVMInternalLinkage);
    }
}

void forget_inline_marks(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (was_declared_inline(function))
            LLVMSetSection(function, "");
}
