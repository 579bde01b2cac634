#include "compiler/passes/pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void run_traced(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *passes)
{
    if (getenv("CLARION_CC_TRACE")) {
        fprintf(stderr, "; before %s\n", passes);
        LLVMDumpModule(module);
        verify_module(module, "our passes");
    }
    run_passes(module, machine, passes);
}

void for_each_function(LLVMModuleRef module, void (*pass)(LLVMValueRef function))
{
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            pass(function);
}

void forget_spir_attributes(LLVMModuleRef module)
{
    static const char *const names[] = {"target-cpu", "target-features", "min-legal-vector-width", "frame-pointer"};
    FOR_EACH_FUNCTION (function, module)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            LLVMRemoveStringAttributeAtIndex(function, WHOLE_FUNCTION, names[i], (unsigned)strlen(names[i]));
}
