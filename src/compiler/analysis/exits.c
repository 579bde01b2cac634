#include "compiler/analysis/exits.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"

struct search {
    struct exit_causes *causes;
    struct map seen, is_in_every_turn;
    value_list found;
};

bool is_in_loop(const struct exit_causes *causes, LLVMValueRef value)
{
    return is_made_in(causes->cfg, causes->loop, value);
}

bool is_loop_variable(const struct exit_causes *causes, LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == causes->loop->header->ref;
}

LLVMValueRef value_in_next_turn(const struct exit_causes *causes, LLVMValueRef variable)
{
    LLVMBasicBlockRef latch = LLVMGetInstructionParent(back_branch_of(causes->loop));
    return incoming_from(variable, latch);
}

static bool reaches_variable(const struct exit_causes *causes, LLVMValueRef value, struct map *seen)
{
    if (!is_in_loop(causes, value) || !set_add(seen, value))
        return false;
    bool reaches = is_loop_variable(causes, value);
    for (unsigned i = 0; !reaches && i < operand_count(value); i++)
        reaches = reaches_variable(causes, LLVMGetOperand(value, i), seen);
    return reaches;
}

bool changes_with_turns(const struct exit_causes *causes, LLVMValueRef value)
{
    return reaches_variable(causes, value, &(struct map){0});
}

static void add(struct search *search, LLVMValueRef value)
{
    if (is_in_loop(search->causes, value) && set_add(&search->seen, value))
        PUSH(search->found, value);
}

/* Every path between two blocks lies between them in the graph's order. */
static void add_branches(struct search *search, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++)
        if (search->causes->cfg->order.items[i]->ref)
            add(search, LLVMGetBasicBlockTerminator(search->causes->cfg->order.items[i]->ref));
}

static void add_with_its_conditions(struct search *search, LLVMValueRef instruction)
{
    const struct block *block = block_holding(search->causes->cfg, instruction), *sure = block;
    while (!map_get(&search->is_in_every_turn, sure))
        sure = sure->dominator;
    add_branches(search, sure->index, block->index);
    add(search, instruction);
}

static void follow_phi(struct search *search, LLVMValueRef phi)
{
    const struct block *block = block_holding(search->causes->cfg, phi);
    if (is_loop_variable(search->causes, phi))
        PUSH(search->causes->variables, phi);
    else if (set_add(&search->seen, block->ref))
        add_branches(search, block->dominator->index, is_header(block) ? block->loop->end->index : block->index);
}

static void follow_read(struct search *search, const struct item *item, LLVMValueRef read)
{
    PUSH(search->causes->reads, read);
    if (is_atomic(read))
        return;
    FOR_EACH (entry, search->causes->writes) {
        if (!may_overlap(entry->object, object_of(item, read)) || !set_add(&search->seen, entry))
            continue;
        search->causes->reads_own_writes = true;
        FOR_EACH (write, entry->writes)
            add_with_its_conditions(search, *write);
    }
}

static bool may_read(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee ? !LLVMIsDeclaration(callee) : address_of(instruction) && !LLVMIsAStoreInst(instruction);
}

struct exit_causes find_exit_causes(const struct item *item, const struct cfg *cfg, const struct loop *loop)
{
    struct exit_causes causes = {.cfg = cfg, .loop = loop};
    struct search search = {.causes = &causes};
    for (struct block *block = block_holding(cfg, back_branch_of(loop)); loop_contains(loop, block);
         block = block->dominator) {
        set_add(&search.is_in_every_turn, block);
        PUSH(causes.every_turn, block);
    }
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        if (!block->ref)
            continue;
        FOR_EACH_INSTRUCTION (instruction, block->ref)
            if (writes_memory(instruction))
                add_write(&causes.writes, item, instruction);
        FOR_EACH (to, block->successors)
            if (!loop_contains(loop, *to))
                add_with_its_conditions(&search, LLVMGetBasicBlockTerminator(block->ref));
    }
    for (unsigned next = 0; next < search.found.count; next++) {
        LLVMValueRef cause = search.found.items[next];
        for (unsigned i = 0; i < operand_count(cause); i++)
            add(&search, LLVMGetOperand(cause, i));
        if (LLVMIsAPHINode(cause))
            follow_phi(&search, cause);
        else if (may_read(cause))
            follow_read(&search, item, cause);
    }
    return causes;
}
