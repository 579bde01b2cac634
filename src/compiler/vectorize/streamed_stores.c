#include "compiler/vectorize/streamed_stores.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/origins.h"
#include "compiler/support/notes.h"

#define OF_WORK_ITEM "clarion.streamed.item"
#define OF_PACKET "clarion.streamed.packet"

static bool streams(const struct variant *variant)
{
    return variant->outgrows_caches && variant->optimise && variant->level != CPU_LEVEL_NEON;
}

/* The second store would have to fetch the line that the first has sent away. */
static bool is_stored_twice(LLVMValueRef store)
{
    FOR_EACH_USE (use, address_of(store))
        if (LLVMGetUser(use) != store && LLVMIsAStoreInst(LLVMGetUser(use)))
            return true;
    return false;
}

bool may_stream(const struct item *item, LLVMValueRef instruction)
{
    if (!streams(item->variant) || !LLVMIsAStoreInst(instruction))
        return false;
    LLVMValueRef buffer = origin_of(address_of(instruction));
    unsigned argument = argument_number(item, buffer);
    return argument < item->kernel->metadata.argument_count && is_distinct_buffer(item, argument) &&
           is_only_written(buffer) && !is_stored_twice(instruction);
}

void mark_streamed_stores(const struct item *item)
{
    FOR_EACH_INSTRUCTION_IN (instruction, item->function)
        if (may_stream(item, instruction))
            set_metadata(instruction, OF_WORK_ITEM, LLVMMDNode(NULL, 0));
}

static bool fills_lines(LLVMValueRef store)
{
    return LLVMGetTypeKind(accessed_type(store)) == LLVMVectorTypeKind &&
           LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module_of(store)), accessed_type(store)) % CACHE_LINE_BYTES == 0;
}

void pass_on_streaming(LLVMValueRef store, LLVMValueRef wide_store)
{
    if (!get_metadata(store, OF_WORK_ITEM) || !LLVMIsAStoreInst(wide_store) || !fills_lines(wide_store))
        return;
    set_metadata(wide_store, OF_PACKET, LLVMMDNode(NULL, 0));
    add_note("results go past the caches");
}

bool is_streamed(LLVMValueRef store)
{
    return LLVMIsAStoreInst(store) && get_metadata(store, OF_PACKET) && fills_lines(store);
}

/* Line by line, since the processor has few buffers for lines that are partly written. */
static void store_past_caches(LLVMBuilderRef builder, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    unsigned length = CACHE_LINE_BYTES / (unsigned)size_of(module_of(store), element_type(LLVMTypeOf(value)));
    for (unsigned line = 0; line < LLVMGetVectorSize(LLVMTypeOf(value)) / length; line++) {
        LLVMValueRef address =
            build_byte_offset(builder, address_of(store), const_i64((uint64_t)line * CACHE_LINE_BYTES));
        LLVMValueRef part =
            build_aligned_store(builder, build_slice(builder, value, line * length, length), address, CACHE_LINE_BYTES);
        set_metadata(part, "nontemporal", LLVMMDNode((LLVMValueRef[]){const_i32(1)}, 1));
    }
}

static void lower_store(LLVMValueRef store)
{
    LLVMBuilderRef builder = builder_before(store);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(store);
    split_before(builder, store);
    LLVMBasicBlockRef aligned = LLVMInsertBasicBlock(rest, ""), unaligned = LLVMInsertBasicBlock(rest, "");
    LLVMValueRef address = LLVMBuildPtrToInt(builder, address_of(store), LLVMInt64Type(), "");
    LLVMValueRef offset = LLVMBuildAnd(builder, address, const_i64(CACHE_LINE_BYTES - 1), "");
    build_likely_branch(builder, LLVMBuildIsNull(builder, offset, ""), aligned, unaligned);
    LLVMPositionBuilderAtEnd(builder, aligned);
    store_past_caches(builder, store);
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderAtEnd(builder, unaligned);
    move_instruction(builder, store);
    LLVMBuildBr(builder, rest);
    LLVMDisposeBuilder(builder);
}

void lower_streamed_stores(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (store, instructions)
        if (is_streamed(*store))
            lower_store(*store);
}

void end_streaming(const struct item *item, LLVMBuilderRef builder)
{
    if (streams(item->variant))
        build_intrinsic(builder, "llvm.x86.sse.sfence", NULL, 0, NULL, 0);
}
