#include "compiler/front/describe.h"
#include "compiler/front/front.h"
#include "compiler/front/symbols.h"
#include "compiler/front/usage.h"
#include "compiler/library/library.h"
#include "compiler/support/fail.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

/* The linker reads an internal function's body only once something refers to it, so the program's other kernels cost
 * next to nothing. */
static LLVMModuleRef read_one_kernel(const char *path, const char *name)
{
    LLVMModuleRef program;
    if (LLVMGetBitcodeModule2(read_file(path), &program))
        fail("%s is not LLVM bitcode", path);
    LLVMValueRef kernel = LLVMGetNamedFunction(program, name);
    if (!kernel || !is_kernel(kernel))
        fail("the program has no kernel named '%s'", name);
    FOR_EACH_FUNCTION (function, program)
        if (function != kernel && is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);

    LLVMModuleRef module = LLVMModuleCreateWithName(name);
    if (LLVMLinkModules2(module, program))
        fail("cannot read kernel '%s' from %s", name, path);
    return module;
}

/* The driver has already chosen how to launch the kernel, from the flags. */
static void check_remaining_declarations(const struct extracted_kernel *kernel)
{
    FOR_EACH_FUNCTION (function, kernel->module) {
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) || LLVMGetIntrinsicID(function))
            continue;
        const char *name = name_of(function);
        if (!is_primitive(name))
            fail("the builtin library does not define '%s'", demangle(name));
        if (flags_of_builtin(name) & ~kernel->metadata.flags)
            fail("a builtin calls '%s', which the kernel's flags do not allow for", demangle(name));
    }
}

static void make_self_contained(LLVMModuleRef module, LLVMValueRef kernel)
{
    FOR_EACH_GLOBAL (global, module)
        LLVMSetLinkage(global, LLVMInternalLinkage);
    FOR_EACH_FUNCTION (function, module) {
        if (function != kernel && !LLVMIsDeclaration(function)) {
            LLVMSetLinkage(function, LLVMInternalLinkage);
            LLVMSetVisibility(function, LLVMDefaultVisibility);
        }
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        FOR_EACH_USE (use, function)
            if (LLVMIsACallInst(LLVMGetUser(use)))
                LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMCCallConv);
    }
}

struct extracted_kernel extract_kernel(const char *program_path, const char *name)
{
    struct extracted_kernel kernel = {.module = read_one_kernel(program_path, name)};
    kernel.function = LLVMGetNamedFunction(kernel.module, name);
    kernel.arguments = describe_kernel(kernel.function, &kernel.metadata);
    library_link(kernel.module);
    check_remaining_declarations(&kernel);
    make_self_contained(kernel.module, kernel.function);
    return kernel;
}
