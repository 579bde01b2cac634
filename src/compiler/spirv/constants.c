/* Constants. The driver has written the application's values into the specialisation constants. */
#include "compiler/spirv/reader.h"

#include "abi/image.h"

static LLVMValueRef number(struct reader *r, const struct type *type)
{
    require(r, type->kind == SpvOpTypeInt || type->kind == SpvOpTypeFloat, "the constant's type is no number");
    unsigned bits = component_bits(type->llvm);
    uint64_t value = word_at(r, 0) | (bits > 32 ? (uint64_t)word_at(r, 1) << 32 : 0);
    return LLVMConstBitCast(LLVMConstInt(LLVMIntType(bits), value & UINT64_MAX >> (64 - bits), false), type->llvm);
}

static LLVMValueRef composite(struct reader *r, const struct type *type)
{
    unsigned count = r->at->count;
    require(r, count == type->length, "a composite has the wrong number of parts");
    LLVMValueRef *parts = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = typed_at(r, i, part_of(r, type, i)->llvm);
    switch (type->kind) {
    case SpvOpTypeVector: return LLVMConstVector(parts, count);
    case SpvOpTypeArray: return LLVMConstArray2(type->element->llvm, parts, count);
    case SpvOpTypeStruct: return LLVMConstStruct(parts, count, LLVMIsPackedStruct(type->llvm));
    default: damaged(r, "the constant's type is no composite");
    }
}

static LLVMValueRef sampler(const struct reader *r)
{
    require(r, word_at(r, 0) <= SpvSamplerAddressingModeRepeatMirrored, "the addressing mode is unknown");
    return const_i64(word_at(r, 0) * SAMPLER_ADDRESS_CLAMP_TO_EDGE | (word_at(r, 1) != 0) |
                     (word_at(r, 2) == SpvSamplerFilterModeLinear ? SAMPLER_FILTER_LINEAR : SAMPLER_FILTER_NEAREST));
}

/* The builder folds an operation whose operands are constants. */
static LLVMValueRef folded_operation(struct reader *r)
{
    const struct spirv_instruction *whole = r->at;
    struct spirv_instruction operation = *whole;
    operation.opcode = word_at(r, 0) & SpvOpCodeMask;
    operation.operands++;
    operation.count--;
    r->at = &operation;
    LLVMValueRef value = build_operation(r);
    if (!LLVMIsAConstant(value) || LLVMGetFirstInstruction(LLVMGetInsertBlock(r->builder)))
        unsupported(r, "an operation in OpSpecConstantOp that has no value before a kernel runs");
    r->at = whole;
    return value;
}

static LLVMTypeRef sized_type(struct reader *r)
{
    require(r, result_type(r)->scalars, "the constant's type has no size");
    return result_type(r)->llvm;
}

LLVMValueRef build_constant(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: return LLVMConstAllOnes(LLVMInt1Type());
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: return LLVMConstNull(LLVMInt1Type());
    case SpvOpConstant:
    case SpvOpSpecConstant: return number(r, result_type(r));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: return composite(r, result_type(r));
    case SpvOpConstantSampler: return sampler(r);
    case SpvOpConstantNull: return LLVMConstNull(sized_type(r));
    case SpvOpUndef: return LLVMGetUndef(result_type(r)->llvm == LLVMVoidType() ? LLVMVoidType() : sized_type(r));
    case SpvOpSpecConstantOp: return folded_operation(r);
    default: return NULL;
    }
}
