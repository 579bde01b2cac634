/* A function's blocks. One is translated only after some block that branches to it. So every value is defined before it
 * is used, in whatever order the module lists them, and what cannot be reached is never translated. */
#include "compiler/spirv/builtins.h"

struct block {
    const struct spirv_instruction *label;
    LLVMBasicBlockRef first, last;
    ARRAY(struct block *) predecessors; /* one for each edge */
    bool is_reached;
    uint32_t loop_control;

    /* What the phi that is being completed takes from this block. */
    const struct spirv_instruction *phi;
    LLVMValueRef passed;
};

struct phi {
    const struct spirv_instruction *instruction;
    const struct block *block;
};

struct body {
    ARRAY(struct block *) all, reached;
    ARRAY(struct phi) phis;
    struct block *current;
};

static struct block *block_at(struct reader *r, unsigned index)
{
    const struct entity *entity = entity_at(r, index);
    if (entity->owner != r->function || entity->definition->opcode != SpvOpLabel)
        damaged(r, "%%%u is not a label of this function", word_at(r, index));
    return entity->block;
}

static void reach(struct body *body, struct block *block)
{
    if (!block->is_reached)
        PUSH(body->reached, block);
    block->is_reached = true;
}

static LLVMBasicBlockRef edge_to(struct reader *r, struct body *body, unsigned index)
{
    struct block *target = block_at(r, index);
    PUSH(target->predecessors, body->current);
    reach(body, target);
    return target->first;
}

/* SPIR-V marks a loop's header, and LLVM the branch back to it. */
static void mark_loop(struct reader *r, LLVMValueRef branch, unsigned index)
{
    uint32_t control = block_at(r, index)->loop_control;
    if (control & SpvLoopControlDontUnrollMask)
        forbid_unrolling(branch);
    else if (control & SpvLoopControlUnrollMask)
        set_loop_property(branch, "llvm.loop.unroll.enable", NULL);
}

static void build_conditional_branch(struct reader *r, struct body *body)
{
    LLVMBasicBlockRef if_true = edge_to(r, body, 1), if_false = edge_to(r, body, 2);
    LLVMValueRef branch = LLVMBuildCondBr(r->builder, typed_at(r, 0, LLVMInt1Type()), if_true, if_false);
    mark_loop(r, branch, 1);
    mark_loop(r, branch, 2);
}

static void build_switch(struct reader *r, struct body *body)
{
    LLVMValueRef selector = integer_at(r, 0);
    unsigned bits = component_bits(LLVMTypeOf(selector)), words = bits > 32 ? 2 : 1;
    LLVMValueRef choice = LLVMBuildSwitch(r->builder, selector, edge_to(r, body, 1), r->at->count / (words + 1));
    for (unsigned i = 2; i < r->at->count; i += words + 1) {
        uint64_t value = word_at(r, i) | (words > 1 ? (uint64_t)word_at(r, i + 1) << 32 : 0);
        LLVMAddCase(choice, LLVMConstInt(LLVMTypeOf(selector), value & UINT64_MAX >> (64 - bits), false),
                    edge_to(r, body, i + words));
    }
}

static bool build_terminator(struct reader *r, struct body *body)
{
    LLVMTypeRef returned = LLVMGetReturnType(LLVMGlobalGetValueType(r->function));
    switch (r->at->opcode) {
    case SpvOpBranch: mark_loop(r, LLVMBuildBr(r->builder, edge_to(r, body, 0)), 0); return true;
    case SpvOpBranchConditional: build_conditional_branch(r, body); return true;
    case SpvOpSwitch: build_switch(r, body); return true;
    case SpvOpReturnValue: LLVMBuildRet(r->builder, typed_at(r, 0, returned)); return true;
    case SpvOpUnreachable: LLVMBuildUnreachable(r->builder); return true;
    case SpvOpReturn:
        require(r, returned == LLVMVoidType(), "a function returns no value");
        LLVMBuildRetVoid(r->builder);
        return true;
    default: return false;
    }
}

static void translate_instruction(struct reader *r, struct body *body)
{
    LLVMValueRef value;
    switch (r->at->opcode) {
    case SpvOpLabel:
    case SpvOpFunctionEnd: damaged(r, "a block does not end with a branch");
    case SpvOpLine:
    case SpvOpNoLine: set_line(r); return;
    case SpvOpLoopMerge: body->current->loop_control = word_at(r, 2); return;
    case SpvOpNop:
    case SpvOpSelectionMerge:
    case SpvOpLoopControlINTEL:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
    case SpvOpAssumeTrueKHR: return;
    case SpvOpUndef: value = build_constant(r); break;
    case SpvOpPhi:
        require(r, result_type(r)->scalars, "the result's type has no size");
        PUSH(body->phis, (struct phi){r->at, body->current});
        value = LLVMBuildPhi(r->builder, result_type(r)->llvm, "");
        break;
    default:
        if (is_remark(r))
            return;
        value = build_operation(r);
    }
    if (r->at->result)
        define_result(r, value);
}

static void translate_block(struct reader *r, struct body *body, struct block *block)
{
    body->current = block;
    r->at = block->label;
    LLVMPositionBuilderAtEnd(r->builder, block->first);
    set_line(r);
    for (r->at++; !build_terminator(r, body); r->at++)
        translate_instruction(r, body);
    block->last = LLVMGetInsertBlock(r->builder);
}

static void complete_phi(struct reader *r, const struct phi *phi)
{
    r->at = phi->instruction;
    LLVMValueRef node = result_entity(r)->value;
    for (unsigned i = 0; i < r->at->count; i += 2) {
        struct block *parent = block_at(r, i + 1);
        parent->phi = r->at;
        parent->passed = parent->is_reached ? typed_at(r, i, LLVMTypeOf(node)) : NULL;
    }
    FOR_EACH (parent, phi->block->predecessors) {
        require(r, (*parent)->phi == r->at, "a phi has no value for one of the blocks that lead to it");
        LLVMAddIncoming(node, &(*parent)->passed, &(*parent)->last, 1);
    }
}

static void find_blocks(struct reader *r, struct body *body)
{
    for (; r->at->opcode != SpvOpFunctionEnd; r->at++) {
        if (r->at->opcode != SpvOpLabel)
            continue;
        struct block *block = NEW(struct block, 1);
        block->label = r->at;
        block->first = body->all.count ? LLVMAppendBasicBlock(r->function, "") : LLVMGetEntryBasicBlock(r->function);
        result_entity(r)->block = block;
        result_entity(r)->owner = r->function;
        PUSH(body->all, block);
    }
}

void translate_body(struct reader *r)
{
    LLVMValueRef function = result_entity(r)->value;
    if (LLVMIsDeclaration(function))
        return;
    r->function = function;
    start_function_lines(r);
    struct body body = {0};
    find_blocks(r, &body);
    require(r, body.all.items, "a function has no block");
    reach(&body, body.all.items[0]);
    for (unsigned i = 0; i < body.reached.count; i++)
        translate_block(r, &body, body.reached.items[i]);
    FOR_EACH (phi, body.phis)
        complete_phi(r, phi);
    FOR_EACH (block, body.all)
        if (!(*block)->is_reached)
            LLVMDeleteBasicBlock((*block)->first);
    r->function = NULL;
}
