#include "compiler/front/ordering.h"

#include "compiler/front/symbols.h"
#include "compiler/support/edit.h"

#include <string.h>

/* The later atomic functions take atomic types. One thread runs a group, so local memory needs nothing. */
static bool is_legacy_global_atomic(const char *symbol)
{
    if (!starts_with(source_name(symbol), "atom_") && !starts_with(source_name(symbol), "atomic_"))
        return false;
    text_list types = parameter_types(symbol);
    return types.count && starts_with(types.items[0], "global ") && !strstr(types.items[0], "atomic_");
}

static void surround_with_fences(LLVMValueRef instruction, LLVMAtomicOrdering order)
{
    LLVMBuilderRef builder = builder_before(instruction);
    LLVMBuildFence(builder, order, false, "");
    position_after(builder, instruction);
    LLVMBuildFence(builder, order, false, "");
    LLVMDisposeBuilder(builder);
}

void order_as_on_x86(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        bool is_atomic = is_legacy_global_atomic(name_of(function));
        bool is_read_fence = !strcmp(source_name(name_of(function)), "read_mem_fence");
        value_list instructions = is_atomic || is_read_fence ? instructions_of(function) : (value_list){0};
        FOR_EACH (instruction, instructions) {
            if (LLVMIsAAtomicRMWInst(*instruction) || LLVMIsAAtomicCmpXchgInst(*instruction))
                surround_with_fences(*instruction, LLVMAtomicOrderingSequentiallyConsistent);
            else if (is_read_fence && LLVMIsAFenceInst(*instruction))
                LLVMSetOrdering(*instruction, LLVMAtomicOrderingAcquireRelease);
        }
    }
}
