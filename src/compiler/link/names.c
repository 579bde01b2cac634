/* Names that are the program's to use, though clang or LLVM has a meaning for them. */
#include "abi/source_marks.h"
#include "compiler/link/link.h"
#include "compiler/support/edit.h"

#include <stdio.h>
#include <string.h>

/* Null if the name was not changed. */
static const char *original_name(const char *name, size_t length)
{
    size_t skipped = strlen(OWN_NAME_PREFIX);
    const char *prefix = memmem(name, length, OWN_NAME_PREFIX, skipped);
    if (!prefix)
        return NULL;
    size_t before = (size_t)(prefix - name);
    return arena_format("%.*s%.*s", (int)before, name, (int)(length - before - skipped), prefix + skipped);
}

static void restore_symbol(LLVMValueRef symbol)
{
    if (starts_with(name_of(symbol), OWN_NAME_PREFIX))
        set_name(symbol, original_name(name_of(symbol), strlen(name_of(symbol))));
}

static void restore_annotation(LLVMValueRef kernel, const char *kind)
{
    LLVMValueRef node = global_metadata(kernel, kind);
    for (unsigned i = 0; node && i < LLVMGetMDNodeNumOperands(node); i++) {
        unsigned length;
        const char *text = LLVMGetMDString(LLVMGetOperand(node, i), &length);
        const char *name = text ? original_name(text, length) : NULL;
        if (name) {
            LLVMReplaceMDNodeOperandWith(node, i, LLVMMDStringInContext2(LLVMGetGlobalContext(), name, strlen(name)));
            node = global_metadata(kernel, kind);
        }
    }
}

void restore_own_names(LLVMModuleRef module)
{
    FOR_EACH_GLOBAL (global, module)
        restore_symbol(global);
    FOR_EACH_FUNCTION (function, module) {
        restore_symbol(function);
        if (is_kernel(function)) {
            restore_annotation(function, "kernel_arg_name");
            restore_annotation(function, "kernel_arg_type");
        }
    }
}

void disown_c_library(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) || !strcmp(name_of(function), "printf"))
            add_attribute(function, WHOLE_FUNCTION, "nobuiltin", 0);
}

static bool hides_builtin(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && !is_kernel(function) &&
           strstr(PLAIN_BUILTIN_NAMES, arena_format(" %s ", name_of(function)));
}

bool warn_of_hidden_builtins(LLVMModuleRef module)
{
    bool has_warned = false;
    FOR_EACH_FUNCTION (function, module) {
        if (hides_builtin(function)) {
            fprintf(stderr, "warning: the function '%s' " HIDDEN_BUILTIN_WARNING "\n", name_of(function));
            has_warned = true;
        }
    }
    return has_warned;
}
