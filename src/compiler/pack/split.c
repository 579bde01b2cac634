/* Opening a module costs time for every function in it, however few are read, so the library has many small ones. */
#include "compiler/pack/pack.h"

#include <llvm-c/BitWriter.h>

#define MOST_BUILTINS_IN_MODULE 32

static value_list builtins_of(LLVMModuleRef module)
{
    value_list builtins = {0};
    FOR_EACH_FUNCTION (function, module)
        if (is_builtin_definition(function))
            PUSH(builtins, function);
    return builtins;
}

static void replace_with_declaration(LLVMValueRef function)
{
    const char *name = arena_format("%s", name_of(function));
    LLVMValueRef declaration = LLVMAddFunction(LLVMGetGlobalParent(function), "", LLVMGlobalGetValueType(function));
    LLVMReplaceAllUsesWith(function, declaration);
    LLVMDeleteFunction(function);
    set_name(declaration, name);
}

static void drop_builtins(LLVMModuleRef module, unsigned first, unsigned end)
{
    value_list builtins = builtins_of(module);
    for (unsigned i = first; i < end && i < builtins.count; i++)
        replace_with_declaration(builtins.items[i]);
    run_passes(module, NULL, "globaldce");
}

static struct packed_module serialise(LLVMModuleRef module)
{
    struct packed_module packed = {0};
    value_list builtins = builtins_of(module);
    FOR_EACH (builtin, builtins) {
        PUSH(packed.names, arena_format("%s", name_of(*builtin)));
        LLVMSetLinkage(*builtin, LLVMLinkOnceODRLinkage);
    }
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    packed.bitcode = LLVMGetBufferStart(bitcode);
    packed.size = (uint32_t)LLVMGetBufferSize(bitcode);
    return packed;
}

/* LLVM-C can copy only a whole module. Halving it again and again copies each function just a few times. */
void split_builtins(LLVMModuleRef module, packed_module_list *modules)
{
    for (unsigned count; (count = builtins_of(module).count) > MOST_BUILTINS_IN_MODULE;) {
        LLVMModuleRef first_half = LLVMCloneModule(module);
        drop_builtins(first_half, count / 2, count);
        split_builtins(first_half, modules);
        drop_builtins(module, 0, count / 2);
    }
    PUSH(*modules, serialise(module));
    LLVMDisposeModule(module);
}
