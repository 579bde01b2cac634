#include "compiler/cpu/private_sums.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/cfg.h"
#include "compiler/analysis/multiples.h"
#include "compiler/support/notes.h"

#include <stddef.h>

static const char mark[] = "clarion.private_sum";

static bool only_adds(LLVMValueRef user, LLVMValueRef pointer)
{
    return LLVMIsAAtomicRMWInst(user) && address_of(user) == pointer && !LLVMGetFirstUse(user) &&
           (LLVMGetAtomicRMWBinOp(user) == LLVMAtomicRMWBinOpAdd ||
            LLVMGetAtomicRMWBinOp(user) == LLVMAtomicRMWBinOpSub);
}

static bool list_additions(LLVMValueRef pointer, value_list *additions)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (only_adds(user, pointer))
            PUSH(*additions, user);
        else if (!(LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) ||
                 !list_additions(user, additions))
            return false;
    }
    return true;
}

/* 0 unless all are to whole elements of one size. */
static uint32_t element_bytes_of(value_list additions, LLVMValueRef buffer)
{
    struct map round_values = {0};
    set_add(&round_values, buffer);
    uint64_t bytes = additions.count ? accessed_bytes(additions.items[0]) : 0;
    FOR_EACH (addition, additions)
        if (accessed_bytes(*addition) != bytes || known_factor(address_of(*addition), &round_values) < bytes)
            return 0;
    return bytes == sizeof(uint32_t) || bytes == sizeof(uint64_t) ? (uint32_t)bytes : 0;
}

struct summed_buffer find_summed_buffer(const struct item *item)
{
    struct summed_buffer best = {0};
    value_list chosen = {0};
    for (unsigned i = 0; i < smaller(MAX_SPECIALISED_ARGUMENTS, item->kernel->metadata.argument_count); i++) {
        LLVMValueRef buffer = LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i);
        value_list additions = {0};
        if (!is_distinct_buffer(item, i) || !list_additions(buffer, &additions) || !element_bytes_of(additions, buffer))
            continue;
        const struct cfg *cfg = build_cfg(item->function);
        double weight = 0;
        FOR_EACH (addition, additions)
            weight += block_holding(cfg, *addition) ? block_weight(block_holding(cfg, *addition)) : 0;
        if (weight > best.additions_per_item) {
            best = (struct summed_buffer){i, item->kernel->arguments[i].offset, element_bytes_of(additions, buffer),
                                          weight < UINT16_MAX ? (uint32_t)weight : UINT16_MAX};
            chosen = additions;
        }
    }
    FOR_EACH (addition, chosen)
        set_metadata(*addition, mark, LLVMMDNode(NULL, 0));
    if (chosen.count)
        add_note("each thread may keep its own sums");
    return best;
}

void add_privately(LLVMValueRef function, LLVMValueRef launch)
{
    value_list instructions = instructions_of(function);
    LLVMValueRef is_private = NULL;
    FOR_EACH (atomic, instructions) {
        if (!get_metadata(*atomic, mark))
            continue;
        LLVMBuilderRef builder = builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
        if (!is_private) {
            LLVMValueRef flag =
                build_byte_offset(builder, launch, const_i64(offsetof(struct launch, has_private_sums)));
            is_private = LLVMBuildIsNotNull(builder, build_aligned_load(builder, LLVMInt32Type(), flag, 1), "");
        }
        LLVMValueRef pointer = address_of(*atomic);
        LLVMBasicBlockRef rest = LLVMGetInstructionParent(*atomic);
        split_before(builder, *atomic);
        LLVMBasicBlockRef plain = LLVMInsertBasicBlock(rest, ""), locked = LLVMInsertBasicBlock(rest, "");
        LLVMBuildCondBr(builder, is_private, plain, locked);
        LLVMPositionBuilderAtEnd(builder, plain);
        LLVMOpcode opcode = LLVMGetAtomicRMWBinOp(*atomic) == LLVMAtomicRMWBinOpAdd ? LLVMAdd : LLVMSub;
        LLVMValueRef old = build_aligned_load(builder, LLVMTypeOf(*atomic), pointer, 1);
        build_aligned_store(builder, LLVMBuildBinOp(builder, opcode, old, LLVMGetOperand(*atomic, 1), ""), pointer, 1);
        LLVMBuildBr(builder, rest);
        LLVMPositionBuilderAtEnd(builder, locked);
        move_instruction(builder, *atomic);
        LLVMBuildBr(builder, rest);
        LLVMDisposeBuilder(builder);
    }
}
