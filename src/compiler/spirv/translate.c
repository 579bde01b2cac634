/* The order of the work: ids, annotations, declarations, and then the functions' bodies. */
#include "compiler/spirv/translate.h"

#include "compiler/spirv/reader.h"
#include "compiler/support/fail.h"

#include <llvm-c/Analysis.h>
#include <string.h>

typedef ARRAY(const struct spirv_instruction *) instruction_list;

struct outline {
    instruction_list declarations, functions;
};

LLVMValueRef build_operation(struct reader *r)
{
    static LLVMValueRef (*const subjects[])(struct reader *) = {
        build_memory_operation,  build_arithmetic,          build_comparison,           build_spirv_conversion,
        build_function_call,     build_composite_operation, build_extended_instruction, build_atomic_operation,
        build_image_operation,   build_group_operation,     build_sub_group_operation,  build_pipe_operation,
        build_enqueue_operation,
    };
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        LLVMValueRef value = subjects[i](r);
        if (value)
            return value;
    }
    unsupported(r, "an instruction");
}

/* After this, every OpFunction is known to be followed by its OpFunctionEnd. */
static struct outline find_definitions(struct reader *r)
{
    struct outline outline = {0};
    bool is_in_function = false;
    FOR_EACH (instruction, r->source.instructions) {
        r->at = instruction;
        if (instruction->result) {
            require(r, !result_entity(r)->definition, "an id is defined twice");
            result_entity(r)->definition = instruction;
        }
        if (instruction->opcode == SpvOpFunction || instruction->opcode == SpvOpFunctionEnd) {
            require(r, is_in_function == (instruction->opcode == SpvOpFunctionEnd), "functions overlap");
            is_in_function = !is_in_function;
            if (is_in_function)
                PUSH(outline.functions, instruction);
        } else if (!is_in_function) {
            PUSH(outline.declarations, instruction);
        }
    }
    require(r, !is_in_function, "the module ends within a function");
    FOR_EACH (instruction, r->source.instructions) {
        r->at = instruction;
        if (instruction->opcode == SpvOpFunctionCall)
            function_facts(r, word_at(r, 0))->is_called = true;
        r->has_blocks |= instruction->opcode >= SpvOpEnqueueKernel &&
                         instruction->opcode <= SpvOpGetKernelPreferredWorkGroupSizeMultiple;
    }
    return outline;
}

/* Capabilities and extensions are not checked: a module is refused for what it uses, not for what it declares. */
static bool is_preamble(const struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpNop:
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpMemoryModel:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpLine:
    case SpvOpNoLine: return true;
    default: return false;
    }
}

static void check_memory_model(struct reader *r, const instruction_list *declarations)
{
    FOR_EACH (instruction, *declarations) {
        r->at = *instruction;
        if (r->at->opcode != SpvOpMemoryModel)
            continue;
        if (word_at(r, 0) != SpvAddressingModelPhysical64 || word_at(r, 1) != SpvMemoryModelOpenCL)
            fail("this device needs SPIR-V with the Physical64 addressing model and the OpenCL memory model");
        return;
    }
    fail("the SPIR-V module is damaged: it has no OpMemoryModel");
}

static void check_purpose(struct reader *r, const instruction_list *declarations)
{
    FOR_EACH (instruction, *declarations) {
        r->at = *instruction;
        if (r->at->opcode == SpvOpEntryPoint ||
            (r->at->opcode == SpvOpCapability && word_at(r, 0) == SpvCapabilityLinkage))
            return;
    }
    fail("the SPIR-V module is damaged: it has no entry point, and no Linkage capability");
}

/* Returns the variables. */
static instruction_list translate_declarations(struct reader *r, const instruction_list *declarations)
{
    instruction_list rest = {0}, variables = {0};
    FOR_EACH (instruction, *declarations) {
        r->at = *instruction;
        if (!is_preamble(r) && !note_annotation(r) && !note_entry_point(r))
            PUSH(rest, r->at);
    }
    /* Where OpSpecConstantOp would leave any instruction that it could not fold. */
    LLVMValueRef scratch = LLVMAddFunction(r->module, "", LLVMFunctionType(LLVMVoidType(), NULL, 0, false));
    LLVMPositionBuilderAtEnd(r->builder, LLVMAppendBasicBlock(scratch, ""));
    FOR_EACH (instruction, rest) {
        r->at = *instruction;
        if (declare_type(r) || is_remark(r))
            continue;
        LLVMValueRef value = r->at->opcode == SpvOpVariable ? declare_global(r) : build_constant(r);
        if (!value)
            unsupported(r, "a declaration");
        define_result(r, value);
        if (r->at->opcode == SpvOpVariable && !(result_entity(r)->decorations.flags & IS_BUILTIN))
            PUSH(variables, r->at);
    }
    LLVMClearInsertionPosition(r->builder);
    LLVMDeleteFunction(scratch);
    return variables;
}

static void for_each(struct reader *r, const instruction_list *instructions, void (*step)(struct reader *))
{
    FOR_EACH (instruction, *instructions) {
        r->at = *instruction;
        step(r);
    }
}

static void link_result(struct reader *r)
{
    const struct entity *entity = result_entity(r);
    if (!LLVMIsAFunction(entity->value) || !is_kernel(entity->value))
        apply_linkage(r, entity);
}

/* What is left for LLVM to find concerns several instructions at once, such as a use that its definition may miss. */
static void verify(LLVMModuleRef module)
{
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        fail("the SPIR-V module is damaged: %.*s", (int)strcspn(message, "\n"), message);
    LLVMDisposeMessage(message);
}

LLVMModuleRef spirv_translate(const void *bytes, size_t size)
{
    size_t count = size / sizeof(uint32_t);
    struct reader r = {.source = spirv_parse(memcpy(NEW(uint32_t, count), bytes, count * sizeof(uint32_t)), count),
                       .module = LLVMModuleCreateWithName("spirv"),
                       .builder = LLVMCreateBuilder()};
    r.entities = NEW(struct entity *, r.source.id_bound);
    LLVMSetTarget(r.module, SPIR_TARGET);
    LLVMSetDataLayout(r.module, SPIR_DATA_LAYOUT);

    struct outline outline = find_definitions(&r);
    check_memory_model(&r, &outline.declarations);
    check_purpose(&r, &outline.declarations);
    instruction_list variables = translate_declarations(&r, &outline.declarations);
    for_each(&r, &outline.functions, declare_spirv_function);
    for_each(&r, &outline.functions, link_result);
    for_each(&r, &variables, link_result);
    start_lines(&r);
    for_each(&r, &outline.functions, translate_body);
    replace_builtin_variables(&r);
    name_internal_symbols(&r);
    finish_lines(&r);
    LLVMDisposeBuilder(r.builder);
    verify(r.module);
    return r.module;
}
