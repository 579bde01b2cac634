#include "compiler/library/library.h"

#include "compiler/library/format.h"
#include "compiler/support/fail.h"

#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

EMBED_FILE(packed_builtins, BUILTINS_PACK)

static const struct pack *library(void)
{
    return (const struct pack *)packed_builtins().data;
}

static int compare_name_with_symbol(const void *name, const void *symbol)
{
    return strcmp(name, pack_at(library(), ((const struct pack_symbol *)symbol)->name));
}

static const struct pack_symbol *find_symbol(const char *name)
{
    const struct pack *pack = library();
    return bsearch(name, pack->symbols, pack->symbol_count, sizeof *pack->symbols, compare_name_with_symbol);
}

bool library_defines(const char *name)
{
    return find_symbol(name);
}

/* Null unless the function is a builtin that still lacks its body. */
static const struct pack_symbol *wanted_symbol(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) ? find_symbol(name_of(function)) : NULL;
}

static const struct pack_symbol *first_wanted_symbol(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        const struct pack_symbol *symbol = wanted_symbol(function);
        if (symbol)
            return symbol;
    }
    return NULL;
}

/* The linker reads the bodies of only those functions that the destination declares. */
static void link_module_of(LLVMModuleRef destination, const struct pack_symbol *symbol)
{
    const char *name = pack_at(library(), symbol->name);
    struct bytes bitcode = {pack_at(library(), symbol->module), symbol->module_size};
    if (LLVMLinkModules2(destination, open_bitcode(bitcode)))
        fail("cannot link the builtin %s", name);
}

void library_link(LLVMModuleRef module)
{
    /* Each link walks its whole destination, so the builtins first gather in a small module of their own. */
    LLVMModuleRef builtins = LLVMModuleCreateWithName("builtins");
    FOR_EACH_FUNCTION (function, module)
        if (wanted_symbol(function))
            LLVMAddFunction(builtins, name_of(function), LLVMGlobalGetValueType(function));
    for (const struct pack_symbol *symbol; (symbol = first_wanted_symbol(builtins));)
        link_module_of(builtins, symbol);
    if (LLVMLinkModules2(module, builtins))
        fail("cannot link the builtin library");
}
