/* Work-items that run in step leave a loop together. So if one of them takes a lock, it never gets to release it, for
 * the others go on waiting for that. The loop is therefore stretched over the code behind it, up to the release: in
 * each turn, those that have the lock run that code while the rest sit out. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"
#include "compiler/passes/pipeline.h"

struct causes {
    const struct cfg *cfg;
    const struct loop *loop;
    struct map seen, addresses; /* the second of what it polls */
    bool seems_free;
};

static bool is_shared_signal(LLVMValueRef access)
{
    return address_of(access) && (is_atomic(access) || LLVMGetVolatile(access));
}

/* An exchange that expects what it last saw is mostly an update without a lock, and an addition mostly takes work. */
static bool needs_no_other(const struct causes *causes, LLVMValueRef access)
{
    if (LLVMIsAAtomicCmpXchgInst(access))
        return is_made_in(causes->cfg, causes->loop, LLVMGetOperand(access, 1));
    return LLVMIsAAtomicRMWInst(access) && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpAdd &&
           !LLVMIsNull(LLVMGetOperand(access, 1));
}

static void trace_causes(struct causes *causes, LLVMValueRef value)
{
    if (!is_made_in(causes->cfg, causes->loop, value) || !set_add(&causes->seen, value))
        return;
    if (is_shared_signal(value)) {
        set_add(&causes->addresses, address_of(value));
        causes->seems_free |= needs_no_other(causes, value);
        return;
    }
    for (unsigned i = 0; i < operand_count(value); i++)
        trace_causes(causes, LLVMGetOperand(value, i));
}

static bool is_collective(const struct causes *unused, LLVMValueRef instruction)
{
    (void)unused;
    return calls(instruction, "vulkan.barrier") ||
           (calls(instruction, "vulkan.lanes.") && !calls(instruction, "vulkan.lanes.own"));
}

static bool is_release(const struct causes *causes, LLVMValueRef instruction)
{
    return is_shared_signal(instruction) && !LLVMIsALoadInst(instruction) &&
           (!causes->seems_free || map_get(&causes->addresses, address_of(instruction)));
}

/* A header stands for its whole loop. */
static unsigned end_of(const struct block *block)
{
    return is_header(block) ? block->subtree_end : block->index + 1;
}

static bool holds(const struct causes *causes, const struct block *block,
                  bool (*is_sought)(const struct causes *causes, LLVMValueRef instruction))
{
    const struct cfg *cfg = causes->cfg;
    for (unsigned i = block->index; i < end_of(block); i++)
        if (cfg->order.items[i]->ref)
            FOR_EACH_INSTRUCTION (instruction, cfg->order.items[i]->ref)
                if (is_sought(causes, instruction))
                    return true;
    return false;
}

static struct causes find_causes(const struct cfg *cfg, const struct block *header)
{
    struct causes causes = {.cfg = cfg, .loop = header->loop};
    for (unsigned i = header->index; i < header->subtree_end; i++) {
        const struct block *block = cfg->order.items[i];
        if (block->ref && block->loop == header->loop && leaves_loop(block))
            trace_causes(&causes, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)));
    }
    return causes;
}

/* The loop's blocks, and those that only it leads to, as far as the last release. Empty without one. */
static block_list find_stretch(const struct cfg *cfg, const struct block *header)
{
    struct map members = {0};
    block_list stretch = {0};
    struct causes causes = find_causes(cfg, header);
    unsigned needed = 0;
    for (unsigned i = header->index; causes.addresses.count && i < header->parent->subtree_end;
         i = end_of(cfg->order.items[i])) {
        struct block *block = cfg->order.items[i];
        bool belongs = block->ref && !holds(&causes, block, is_collective);
        FOR_EACH (from, block->predecessors)
            belongs &= block == header || is_back_edge(*from, block) || map_get(&members, *from);
        for (unsigned k = i; belongs && k < end_of(block); k++)
            if (cfg->order.items[k]->ref && set_add(&members, cfg->order.items[k]))
                PUSH(stretch, cfg->order.items[k]->ref);
        if (belongs && block != header && holds(&causes, block, is_release))
            needed = stretch.count;
    }
    stretch.count = needed;
    return stretch;
}

/* Every way out of the blocks, and back to the first, then leads through one latch. No value crosses an edge. */
static void gather_at_latch(LLVMBuilderRef builder, block_list stretch)
{
    struct map members = {0};
    for (unsigned i = 1; i < stretch.count; i++)
        set_add(&members, stretch.items[i]);
    LLVMPositionBuilderAtEnd(builder, stretch.items[0]);
    LLVMBasicBlockRef latch = append_block(builder, "");
    LLVMPositionBuilderAtEnd(builder, latch);
    LLVMValueRef goal = build_variable(builder, LLVMInt32Type());
    LLVMValueRef choice =
        LLVMBuildSwitch(builder, LLVMBuildLoad2(builder, LLVMInt32Type(), goal, ""), stretch.items[0], 0);
    FOR_EACH (block, stretch) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(*block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef to = LLVMGetSuccessor(branch, i);
            if (map_get(&members, to))
                continue;
            unsigned number = 0;
            while (number < LLVMGetNumSuccessors(choice) && LLVMGetSuccessor(choice, number) != to)
                number++;
            if (number == LLVMGetNumSuccessors(choice))
                LLVMAddCase(choice, const_i32(number), to);
            LLVMPositionBuilderAtEnd(builder, append_block(builder, ""));
            LLVMSetSuccessor(branch, i, LLVMGetInsertBlock(builder));
            LLVMBuildStore(builder, const_i32(number), goal);
            LLVMBuildBr(builder, latch);
        }
    }
}

static void give_own_blocks(LLVMBuilderRef builder, LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (is_collective(NULL, *instruction) || LLVMIsAReturnInst(*instruction)) {
            split_before(builder, *instruction);
            LLVMBuildBr(builder, LLVMGetInstructionParent(*instruction));
        }
    }
}

static block_list find_waiting_loops(const struct shader *shader)
{
    block_list headers = {0};
    const struct cfg *cfg = build_cfg(shader->function);
    FOR_EACH (block, cfg->order)
        if (is_header(*block) && find_causes(cfg, *block).addresses.count)
            PUSH(headers, (*block)->ref);
    return headers;
}

void stretch_waiting_loops(const struct shader *shader)
{
    run_traced(shader->module, NULL, "function(lower-switch,unreachableblockelim," SIMPLE_LOOPS ")");
    block_list headers = find_waiting_loops(shader);
    if (!headers.count)
        return;
    LLVMBuilderRef builder = LLVMCreateBuilder();
    give_own_blocks(builder, shader->function);
    /* The last first, so that an earlier loop takes in a later one whole. */
    for (unsigned i = headers.count; i-- > 0;) {
        run_traced(shader->module, NULL, "function(" SIMPLE_LOOPS ",reg2mem)");
        const struct cfg *cfg = build_cfg(shader->function);
        const struct block *header = map_get(&cfg->blocks, headers.items[i]);
        block_list stretch = is_header(header) ? find_stretch(cfg, header) : (block_list){0};
        if (stretch.count)
            gather_at_latch(builder, stretch);
    }
    LLVMDisposeBuilder(builder);
    run_traced(shader->module, NULL, "function(mem2reg)");
}
