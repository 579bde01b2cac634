/* A warp's threads meet again only where all their paths do. If a loop has several ways back to its start, that is
 * after the loop, and each thread then runs its rounds alone. LLVM may also make two loops of such a one, where threads
 * wait for each other in every round of the outer. */
#include "compiler/gpu/passes.h"

#include "compiler/support/map.h"

struct search {
    struct map seen, finished;
    struct map latches; /* from each header to a block_list */
    block_list headers;
};

static void find_latches(struct search *search, LLVMBasicBlockRef block)
{
    set_add(&search->seen, block);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
        if (!map_get(&search->seen, next)) {
            find_latches(search, next);
        } else if (!map_get(&search->finished, next)) {
            if (!map_get(&search->latches, next)) {
                map_put(&search->latches, next, NEW(block_list, 1));
                PUSH(search->headers, next);
            }
            PUSH(*(block_list *)map_get(&search->latches, next), block);
        }
    }
    set_add(&search->finished, block);
}

static bool is_among(block_list blocks, LLVMBasicBlockRef wanted)
{
    FOR_EACH (block, blocks)
        if (*block == wanted)
            return true;
    return false;
}

static void pass_through(LLVMBuilderRef builder, LLVMValueRef phi, block_list latches, LLVMBasicBlockRef common)
{
    LLVMPositionBuilderAtEnd(builder, common);
    LLVMValueRef next = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef replacement = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(is_among(latches, from) ? next : replacement, (LLVMValueRef[]){LLVMGetIncomingValue(phi, i)},
                        &from, 1);
    }
    LLVMAddIncoming(replacement, &next, &common, 1);
    replace_instruction(phi, replacement);
}

static void add_common_latch(LLVMBasicBlockRef header, block_list latches)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMBasicBlockRef common = LLVMAppendBasicBlock(LLVMGetBasicBlockParent(header), "");
    value_list phis = {0};
    FOR_EACH_PHI (phi, header)
        PUSH(phis, phi);
    FOR_EACH (phi, phis)
        pass_through(builder, *phi, latches, common);
    LLVMPositionBuilderAtEnd(builder, common);
    build_opaque_use(builder, const_i32(0)); /* which keeps the block */
    LLVMValueRef back_branch = LLVMBuildBr(builder, header);
    FOR_EACH (latch, latches) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(*latch), wishes = get_metadata(terminator, "llvm.loop");
        if (wishes)
            set_metadata(back_branch, "llvm.loop", wishes);
        set_metadata(terminator, "llvm.loop", NULL);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            if (LLVMGetSuccessor(terminator, i) == header)
                LLVMSetSuccessor(terminator, i, common);
    }
    LLVMDisposeBuilder(builder);
}

void join_latches(LLVMValueRef function)
{
    struct search search = {0};
    find_latches(&search, LLVMGetEntryBasicBlock(function));
    FOR_EACH (header, search.headers) {
        const block_list *latches = map_get(&search.latches, *header);
        if (latches->count > 1)
            add_common_latch(*header, *latches);
    }
}
