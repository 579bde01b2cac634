#include "compiler/front/describe.h"
#include "compiler/front/front.h"
#include "compiler/front/ordering.h"
#include "compiler/front/symbols.h"
#include "compiler/front/usage.h"
#include "compiler/library/library.h"
#include "compiler/link/link.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/edit.h"
#include "compiler/support/fail.h"

#include <llvm-c/Linker.h>
#include <string.h>

/* The linker reads an internal function's body only once something refers to it, so the program's other kernels cost
 * next to nothing. */
static LLVMModuleRef read_one_kernel(struct bytes bitcode, const char *name)
{
    LLVMModuleRef program = open_bitcode(bitcode);
    LLVMValueRef kernel = LLVMGetNamedFunction(program, name);
    if (!kernel || !is_kernel(kernel))
        fail("the program has no kernel named '%s'", name);
    FOR_EACH_FUNCTION (function, program)
        if (function != kernel && is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);

    LLVMModuleRef module = LLVMModuleCreateWithName(name);
    if (LLVMLinkModules2(module, program))
        fail("cannot read kernel '%s'", name);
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
        set_calling_convention(function, LLVMCCallConv);
    }
}

/* A binary that was built for a GPU may be loaded for a CPU. An empty statement only keeps accesses in their order. */
static void remove_assembly(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (!is_assembly(*instruction))
            continue;
        if (!is_empty_assembly(*instruction) || LLVMTypeOf(*instruction) != LLVMVoidType())
            fail("'%s' holds inline PTX, which only NVIDIA's GPUs can run", demangle(name_of(function)));
        LLVMBuilderRef builder = builder_before(*instruction);
        LLVMBuildFence(builder, LLVMAtomicOrderingAcquireRelease, true, "");
        LLVMDisposeBuilder(builder);
        LLVMInstructionEraseFromParent(*instruction);
    }
}

static void prefer_builtins(LLVMModuleRef module, const char *prefix, const struct variant *variant)
{
    FOR_EACH_FUNCTION (function, module) {
        const char *symbol = name_of(function), *name = source_name(symbol);
        if (!LLVMIsDeclaration(function) || name == symbol || (variant->needs_exact_roots && !strcmp(name, "sqrt")))
            continue;
        const char *own = arena_format("_Z%zu%s%s", strlen(prefix) + strlen(name), prefix, strstr(symbol, name));
        if (library_defines(own))
            set_name(function, own);
    }
}

/* See builtins/gpu. */
static void prefer_gpu_builtins(LLVMModuleRef module, const struct variant *variant)
{
    if (variant->gpu != VULKAN_GPU)
        prefer_builtins(module, "__nvidia_", variant);
    prefer_builtins(module, "__gpu_", variant);
}

/* On a GPU the library also defines what it would ask of the driver. */
static void link_switchboard(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && flags_of_builtin(name_of(function)) & KERNEL_ENQUEUES)
            set_name(function, arena_format("__gpu_%s", name_of(function)));
    library_link(module);
}

/* Clang marks the divisions that may be 2.5 ulp off. SPIR-V's may be too, and should give the same results. A binary
 * has the marks of its own build, whatever the options of this one. */
static void settle_divisions(LLVMModuleRef module, bool are_exact)
{
    LLVMValueRef bound = LLVMConstReal(LLVMFloatType(), 2.5), accuracy = are_exact ? NULL : LLVMMDNode(&bound, 1);
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            if (LLVMGetInstructionOpcode(instruction) == LLVMFDiv &&
                element_type(LLVMTypeOf(instruction)) == LLVMFloatType())
                set_metadata(instruction, "fpmath", accuracy);
        }
    }
}

struct extracted_kernel extract_kernel(struct bytes program, const char *name, const struct variant *variant)
{
    struct extracted_kernel kernel = {.name = name, .module = read_one_kernel(program, name)};
    kernel.function = LLVMGetNamedFunction(kernel.module, name);
    if (variant->gpu)
        prefer_gpu_builtins(kernel.module, variant);
    if (!variant->gpu || variant->gpu == VULKAN_GPU)
        for_each_function(kernel.module, remove_assembly);
    if (variant->gpu)
        settle_divisions(kernel.module, variant->needs_exact_roots);
    kernel.arguments = describe_kernel(&(struct known_usage){0}, kernel.function, &kernel.metadata);
    if (variant->gpu == VULKAN_GPU && kernel.metadata.flags & KERNEL_ENQUEUES)
        fail("kernel '%s' uses device-side queues, which this GPU lacks", name);
    library_link(kernel.module);
    if (variant->gpu && kernel.metadata.flags & KERNEL_ENQUEUES)
        link_switchboard(kernel.module);
    if (!variant->gpu && variant->level == CPU_LEVEL_NEON && !variant->check)
        order_as_on_x86(kernel.module);
    check_remaining_declarations(&kernel);
    make_self_contained(kernel.module, kernel.function);
    return kernel;
}
