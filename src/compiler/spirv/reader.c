/* Ids and operands, checked as they are fetched. */
#include "compiler/spirv/reader.h"

#include "compiler/support/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *place(const struct reader *r)
{
    return arena_format("%s, at word %zu", spirv_name("Op", r->at->opcode), r->at->position);
}

void damaged(const struct reader *r, const char *format, ...)
{
    char complaint[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    fail("the SPIR-V module is damaged: %s (%s)", complaint, place(r));
}

void unsupported(const struct reader *r, const char *what)
{
    fail("the SPIR-V module uses %s, which this device does not support (%s)", what, place(r));
}

struct entity *entity_of(struct reader *r, uint32_t id)
{
    require(r, id && id < r->source.id_bound, "an id is out of range");
    if (!r->entities[id])
        r->entities[id] = NEW(struct entity, 1);
    return r->entities[id];
}

struct entity *result_entity(struct reader *r)
{
    return entity_of(r, r->at->result);
}

static const struct type *named_type(struct reader *r, uint32_t id)
{
    const struct entity *entity = entity_of(r, id);
    if (!entity->type || entity->value)
        damaged(r, "%%%u is not a type that has been declared", id);
    return entity->type;
}

const struct type *result_type(struct reader *r)
{
    return named_type(r, r->at->type);
}

uint32_t word_at(const struct reader *r, unsigned index)
{
    require(r, index < r->at->count, "an operand is missing");
    return r->at->operands[index];
}

const char *text_at(const struct reader *r, unsigned index, unsigned *next)
{
    word_at(r, index);
    const char *text = (const char *)(r->at->operands + index);
    const char *end = memchr(text, '\0', (r->at->count - index) * sizeof(uint32_t));
    require(r, end, "a string has no end");
    if (next)
        *next = index + 1 + (unsigned)((size_t)(end - text) / sizeof(uint32_t));
    return text;
}

struct entity *entity_at(struct reader *r, unsigned index)
{
    return entity_of(r, word_at(r, index));
}

const struct type *named_type_at(struct reader *r, unsigned index)
{
    return named_type(r, word_at(r, index));
}

static const struct entity *value_entity(struct reader *r, uint32_t id)
{
    const struct entity *entity = entity_of(r, id);
    if (!entity->value || !entity->type->scalars || (entity->owner && entity->owner != r->function))
        damaged(r, "%%%u is not a value that is defined here", id);
    if (entity->depth > r->deepest_operand)
        r->deepest_operand = entity->depth;
    return entity;
}

const struct type *type_at(struct reader *r, unsigned index)
{
    return value_entity(r, word_at(r, index))->type;
}

LLVMValueRef value_at(struct reader *r, unsigned index)
{
    return value_entity(r, word_at(r, index))->value;
}

static LLVMValueRef value_if(struct reader *r, unsigned index, bool fits, const char *wanted)
{
    if (!fits)
        damaged(r, "%%%u is not %s", word_at(r, index), wanted);
    return value_at(r, index);
}

LLVMValueRef typed_at(struct reader *r, unsigned index, LLVMTypeRef type)
{
    return value_if(r, index, type_at(r, index)->llvm == type, "of the type that is needed");
}

LLVMValueRef integers_at(struct reader *r, unsigned index)
{
    return value_if(r, index, holds_integers(type_at(r, index)->llvm), "an integer, or a vector of them");
}

LLVMValueRef floats_at(struct reader *r, unsigned index)
{
    return value_if(r, index, holds_floats(type_at(r, index)->llvm), "a floating-point number, or a vector of them");
}

LLVMValueRef integer_at(struct reader *r, unsigned index)
{
    return value_if(r, index, type_at(r, index)->kind == SpvOpTypeInt, "an integer");
}

LLVMValueRef resized_at(struct reader *r, unsigned index, LLVMTypeRef type)
{
    return LLVMBuildIntCast2(r->builder, integer_at(r, index), type, false, "");
}

LLVMValueRef pointer_at(struct reader *r, unsigned index)
{
    return value_if(r, index, type_at(r, index)->kind == SpvOpTypePointer, "a pointer");
}

LLVMTypeRef target_at(struct reader *r, unsigned index)
{
    pointer_at(r, index);
    const struct type *target = type_at(r, index)->element;
    value_if(r, index, target && target->scalars, "a pointer to something that has a size");
    return target->llvm;
}

uint64_t constant_of(struct reader *r, uint32_t id)
{
    LLVMValueRef value = value_entity(r, id)->value;
    if (!LLVMIsAConstantInt(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind)
        damaged(r, "%%%u is not an integer constant", id);
    return LLVMConstIntGetZExtValue(value);
}

uint64_t constant_at(struct reader *r, unsigned index)
{
    return constant_of(r, word_at(r, index));
}

void define_result(struct reader *r, LLVMValueRef value)
{
    struct entity *entity = result_entity(r);
    entity->type = result_type(r);
    require(r, LLVMTypeOf(value) == entity->type->llvm, "the result's type does not follow from the operands");
    if (LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value) && operand_count(value))
        entity->depth = r->deepest_operand + (LLVMIsAConstantExpr(value) != NULL);
    if (entity->depth > DEEPEST_NESTING) {
        if (!r->function)
            unsupported(r, "constants that are nested more than 255 deep");
        value = LLVMBuildFreeze(r->builder, value, ""); /* which is no constant */
        entity->depth = 0;
    }
    entity->value = value;
    entity->owner = r->function;
    r->deepest_operand = 0;
}
