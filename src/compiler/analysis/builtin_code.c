#include "compiler/analysis/builtin_code.h"

#include <llvm-c/DebugInfo.h>

#define BUILTIN_TAG "clarion.builtin"

void tag_builtins(LLVMModuleRef module)
{
    LLVMValueRef tag =
        LLVMMetadataAsValue(LLVMGetGlobalContext(), LLVMMDNodeInContext2(LLVMGetGlobalContext(), NULL, 0));
    FOR_EACH_FUNCTION (function, module)
        if (starts_with(name_of(function), "_") && !LLVMGetSubprogram(function))
            FOR_EACH_INSTRUCTION_IN (instruction, function)
                set_metadata(instruction, BUILTIN_TAG, tag);
}

bool is_in_builtin(LLVMValueRef instruction)
{
    return get_metadata(instruction, BUILTIN_TAG) != NULL;
}
