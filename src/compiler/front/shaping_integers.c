/* Each function is traced once, backwards from the places where a constant pays to the parameters that feed them.
 * Seeds, offsets and frame numbers are only added or mixed into data, so they are left out, and may change freely. */
#include "compiler/front/shaping_integers.h"

#include "compiler/analysis/access.h"
#include "compiler/support/map.h"
#include "util/numbers.h"

#include <string.h>

enum { MAX_DEPTH = 12 };

/* A parameter's own bytes, or those of the struct that it points to. */
struct parameter_part {
    unsigned parameter;
    struct integer_field field;
};

struct summary {
    ARRAY(struct parameter_part) parts;
    uint64_t instruction_count;
    struct map traced;
};

static bool is_integer(LLVMValueRef value)
{
    return LLVMGetTypeKind(element_type(LLVMTypeOf(value))) == LLVMIntegerTypeKind;
}

static void add_part(struct summary *summary, LLVMValueRef parameter, struct integer_field field)
{
    unsigned index = 0;
    while (LLVMGetParam(LLVMGetParamParent(parameter), index) != parameter)
        index++;
    FOR_EACH (part, summary->parts)
        if (part->parameter == index && part->field.offset == field.offset)
            return;
    if (summary->parts.count < MAX_SHAPING_INTEGERS && is_power_of_two(field.size) && field.size <= sizeof(uint64_t))
        PUSH(summary->parts, {index, field});
}

/* The parameter that a struct or vector comes from, or null. Adds the place within it to the offset. */
static LLVMValueRef holder_of(LLVMValueRef whole, uint32_t *offset)
{
    while (LLVMIsAAddrSpaceCastInst(whole) || LLVMIsAGetElementPtrInst(whole) ||
           (LLVMIsALoadInst(whole) && is_integer(whole))) {
        struct offset step = LLVMIsAGetElementPtrInst(whole) ? offset_of(whole) : (struct offset){0};
        if (step.terms.count)
            return NULL;
        *offset += (uint32_t)step.constant;
        whole = LLVMGetOperand(whole, 0);
    }
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(whole)) == LLVMPointerTypeKind;
    return !is_pointer || space_of(whole) == SPACE_PRIVATE || space_of(whole) == SPACE_GENERIC ? LLVMIsAArgument(whole)
                                                                                               : NULL;
}

static uint32_t element_bytes(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(element_type(LLVMTypeOf(value))) / 8;
}

static LLVMValueRef source_of(LLVMValueRef value, uint32_t *offset)
{
    if (LLVMIsAExtractElementInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        *offset += (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)) * element_bytes(value);
        value = LLVMGetOperand(value, 0);
    }
    return holder_of(value, offset);
}

/* With builtins such as min and mul24. */
static bool is_arithmetic(LLVMValueRef value)
{
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsASelectInst(value) ||
           LLVMIsAICmpInst(value) || LLVMIsAFreezeInst(value) || LLVMIsAExtractElementInst(value) ||
           LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value) ||
           (callee_of(value) && LLVMIsDeclaration(callee_of(value)) && !strstr(name_of(callee_of(value)), "get_"));
}

