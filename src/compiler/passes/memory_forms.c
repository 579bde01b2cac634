/* Rewrites accesses into the forms that widen well. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"
#include "util/numbers.h"

enum { WORD_BYTES = 4, MAX_UNROLLED_UNITS = 32 };

static unsigned parameter_alignment(LLVMValueRef call, unsigned parameter)
{
    LLVMAttributeRef alignment = find_attribute(call, parameter + 1, "align");
    return alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 1;
}

/* The widest unit that the addresses and the length allow. */
static unsigned unit_of(LLVMValueRef call, bool copies)
{
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    uint64_t multiples = WORD_BYTES | parameter_alignment(call, 0) | (length ? LLVMConstIntGetZExtValue(length) : 1);
    if (copies)
        multiples |= parameter_alignment(call, 1);
    return (unsigned)lowest_bit(multiples);
}

static LLVMValueRef read_unit(LLVMBuilderRef builder, LLVMValueRef call, unsigned unit, LLVMValueRef offset)
{
    LLVMTypeRef type = LLVMIntType(unit * 8);
    LLVMValueRef source = LLVMGetOperand(call, 1);
    if (LLVMGetTypeKind(LLVMTypeOf(source)) == LLVMPointerTypeKind)
        return build_aligned_load(builder, type, build_byte_offset(builder, source, offset), unit);
    return LLVMBuildMul(builder, LLVMBuildZExt(builder, source, type, ""),
                        LLVMConstInt(type, 0x01010101u >> (32 - unit * 8), false), "");
}

static void write_unit(LLVMBuilderRef builder, LLVMValueRef call, unsigned unit, LLVMValueRef offset,
                       LLVMValueRef value)
{
    build_aligned_store(builder, value, build_byte_offset(builder, LLVMGetOperand(call, 0), offset), unit);
}

/* Ranges that may overlap are read whole before any is written. */
static void unroll(LLVMBuilderRef builder, LLVMValueRef call, unsigned unit, uint64_t length)
{
    LLVMValueRef values[MAX_UNROLLED_UNITS] = {0};
    for (uint64_t offset = 0; calls(call, "llvm.memmove") && offset < length; offset += unit)
        values[offset / unit] = read_unit(builder, call, unit, const_i64(offset));
    for (uint64_t offset = 0; offset < length; offset += unit) {
        LLVMValueRef value = values[offset / unit];
        write_unit(builder, call, unit, const_i64(offset),
                   value ? value : read_unit(builder, call, unit, const_i64(offset)));
    }
}

/* From the end, if the destination starts within the source. */
static LLVMValueRef build_moving_offset(LLVMBuilderRef builder, LLVMValueRef call, unsigned unit,
                                        struct counted_loop loop)
{
    LLVMValueRef to = LLVMBuildPtrToInt(builder, LLVMGetOperand(call, 0), LLVMInt64Type(), "");
    LLVMValueRef from = LLVMBuildPtrToInt(builder, LLVMGetOperand(call, 1), LLVMInt64Type(), "");
    LLVMValueRef is_within = LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, to, from, ""), loop.end, "");
    LLVMValueRef from_end =
        LLVMBuildSub(builder, LLVMBuildSub(builder, loop.end, const_i64(unit), ""), loop.counter, "");
    return LLVMBuildSelect(builder, is_within, from_end, loop.counter, "");
}

static void expand(LLVMBuilderRef builder, LLVMValueRef call)
{
    unsigned unit = unit_of(call, !calls(call, "llvm.memset"));
    LLVMValueRef length = LLVMBuildZExt(builder, LLVMGetOperand(call, 2), LLVMInt64Type(), "");
    if (LLVMIsAConstantInt(length) && LLVMConstIntGetZExtValue(length) / unit <= MAX_UNROLLED_UNITS) {
        unroll(builder, call, unit, LLVMConstIntGetZExtValue(length));
        return;
    }
    split_before(builder, call);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(call), start = append_block(builder, "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, length, ""), rest, start);
    LLVMPositionBuilderAtEnd(builder, start);
    struct counted_loop loop = begin_loop(builder, const_i64(0), length, unit);
    LLVMValueRef offset = calls(call, "llvm.memmove") ? build_moving_offset(builder, call, unit, loop) : loop.counter;
    write_unit(builder, call, unit, offset, read_unit(builder, call, unit, offset));
    end_loop(builder, loop);
    LLVMBuildBr(builder, rest);
}

bool is_memory_intrinsic(LLVMValueRef instruction)
{
    return calls(instruction, "llvm.memcpy") || calls(instruction, "llvm.memmove") || calls(instruction, "llvm.memset");
}

void expand_memory_intrinsic(LLVMValueRef call)
{
    LLVMBuilderRef builder = builder_before(call);
    expand(builder, call);
    LLVMDisposeBuilder(builder);
    LLVMInstructionEraseFromParent(call);
}

void expand_memory_intrinsics(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions)
        if (is_memory_intrinsic(*instruction))
            expand_memory_intrinsic(*instruction);
}

/* Null for an access that is best left as it is. */
static LLVMTypeRef word_type(LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || LLVMGetVolatile(access))
        return NULL;
    uint64_t element_bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module_of(access)), LLVMGetElementType(type));
    unsigned bytes = (unsigned)accessed_bytes(access);
    if ((element_bits != 8 && element_bits != 16) || bytes & (bytes - 1))
        return NULL;
    return bytes <= WORD_BYTES ? LLVMIntType(bytes * 8) : LLVMVectorType(LLVMInt32Type(), bytes / WORD_BYTES);
}

void access_narrow_vectors_as_words(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (item, instructions) {
        LLVMValueRef access = *item;
        LLVMTypeRef words = address_of(access) ? word_type(access) : NULL;
        if (!words)
            continue;
        LLVMBuilderRef builder = builder_before(access);
        if (LLVMIsAStoreInst(access)) {
            LLVMSetOperand(access, 0, LLVMBuildBitCast(builder, LLVMGetOperand(access, 0), words, ""));
        } else {
            LLVMValueRef load = build_aligned_load(builder, words, address_of(access), LLVMGetAlignment(access));
            set_metadata(load, "invariant.load", get_metadata(access, "invariant.load"));
            replace_instruction(access, LLVMBuildBitCast(builder, load, LLVMTypeOf(access), ""));
        }
        LLVMDisposeBuilder(builder);
    }
}
