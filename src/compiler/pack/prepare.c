#include "compiler/pack/pack.h"
#include "compiler/support/opaque.h"

#include <string.h>

/* Neither vectorises nor unrolls, beyond loops of a few known steps: the kernel's compiler knows the target. */
#define SIMPLIFY                                                                                                       \
    "always-inline,cgscc(inline,function(lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"     \
    "loop(loop-rotate,loop-unroll-full),sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg),"                  \
    "function-attrs),globaldce"

static void remove_string_attributes(LLVMValueRef target)
{
    bool is_function = LLVMIsAFunction(target);
    unsigned count =
        (is_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount)(target, WHOLE_FUNCTION);
    LLVMAttributeRef *attributes = NEW(LLVMAttributeRef, count);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(target, WHOLE_FUNCTION, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsStringAttribute(attributes[i]))
            continue;
        unsigned length;
        const char *kind = LLVMGetStringAttributeKind(attributes[i], &length);
        (is_function ? LLVMRemoveStringAttributeAtIndex : LLVMRemoveCallSiteStringAttribute)(target, WHOLE_FUNCTION,
                                                                                             kind, length);
    }
}

/* These change only a type in OpenCL C, and all of those types are now i64. */
static bool is_handle_cast(LLVMValueRef function)
{
    return function && (strstr(name_of(function), "__clarion_handle") || strstr(name_of(function), "__clarion_event"));
}

static void make_target_neutral(LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    remove_string_attributes(function);
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (is_handle_cast(callee_of(*instruction))) {
            replace_instruction(*instruction, LLVMGetOperand(*instruction, 0));
        } else if (LLVMIsACallInst(*instruction)) {
            LLVMSetInstructionCallConv(*instruction, LLVMCCallConv);
            remove_string_attributes(*instruction);
        }
    }
}

LLVMModuleRef prepare_builtins(LLVMModuleRef module)
{
    replace_opaque_types(module);
    LLVMSetSourceFileName(module, "", 0);
    FOR_EACH_FUNCTION (function, module) {
        make_target_neutral(function);
        if (is_builtin_definition(function)) {
            remove_attribute(function, WHOLE_FUNCTION, "alwaysinline");
            add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
        }
    }
    run_passes(module, NULL, SIMPLIFY);
    FOR_EACH_FUNCTION (function, module)
        remove_attribute(function, WHOLE_FUNCTION, "noinline");
    verify_module(module, "preparing builtins");
    return module;
}
