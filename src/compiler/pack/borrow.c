/* libclc is built for NVPTX, but its maths functions use only LLVM's generic intrinsics, and so suit any target. */
#include "compiler/pack/pack.h"
#include "compiler/support/fail.h"
#include "compiler/support/internals.h"
#include "compiler/support/retype.h"

#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "libclc_"

/* _Z11libclc_acosf gives _Z4acosf. Null if the function is not borrowed. */
static const char *name_in_libclc(LLVMValueRef function)
{
    if (!starts_with(name_of(function), "_Z"))
        return NULL;
    char *identifier;
    size_t length = strtoul(name_of(function) + strlen("_Z"), &identifier, 10);
    if (!starts_with(identifier, PREFIX))
        return NULL;
    return arena_format("_Z%zu%s", length - strlen(PREFIX), identifier + strlen(PREFIX));
}

static void link_libclc(LLVMModuleRef destination, const char *path)
{
    if (LLVMLinkModules2(destination, open_bitcode(read_file(path))))
        fail("cannot link %s", path);
}

/* libclc indexes its tables with such conversions, and relies on a GPU's saturation to stay inside them. */
static void saturate_conversions(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (!LLVMIsAFPToSIInst(*instruction) && !LLVMIsAFPToUIInst(*instruction))
            continue;
        const char *intrinsic = LLVMIsAFPToSIInst(*instruction) ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
        LLVMValueRef operand = LLVMGetOperand(*instruction, 0);
        LLVMTypeRef types[] = {LLVMTypeOf(*instruction), LLVMTypeOf(operand)};
        LLVMPositionBuilderBefore(builder, *instruction);
        replace_instruction(*instruction, build_intrinsic(builder, intrinsic, types, COUNT_OF(types), &operand, 1));
    }
    LLVMDisposeBuilder(builder);
}

static LLVMTypeRef in_spir_space(LLVMTypeRef type)
{
    enum { NVPTX_CONSTANT = 4 };
    return type == pointer_type(NVPTX_CONSTANT) ? pointer_type(SPACE_CONSTANT) : type;
}

static void convert_to_spir(LLVMModuleRef borrowed, LLVMModuleRef model)
{
    FOR_EACH_FUNCTION (function, borrowed) {
        saturate_conversions(function);
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    remove_all_metadata(borrowed);
    retype_module(borrowed, in_spir_space);
    LLVMSetTarget(borrowed, LLVMGetTarget(model));
    LLVMSetDataLayout(borrowed, LLVMGetDataLayoutStr(model));
    FOR_EACH_GLOBAL (table, borrowed)
        LLVMSetLinkage(table, LLVMPrivateLinkage);
}

void borrow_from_libclc(LLVMModuleRef module, const char *libclc_path)
{
    LLVMModuleRef borrowed = LLVMModuleCreateWithName("libclc");
    FOR_EACH_FUNCTION (function, module)
        if (name_in_libclc(function))
            LLVMAddFunction(borrowed, name_in_libclc(function), LLVMGlobalGetValueType(function));
    if (!LLVMGetFirstFunction(borrowed))
        return;

    link_libclc(borrowed, libclc_path);
    convert_to_spir(borrowed, module);
    FOR_EACH_FUNCTION (function, module) {
        if (!name_in_libclc(function))
            continue;
        LLVMValueRef definition = LLVMGetNamedFunction(borrowed, name_in_libclc(function));
        if (LLVMIsDeclaration(definition))
            fail("libclc does not define %s", name_of(definition));
        set_name(definition, name_of(function));
        LLVMSetLinkage(definition, LLVMExternalLinkage);
    }
    if (LLVMLinkModules2(module, borrowed))
        fail("cannot link the functions borrowed from libclc");
}
