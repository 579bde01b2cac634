#include "compiler/cpu/late.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/work_item.h"
#include "compiler/vectorize/streamed_stores.h"
#include "util/numbers.h"

/* A block with more, or with no store, is a stencil or a sum. It gains from loads that LLVM may move and merge. */
enum { MOST_STREAMS = 8 };

static bool spans_lines(LLVMValueRef access)
{
    if ((!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) || LLVMGetVolatile(access) || is_streamed(access))
        return false;
    LLVMTypeRef type = accessed_type(access);
    if (space_of(address_of(access)) != SPACE_GLOBAL || LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return false;
    uint64_t bytes = accessed_bytes(access);
    return is_power_of_two(bytes) && bytes > CACHE_LINE_BYTES &&
           bytes == LLVMGetVectorSize(type) * size_of(module_of(access), element_type(type));
}

static void cut_into_lines(LLVMValueRef access)
{
    LLVMBuilderRef builder = builder_before(access);
    LLVMTypeRef type = accessed_type(access);
    unsigned count = (unsigned)(accessed_bytes(access) / CACHE_LINE_BYTES), length = LLVMGetVectorSize(type) / count;
    unsigned alignment = smaller(LLVMGetAlignment(access), CACHE_LINE_BYTES);
    LLVMValueRef *lines = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address =
            build_byte_offset(builder, address_of(access), const_i64((uint64_t)i * CACHE_LINE_BYTES));
        if (LLVMIsALoadInst(access))
            lines[i] = build_aligned_load(builder, LLVMVectorType(element_type(type), length), address, alignment);
        else
            lines[i] = build_aligned_store(builder, build_slice(builder, LLVMGetOperand(access, 0), i * length, length),
                                           address, alignment);
        LLVMSetVolatile(lines[i], true); /* which keeps their order */
    }
    if (LLVMIsALoadInst(access))
        LLVMReplaceAllUsesWith(access, build_concatenation(builder, lines, count));
    LLVMInstructionEraseFromParent(access);
    LLVMDisposeBuilder(builder);
}

void order_streams(LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        value_list accesses = {0};
        bool stores = false;
        FOR_EACH_INSTRUCTION (instruction, block) {
            stores |= is_streamed(instruction);
            if (spans_lines(instruction)) {
                PUSH(accesses, instruction);
                stores |= LLVMIsAStoreInst(instruction) != NULL;
            }
        }
        for (unsigned i = 0; stores && accesses.count <= MOST_STREAMS && i < accesses.count; i++)
            cut_into_lines(accesses.items[i]);
    }
}
