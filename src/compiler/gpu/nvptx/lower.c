/* From our primitives and LLVM's portable instructions to what NVIDIA's GPUs have. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/support/map.h"

#include <string.h>

LLVMValueRef build_nvvm(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count)
{
    return build_intrinsic(builder, arena_format("llvm.nvvm.%s", name), NULL, 0, arguments, count);
}

LLVMValueRef read_special_register(LLVMBuilderRef builder, enum grid_index index, unsigned axis)
{
    const char *name = arena_format("read.ptx.sreg.%s.%c", index == BLOCK_IN_GRID ? "ctaid" : "tid", "xyz"[axis]);
    return build_nvvm(builder, name, NULL, 0);
}

static LLVMValueRef classify_address(LLVMBuilderRef builder, LLVMValueRef address)
{
    LLVMValueRef pointer = LLVMBuildIntToPtr(builder, address, pointer_type(SPACE_PRIVATE), "");
    LLVMValueRef space = LLVMBuildSelect(builder, build_nvvm(builder, "isspacep.shared", &pointer, 1),
                                         const_i32(SPACE_LOCAL), const_i32(SPACE_GLOBAL), "");
    return LLVMBuildSelect(builder, build_nvvm(builder, "isspacep.local", &pointer, 1), const_i32(SPACE_PRIVATE), space,
                           "");
}

static void align_pixels(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (address_of(instruction) && space_of(address_of(instruction)) == SPACE_GLOBAL)
            LLVMSetAlignment(instruction, (unsigned)accessed_bytes(instruction));
}

void settle_machine_facts(LLVMModuleRef module)
{
    answer_with_constant(module, "__clarion_has_fma", 1);
    drop_maths_primitives(module);
    value_list readings = calls_to(module, "clarion_read_clock");
    FOR_EACH (call, readings) {
        LLVMBuilderRef builder = builder_before(*call);
        replace_instruction(*call, build_nvvm(builder, "read.ptx.sreg.globaltimer", NULL, 0));
        LLVMDisposeBuilder(builder);
    }
    value_list queries = calls_to(module, "__clarion_address_space");
    FOR_EACH (call, queries) {
        LLVMBuilderRef builder = builder_before(*call);
        replace_instruction(*call, classify_address(builder, LLVMGetOperand(*call, 0)));
        LLVMDisposeBuilder(builder);
    }
    FOR_EACH_FUNCTION (function, module)
        if (starts_with(name_of(function), "__image_fetch") || starts_with(name_of(function), "__image_store"))
            align_pixels(function);
}
