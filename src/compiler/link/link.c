#include "compiler/link/link.h"

#include "abi/compiler_service.h"
#include "compiler/link/blocks.h"
#include "compiler/passes/conversions.h"
#include "compiler/passes/passes.h"
#include "compiler/support/constants.h"
#include "compiler/support/fail.h"
#include "compiler/support/opaque.h"

#include <llvm-c/Linker.h>
#include <string.h>

/* Named metadata that marks a finished program. */
static const char linked_mark[] = "clarion.linked";

/* Clang takes the calling convention from a function's first declaration, which may lack `kernel`. */
static void recognise_kernels(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && global_metadata(function, "kernel_arg_addr_space"))
            set_calling_convention(function, LLVMSPIRKERNELCallConv);
}

static LLVMModuleRef prepare_input(LLVMModuleRef module)
{
    check_target(module);
    keep_inline_bodies(module);
    recognise_kernels(module);
    replace_opaque_types(module);
    adapt_translated_spirv(module);
    restore_own_names(module);
    return module;
}

static LLVMModuleRef join_inputs(module_list inputs)
{
    LLVMModuleRef program = prepare_input(inputs.items[0]);
    for (unsigned i = 1; i < inputs.count; i++) {
        LLVMModuleRef input = prepare_input(inputs.items[i]);
        separate_inline_bodies(program, input);
        check_duplicates(program, input);
        if (LLVMLinkModules2(program, input))
            fail("the programs cannot be linked");
    }
    return program;
}

/* `used` and `annotate` attributes make lists, which would keep alive what they name. */
static void remove_attribute_lists(LLVMModuleRef module)
{
    value_list lists = {0};
    FOR_EACH_GLOBAL (global, module)
        if (LLVMGetLinkage(global) == LLVMAppendingLinkage)
            PUSH(lists, global);
    FOR_EACH (list, lists)
        LLVMDeleteGlobal(*list);
}

static void internalise(LLVMValueRef symbol)
{
    if (LLVMIsDeclaration(symbol))
        return;
    LLVMSetLinkage(symbol, LLVMInternalLinkage);
    LLVMSetVisibility(symbol, LLVMDefaultVisibility);
}

static void keep_only_kernels_external(LLVMModuleRef module)
{
    FOR_EACH_GLOBAL (global, module)
        internalise(global);
    FOR_EACH_FUNCTION (function, module) {
        if (!strcmp(name_of(function), CONSTRUCTORS_FUNCTION))
            continue;
        if (!is_kernel(function))
            internalise(function);
        else if (LLVMGetLinkage(function) != LLVMInternalLinkage)
            LLVMSetLinkage(function, LLVMExternalLinkage);
    }
}

/* Whether a kernel is optimised is decided when it is compiled, and some calls must be inlined even if it is not. */
static void allow_optimisation(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        if (find_attribute(function, WHOLE_FUNCTION, "optnone")) {
            remove_attribute(function, WHOLE_FUNCTION, "optnone");
            remove_attribute(function, WHOLE_FUNCTION, "noinline");
        }
    }
}

/* Divisions and conversions are made safe before anything is folded, or a bad one would make the code around it vanish.
 */
static void tidy(LLVMModuleRef module, bool as_written)
{
    FOR_EACH_FUNCTION (function, module) {
        replace_poison(function);
        simplify_empty_assembly(function);
        forget_alignment_of_buffers(function);
    }
    run_passes(module, NULL, as_written ? "globaldce" : "globaldce,function(sroa)");
    FOR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function))
            guard_division(function);
        saturate_conversions(function);
    }
    if (!as_written)
        run_passes(module, NULL, "deadargelim,function(early-cse,simplifycfg),globaldce");
}

static LLVMModuleRef finish_program(LLVMModuleRef module, uint32_t flags)
{
    gather_constructors(module);
    remove_attribute_lists(module);
    keep_only_kernels_external(module);
    check_sub_group_sizes(module);
    forget_inline_marks(module);
    disown_c_library(module);
    tidy(module, flags & LINK_AS_WRITTEN);
    allow_optimisation(module);
    /* A function that hides a builtin may mean to call that and not itself. As a loop it would never end. */
    if (flags & LINK_HAS_OVERLOADS || !warn_of_hidden_builtins(module))
        module = remove_recursion(module);
    lower_printf(module);
    number_blocks(module);
    check_program(module, flags & LINK_ALLOWS_PTX);
    lower_variables(module);
    FOR_EACH_GLOBAL (global, module)
        if (space_of(global) == SPACE_LOCAL)
            expand_constants_around(global);
    LLVMGetOrInsertNamedMetadata(module, linked_mark, strlen(linked_mark));
    return module;
}

LLVMModuleRef link_modules(module_list inputs, uint32_t flags)
{
    LLVMModuleRef module = join_inputs(inputs);
    if (LLVMGetNamedMetadata(module, linked_mark, strlen(linked_mark)))
        check_program(module, flags & LINK_ALLOWS_PTX);
    else if (!(flags & LINK_LIBRARY))
        module = finish_program(module, flags);
    return module;
}
