/* A code generator for a GPU copies or sets a large object in a loop over its bytes. */
#include "compiler/gpu/passes.h"

#include "util/numbers.h"

enum { LEAST_LOOPED_BYTES = 128 };

static uint64_t alignment_of(LLVMValueRef call, unsigned parameter)
{
    LLVMAttributeRef alignment = find_attribute(call, parameter, "align");
    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

static LLVMTypeRef unit_type(unsigned bytes)
{
    return bytes > sizeof(uint64_t) ? LLVMVectorType(LLVMInt32Type(), bytes / sizeof(uint32_t))
                                    : LLVMIntType(8 * bytes);
}

static void move_in_units(LLVMValueRef call, bool copies, uint64_t size, unsigned unit)
{
    LLVMBuilderRef builder = builder_before(call);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(call);
    split_before(builder, call);
    struct counted_loop loop = begin_loop(builder, const_i64(0), const_i64(size), unit);
    LLVMValueRef source = LLVMGetOperand(call, 1), value;
    if (copies)
        value = build_aligned_load(builder, unit_type(unit), build_byte_offset(builder, source, loop.counter), unit);
    else
        value = LLVMBuildBitCast(builder, build_splat(builder, source, unit), unit_type(unit), "");
    build_aligned_store(builder, value, build_byte_offset(builder, LLVMGetOperand(call, 0), loop.counter), unit);
    end_loop(builder, loop);
    LLVMBuildBr(builder, rest);
    LLVMInstructionEraseFromParent(call);
    LLVMDisposeBuilder(builder);
}

void widen_large_copies(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        bool copies = calls(*call, "llvm.memcpy.");
        if ((!copies && !calls(*call, "llvm.memset.")) || !LLVMIsAConstantInt(LLVMGetOperand(*call, 2)) ||
            !LLVMIsNull(LLVMGetOperand(*call, 3)))
            continue;
        uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(*call, 2));
        uint64_t unit =
            lowest_bit(size | alignment_of(*call, 1) | (copies ? alignment_of(*call, 2) : 0) | ROUND_MULTIPLE);
        if (size >= LEAST_LOOPED_BYTES && unit > 1)
            move_in_units(*call, copies, size, (unsigned)unit);
    }
}
