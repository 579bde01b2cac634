#include "compiler/spir/spir.h"

#include "compiler/clang/stubs.h"
#include "compiler/front/describe.h"
#include "compiler/library/library.h"
#include "compiler/link/link.h"
#include "compiler/support/edit.h"
#include "compiler/support/fail.h"

#include <llvm-c/Analysis.h>
#include <string.h>

static value_list operands_of(LLVMValueRef node)
{
    unsigned count = node && LLVMIsAMDNode(node) ? LLVMGetMDNodeNumOperands(node) : 0;
    value_list operands = {NEW(LLVMValueRef, count), count, count};
    if (count)
        LLVMGetMDNodeOperands(node, operands.items);
    return operands;
}

/* The node is the kernel, and then a list for each annotation, which starts with its name. */
static void annotate_from(LLVMValueRef node)
{
    value_list lists = operands_of(node);
    if (!lists.count || !LLVMIsAFunction(lists.items[0]))
        return;
    LLVMSetFunctionCallConv(lists.items[0], LLVMSPIRKERNELCallConv);
    LLVMAddTargetDependentFunctionAttr(lists.items[0], UNIFORM_GROUPS_ATTRIBUTE, "true");
    for (unsigned i = 1; i < lists.count; i++) {
        value_list list = operands_of(lists.items[i]);
        unsigned length = 0;
        const char *name = list.count && list.items[0] ? LLVMGetMDString(list.items[0], &length) : NULL;
        if (name)
            annotate_kernel(lists.items[0], arena_format("%.*s", (int)length, name), list.items + 1, list.count - 1);
    }
}

static void annotate_kernels(LLVMModuleRef module)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "opencl.kernels");
    LLVMValueRef *nodes = NEW(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, "opencl.kernels", nodes);
    for (unsigned i = 0; i < count; i++)
        annotate_from(nodes[i]);
}

/* LLVM no longer lets anything call a kernel. Each call also gets the convention of its callee. */
static void verify(LLVMModuleRef module)
{
    value_list kernels = {0};
    FOR_EACH_FUNCTION (function, module) {
        if (is_kernel(function))
            PUSH(kernels, function);
        if (!LLVMGetIntrinsicID(function))
            set_calling_convention(function, LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function))
                                                 ? LLVMCCallConv
                                                 : LLVMSPIRFUNCCallConv);
    }
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        fail("the SPIR module is damaged: %.*s", (int)strcspn(message, "\n"), message);
    LLVMDisposeMessage(message);
    FOR_EACH (kernel, kernels)
        set_calling_convention(*kernel, LLVMSPIRKERNELCallConv);
}

static void rename_builtin(LLVMValueRef function)
{
    const char *symbol = library_defines(name_of(function)) ? NULL : modern_symbol(name_of(function));
    if (symbol && library_defines(symbol))
        set_name(function, symbol);
}

/* As in source, types imply nothing about aliasing. */
static void forget_types(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        set_metadata(instruction, "tbaa", NULL);
        set_metadata(instruction, "tbaa.struct", NULL);
    }
}

/* Old compilers relied on the processor to wrap the distance. */
static void wrap_shifts(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode != LLVMShl && opcode != LLVMLShr && opcode != LLVMAShr)
            continue;
        LLVMBuilderRef builder = builder_before(instruction);
        LLVMSetOperand(instruction, 1, build_shift_distance(builder, LLVMGetOperand(instruction, 1)));
        LLVMDisposeBuilder(builder);
    }
}

LLVMModuleRef read_spir(struct bytes bitcode)
{
    LLVMModuleRef module = parse_bitcode(bitcode);
    check_target(module);
    LLVMSetTarget(module, SPIR_TARGET);
    LLVMSetDataLayout(module, SPIR_DATA_LAYOUT);
    annotate_kernels(module);
    verify(module);
    remove_kernel_stubs(module);
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            rename_builtin(function);
        forget_types(function);
        wrap_shifts(function);
    }
    adapt_handles(module);
    return module;
}