/* The budget keeps this cheap on long expressions. */
static bool comes_from_parameters(LLVMValueRef value, unsigned *budget)
{
    if (LLVMIsConstant(value) || (is_integer(value) && source_of(value, &(uint32_t){0})))
        return true;
    if (!*budget || !is_arithmetic(value))
        return false;
    --*budget;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!comes_from_parameters(LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

static bool is_fixed(LLVMValueRef value)
{
    return comes_from_parameters(value, &(unsigned){MAX_DEPTH});
}

static void trace(struct summary *summary, LLVMValueRef value, unsigned depth)
{
    if (LLVMIsConstant(value) || !is_integer(value) || depth == MAX_DEPTH || !set_add(&summary->traced, value))
        return;
    uint32_t offset = 0, size = element_bytes(value);
    LLVMValueRef parameter = source_of(value, &offset);
    LLVMTypeRef type = LLVMTypeOf(value);
    for (unsigned i = 0; parameter && i < (type == element_type(type) ? 1 : LLVMGetVectorSize(type)); i++)
        add_part(summary, parameter, (struct integer_field){offset + i * size, size});
    for (unsigned i = 0; !parameter && (is_arithmetic(value) || LLVMIsAPHINode(value)) && i < operand_count(value); i++)
        trace(summary, LLVMGetOperand(value, i), depth + 1);
}

/* A loop's variable, or a step or a conversion away from one. */
static bool is_counter(LLVMValueRef value)
{
    while ((LLVMIsACastInst(value) || LLVMIsABinaryOperator(value)) && !LLVMIsConstant(LLVMGetOperand(value, 0)) &&
           (operand_count(value) == 1 || LLVMIsConstant(LLVMGetOperand(value, 1))))
        value = LLVMGetOperand(value, 0);
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < operand_count(value); i++) {
        LLVMValueRef next = LLVMGetOperand(value, i);
        if (LLVMIsABinaryOperator(next) && LLVMGetOperand(next, 0) == value)
            return true;
    }
    return false;
}

static bool scales(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMMul || opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr ||
           is_integer_division(instruction) || calls(instruction, "_Z5mul24") || calls(instruction, "_Z5mad24");
}

static void trace_if_shaping(struct summary *summary, LLVMValueRef instruction)
{
    if (LLVMIsASwitchInst(instruction) && is_fixed(LLVMGetOperand(instruction, 0)))
        trace(summary, LLVMGetOperand(instruction, 0), 0);
    if (!LLVMIsAICmpInst(instruction) && !scales(instruction))
        return;
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    if (LLVMIsAICmpInst(instruction)) {
        if (is_counter(a) || is_counter(b) || (LLVMIsConstant(b) && is_fixed(a)))
            trace(summary, instruction, 0);
    } else if (is_fixed(a) != is_fixed(b)) {
        trace(summary, is_fixed(a) ? a : b, 0);
    } else if (!is_kernel(function_of(instruction)) && is_fixed(a) && !LLVMIsConstant(a) && !LLVMIsConstant(b)) {
        trace(summary, instruction, 0); /* Only the caller knows which of them varies. */
    }
}

static const struct summary *summarise(struct map *summaries, LLVMValueRef function);

static void trace_call(struct map *summaries, struct summary *summary, LLVMValueRef call)
{
    const struct summary *callee = summarise(summaries, callee_of(call));
    summary->instruction_count = saturating_add(summary->instruction_count, callee->instruction_count);
    FOR_EACH (part, callee->parts) {
        LLVMValueRef argument = LLVMGetOperand(call, part->parameter);
        struct integer_field field = part->field;
        LLVMValueRef holder = holder_of(argument, &field.offset);
        if (holder)
            add_part(summary, holder, field);
        else if (is_fixed(argument))
            trace(summary, argument, 0);
    }
}

static const struct summary *summarise(struct map *summaries, LLVMValueRef function)
{
    struct summary *summary = map_get(summaries, function);
    if (summary)
        return summary;
    summary = NEW(struct summary, 1);
    map_put(summaries, function, summary);
    summary->instruction_count = count_instructions(function);
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        trace_if_shaping(summary, instruction);
        if (callee_of(instruction))
            trace_call(summaries, summary, instruction);
    }
    return summary;
}

void find_shaping_integers(struct map *summaries, LLVMValueRef kernel, const struct argument_metadata *arguments,
                           struct kernel_metadata *metadata)
{
    const struct summary *summary = summarise(summaries, kernel);
    metadata->instruction_count = summary->instruction_count;
    FOR_EACH (part, summary->parts) {
        const struct argument_metadata *argument = &arguments[part->parameter];
        if (argument->kind == ARGUMENT_VALUE && (uint64_t)part->field.offset + part->field.size <= argument->size)
            metadata->shaping_integers[metadata->shaping_integer_count++] =
                (struct integer_field){argument->offset + part->field.offset, part->field.size};
    }
}
