/* An asm statement without instructions is there to hold an optimiser back, and belongs to no processor. */
#include "compiler/link/link.h"
#include "compiler/support/edit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *text_of(LLVMValueRef call, const char *(*get)(LLVMValueRef, size_t *))
{
    size_t length;
    const char *text = get(LLVMGetCalledValue(call), &length);
    return arena_format("%.*s", (int)length, text);
}

bool is_empty_assembly(LLVMValueRef value)
{
    if (!LLVMIsACallInst(value) || !is_assembly(value))
        return false;
    const char *at = text_of(value, LLVMGetInlineAsmAsmString);
    while (*at) {
        if (isspace((unsigned char)*at) || *at == ';')
            at++;
        else if (*at == '#' || starts_with(at, "//"))
            at += strcspn(at, "\n");
        else if (starts_with(at, "/*") && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else
            return false;
    }
    return true;
}

struct output {
    LLVMValueRef address; /* null for a part of the call's result */
    LLVMValueRef input;   /* null unless one is tied to it */
};

struct operands {
    ARRAY(struct output) outputs;
    bool touches_shared_memory;
};

static struct operands read_operands(LLVMValueRef call)
{
    struct operands operands = {0};
    char *constraints = (char *)text_of(call, LLVMGetInlineAsmConstraintString);
    unsigned next = 0;
    for (const char *constraint; (constraint = strsep(&constraints, ",")) && *constraint;) {
        if (*constraint == '~') {
            operands.touches_shared_memory |= !strcmp(constraint, "~{memory}");
            continue;
        }
        bool is_output = *constraint == '=', is_indirect = constraint[is_output] == '*';
        LLVMValueRef argument = is_output && !is_indirect ? NULL : LLVMGetOperand(call, next++);
        operands.touches_shared_memory |= is_indirect && space_of(argument) != SPACE_PRIVATE;
        const char *tie = strpbrk(constraint, "0123456789");
        if (is_output)
            PUSH(operands.outputs, {.address = argument});
        else if (tie && !is_indirect && strtoul(tie, NULL, 10) < operands.outputs.count)
            operands.outputs.items[strtoul(tie, NULL, 10)].input = argument;
    }
    return operands;
}

/* What a register of that type would hold. Clang has made a tied input as wide as its output. */
static LLVMValueRef build_result(LLVMBuilderRef builder, LLVMValueRef input, LLVMTypeRef type)
{
    if (!input || LLVMTypeOf(input) == type)
        return input ? input : LLVMConstNull(type);
    LLVMValueRef variable = build_variable(builder, LLVMStructType((LLVMTypeRef[]){LLVMTypeOf(input), type}, 2, false));
    LLVMBuildStore(builder, input, variable);
    return LLVMBuildLoad2(builder, type, variable, "");
}

static void build_memory_clobber(LLVMBuilderRef builder)
{
    static const char clobber[] = "~{memory}";
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidType(), NULL, 0, false);
    LLVMValueRef code =
        LLVMGetInlineAsm(type, "", 0, clobber, strlen(clobber), true, false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(builder, type, code, NULL, 0, "");
}

static void simplify_statement(LLVMValueRef call)
{
    struct operands operands = read_operands(call);
    LLVMBuilderRef builder = builder_before(call);
    LLVMTypeRef type = LLVMTypeOf(call);
    bool has_several = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    LLVMValueRef result = has_several ? LLVMConstNull(type) : NULL;
    unsigned part = 0;
    FOR_EACH (output, operands.outputs) {
        if (output->address && output->input) {
            build_aligned_store(builder, output->input, output->address, 1);
        } else if (!output->address && has_several) {
            LLVMValueRef value = build_result(builder, output->input, LLVMStructGetTypeAtIndex(type, part));
            result = LLVMBuildInsertValue(builder, result, value, part++, "");
        } else if (!output->address) {
            result = build_result(builder, output->input, type);
        }
    }
    if (operands.touches_shared_memory)
        build_memory_clobber(builder);
    LLVMDisposeBuilder(builder);
    if (result)
        LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
}

void simplify_empty_assembly(LLVMValueRef function)
{
    value_list statements = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (is_empty_assembly(instruction))
            PUSH(statements, instruction);
    FOR_EACH (statement, statements)
        simplify_statement(*statement);
}
