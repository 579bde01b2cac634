/* A piece takes the frame of slots, the function's variables and the number of the entry to start at. It returns the
 * next entry, or FINISHED. */
#include "compiler/cpu/pieces.h"

#include "compiler/analysis/cfg.h"
#include "compiler/analysis/divergence.h"
#include "compiler/passes/work_item.h"
#include "compiler/support/notes.h"
#include "util/numbers.h"

enum { PIECE_SIZE = 1000, FINISHED = 0, FIRST_ENTRY = 1 };
enum piece_parameter { PIECE_FRAME, PIECE_VARIABLES, PIECE_ENTRY, PIECE_PARAMETERS };

struct slot {
    uint64_t offset;
    unsigned alignment;
    LLVMValueRef last_load;
};

struct cutter {
    LLVMValueRef function, frame, variables, piece;
    LLVMBuilderRef builder;
    unsigned piece_size;
    value_list pieces, pieces_by_entry;
    block_list blocks; /* that have moved to pieces */
    struct map slots;  /* of the values that other pieces use */
    uint64_t frame_bytes;
};

static struct slot *new_slot(struct cutter *cutter, LLVMTypeRef type)
{
    uint64_t bytes = size_of(LLVMGetGlobalParent(cutter->function), type);
    struct slot *slot = NEW(struct slot, 1);
    slot->alignment = (unsigned)lowest_bit(bytes | CACHE_LINE_BYTES);
    slot->offset = align_up(cutter->frame_bytes, slot->alignment);
    cutter->frame_bytes = slot->offset + bytes;
    return slot;
}

static LLVMValueRef slot_address(const struct cutter *cutter, const struct slot *slot)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(cutter->builder));
    LLVMValueRef frame = function == cutter->function ? cutter->frame : LLVMGetParam(function, PIECE_FRAME);
    return build_byte_offset(cutter->builder, frame, const_i64(slot->offset));
}

static void store_in(const struct cutter *cutter, const struct slot *slot, LLVMValueRef value)
{
    build_aligned_store(cutter->builder, value, slot_address(cutter, slot), slot->alignment);
}

static LLVMValueRef load_from(const struct cutter *cutter, const struct slot *slot, LLVMTypeRef type)
{
    return build_aligned_load(cutter->builder, type, slot_address(cutter, slot), slot->alignment);
}

static void start_piece(struct cutter *cutter)
{
    LLVMTypeRef types[] = {pointer_type(SPACE_PRIVATE), pointer_type(SPACE_PRIVATE), LLVMInt32Type()};
    LLVMValueRef piece = LLVMAddFunction(LLVMGetGlobalParent(cutter->function),
                                         arena_format("%s.%u", name_of(cutter->function), cutter->pieces.count + 1),
                                         LLVMFunctionType(LLVMInt32Type(), types, PIECE_PARAMETERS, false));
    LLVMSetLinkage(piece, LLVMInternalLinkage);
    add_attribute(piece, WHOLE_FUNCTION, "noinline", 0);
    add_attribute(piece, PIECE_FRAME + 1, "noalias", 0);
    LLVMBasicBlockRef start = LLVMAppendBasicBlock(piece, ""), never = LLVMAppendBasicBlock(piece, "");
    LLVMPositionBuilderAtEnd(cutter->builder, start);
    LLVMBuildSwitch(cutter->builder, LLVMGetParam(piece, PIECE_ENTRY), never, 0);
    LLVMPositionBuilderAtEnd(cutter->builder, never);
    LLVMBuildUnreachable(cutter->builder);
    PUSH(cutter->pieces, piece);
    cutter->piece = piece;
    cutter->piece_size = 0;
}

static void move_block(struct cutter *cutter, LLVMBasicBlockRef block)
{
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(cutter->piece, block);
    PUSH(cutter->blocks, block);
}

static void make_room(struct cutter *cutter, unsigned size)
{
    if (!cutter->piece || (cutter->piece_size && cutter->piece_size + size > PIECE_SIZE))
        start_piece(cutter);
    cutter->piece_size += size;
}

static void move_in_parts(struct cutter *cutter, LLVMBasicBlockRef block)
{
    unsigned size = 0;
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (++size < PIECE_SIZE || LLVMIsAPHINode(instruction))
            continue;
        make_room(cutter, size);
        LLVMBasicBlockRef head = split_before(cutter->builder, instruction);
        LLVMBuildBr(cutter->builder, block);
        move_block(cutter, head);
        size = 0;
    }
    make_room(cutter, size);
    move_block(cutter, block);
}

static void deal_blocks(struct cutter *cutter, unsigned largest_whole)
{
    const struct cfg *cfg = build_cfg(cutter->function);
    unsigned *size_before = NEW(unsigned, cfg->order.count + 1);
    for (unsigned i = 0; i < cfg->order.count; i++) {
        LLVMBasicBlockRef block = cfg->order.items[i]->ref;
        size_before[i + 1] = size_before[i] + (block ? count_instructions_in(block) : 0);
    }
    for (unsigned i = 1; i < cfg->order.count; i++) {
        const struct block *block = cfg->order.items[i];
        unsigned end = is_header(block) ? block->loop->end->index : i;
        if (is_header(block) && size_before[end] - size_before[i] <= largest_whole) {
            make_room(cutter, size_before[end] - size_before[i]);
            for (; i < end; i++)
                if (cfg->order.items[i]->ref)
                    move_block(cutter, cfg->order.items[i]->ref);
        } else if (block->ref) {
            move_in_parts(cutter, block->ref);
        }
    }
}

/* Leaves the builder in a new block, where that entry starts. */
static LLVMValueRef add_entry(struct cutter *cutter, LLVMValueRef piece)
{
    LLVMValueRef number = const_i32(FIRST_ENTRY + cutter->pieces_by_entry.count);
    PUSH(cutter->pieces_by_entry, piece);
    LLVMBasicBlockRef start = LLVMAppendBasicBlock(piece, "");
    LLVMAddCase(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(piece)), number, start);
    LLVMPositionBuilderAtEnd(cutter->builder, start);
    return number;
}

/* `exits` gives the block through which each predecessor in another piece now leaves it. */
static void pass_phi_through_slot(struct cutter *cutter, LLVMValueRef phi, LLVMBasicBlockRef entry,
                                  const struct map *exits)
{
    const struct slot *slot = new_slot(cutter, LLVMTypeOf(phi));
    LLVMPositionBuilderBefore(cutter->builder, phi);
    LLVMValueRef merged = LLVMBuildPhi(cutter->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i), exit = map_get(exits, from);
        if (exit) {
            LLVMPositionBuilderBefore(cutter->builder, LLVMGetBasicBlockTerminator(exit));
            store_in(cutter, slot, value);
        } else {
            LLVMAddIncoming(merged, &value, &from, 1);
        }
    }
    LLVMPositionBuilderBefore(cutter->builder, LLVMGetBasicBlockTerminator(entry));
    LLVMAddIncoming(merged, (LLVMValueRef[]){load_from(cutter, slot, LLVMTypeOf(phi))}, &entry, 1);
    replace_instruction(phi, merged);
}

static void reroute_edges_into(struct cutter *cutter, LLVMBasicBlockRef block)
{
    LLVMValueRef piece = LLVMGetBasicBlockParent(block), number = NULL;
    LLVMBasicBlockRef entry = NULL;
    struct map exits = {0};
    block_list predecessors = predecessors_of(block);
    FOR_EACH (from, predecessors) {
        if (LLVMGetBasicBlockParent(*from) == piece || map_get(&exits, *from))
            continue;
        if (!entry) {
            number = add_entry(cutter, piece);
            entry = LLVMGetInstructionParent(LLVMBuildBr(cutter->builder, block));
        }
        LLVMBasicBlockRef exit = LLVMAppendBasicBlock(LLVMGetBasicBlockParent(*from), "");
        LLVMPositionBuilderAtEnd(cutter->builder, exit);
        LLVMBuildRet(cutter->builder, number);
        map_put(&exits, *from, exit);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(*from);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (LLVMGetSuccessor(branch, i) == block)
                LLVMSetSuccessor(branch, i, exit);
    }
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block), next; entry && LLVMIsAPHINode(phi); phi = next) {
        next = LLVMGetNextInstruction(phi);
        pass_phi_through_slot(cutter, phi, entry, &exits);
    }
}

static void reroute_return(struct cutter *cutter, LLVMBasicBlockRef block, const struct slot *result)
{
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsAReturnInst(last))
        return;
    LLVMPositionBuilderBefore(cutter->builder, last);
    if (result)
        store_in(cutter, result, LLVMGetOperand(last, 0));
    LLVMBuildRet(cutter->builder, const_i32(FINISHED));
    LLVMInstructionEraseFromParent(last);
}

static bool is_variable(const struct cutter *cutter, LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) && LLVMGetOperand(value, 0) == cutter->variables;
}

static struct slot *slot_of(struct cutter *cutter, LLVMValueRef value)
{
    struct slot *slot = map_get(&cutter->slots, value);
    if (slot)
        return slot;
    slot = new_slot(cutter, LLVMTypeOf(value));
    map_put(&cutter->slots, value, slot);
    if (is_variable(cutter, value))
        return slot;
    if (LLVMIsAArgument(value) || function_of(value) == cutter->function)
        LLVMPositionBuilderAtEnd(cutter->builder, LLVMGetEntryBasicBlock(cutter->function));
    else
        position_after(cutter->builder, value);
    store_in(cutter, slot, value);
    return slot;
}

/* A piece's own value is lost too if control can leave the piece and come back on the way to its use. */
static bool is_at_hand(const struct cutter *cutter, const struct cfg *piece, LLVMValueRef value, LLVMValueRef place)
{
    if (LLVMIsAArgument(value))
        return LLVMGetParamParent(value) != cutter->function;
    if (!LLVMIsAInstruction(value))
        return true;
    const struct block *definition = block_holding(piece, value), *block = block_holding(piece, place);
    while (definition && block->postorder < definition->postorder)
        block = block->dominator;
    return block == definition;
}

/* One load serves a whole block. */
static void load_lost_operands(struct cutter *cutter, const struct cfg *piece, LLVMValueRef user)
{
    bool is_phi = LLVMIsAPHINode(user);
    for (unsigned i = 0; i < operand_count(user); i++) {
        LLVMValueRef value = LLVMGetOperand(user, i);
        LLVMValueRef place = is_phi ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i)) : user;
        if (is_at_hand(cutter, piece, value, place))
            continue;
        struct slot *slot = slot_of(cutter, value);
        if (is_phi || !slot->last_load || LLVMGetInstructionParent(slot->last_load) != LLVMGetInstructionParent(user)) {
            LLVMPositionBuilderBefore(cutter->builder, place);
            slot->last_load = is_variable(cutter, value)
                                  ? build_byte_offset(cutter->builder, LLVMGetParam(function_of(user), PIECE_VARIABLES),
                                                      LLVMGetOperand(value, 1))
                                  : load_from(cutter, slot, LLVMTypeOf(value));
        }
        for (unsigned j = i; j < (is_phi ? operand_count(user) : i + 1); j++) /* A phi may list a block twice. */
            if (!is_phi || LLVMGetIncomingBlock(user, j) == LLVMGetInstructionParent(place))
                LLVMSetOperand(user, j, slot->last_load);
        if (is_phi)
            slot->last_load = NULL;
    }
}

static void call_pieces(struct cutter *cutter, const struct slot *result)
{
    LLVMBuilderRef builder = cutter->builder;
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(cutter->function);
    LLVMPositionBuilderAtEnd(builder, start);
    LLVMBasicBlockRef header = append_block(builder, ""), finished = append_block(builder, "");
    LLVMBuildBr(builder, header);
    LLVMPositionBuilderAtEnd(builder, header);
    LLVMValueRef entry = LLVMBuildPhi(builder, LLVMInt32Type(), "");
    LLVMAddIncoming(entry, (LLVMValueRef[]){const_i32(FIRST_ENTRY)}, &start, 1);
    LLVMValueRef dispatch = LLVMBuildSwitch(builder, entry, finished, 0);
    struct map callers = {0};
    FOR_EACH (piece, cutter->pieces) {
        LLVMBasicBlockRef caller = append_block(builder, "");
        map_put(&callers, *piece, caller);
        LLVMPositionBuilderAtEnd(builder, caller);
        LLVMValueRef next =
            build_call(builder, *piece, (LLVMValueRef[]){cutter->frame, cutter->variables, entry}, PIECE_PARAMETERS);
        LLVMAddIncoming(entry, &next, &caller, 1);
        LLVMBuildBr(builder, header);
    }
    for (unsigned i = 0; i < cutter->pieces_by_entry.count; i++)
        LLVMAddCase(dispatch, const_i32(FIRST_ENTRY + i), map_get(&callers, cutter->pieces_by_entry.items[i]));
    LLVMPositionBuilderAtEnd(builder, finished);
    if (result)
        LLVMBuildRet(builder, load_from(cutter, result, LLVMGetReturnType(LLVMGlobalGetValueType(cutter->function))));
    else
        LLVMBuildRetVoid(builder);
}

/* The function keeps its variables, which outlive any piece. Those of a known size become parts of one. */
static void split_after_variables(struct cutter *cutter)
{
    value_list instructions = instructions_of(cutter->function), variables = {0};
    LLVMValueRef first_of_rest = instructions.items[0];
    FOR_EACH (instruction, instructions) {
        if (LLVMIsAAllocaInst(*instruction))
            first_of_rest = LLVMGetNextInstruction(*instruction);
        if (LLVMIsAAllocaInst(*instruction) && LLVMIsConstant(LLVMGetOperand(*instruction, 0)))
            PUSH(variables, *instruction);
    }
    LLVMBasicBlockRef rest = LLVMGetEntryBasicBlock(cutter->function);
    split_before(cutter->builder, first_of_rest);
    LLVMBuildBr(cutter->builder, rest);
    FOR_EACH (instruction, instructions)
        if (calls(*instruction, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(*instruction);

    uint64_t bytes = 0, alignment = 1, *offsets = NEW(uint64_t, variables.count);
    for (unsigned i = 0; i < variables.count; i++) {
        offsets[i] = align_up(bytes, LLVMGetAlignment(variables.items[i]));
        bytes = offsets[i] + lane_stride(variables.items[i]);
        alignment = max_size(alignment, LLVMGetAlignment(variables.items[i]));
    }
    cutter->variables = build_variable(cutter->builder, LLVMArrayType2(LLVMInt8Type(), bytes));
    LLVMSetAlignment(cutter->variables, (unsigned)alignment);
    for (unsigned i = 0; i < variables.count; i++) {
        LLVMPositionBuilderBefore(cutter->builder, variables.items[i]);
        replace_instruction(variables.items[i],
                            build_byte_offset(cutter->builder, cutter->variables, const_i64(offsets[i])));
    }
}

void cut_into_pieces(LLVMValueRef function, unsigned largest_whole)
{
    struct cutter cutter = {.function = function, .builder = LLVMCreateBuilder()};
    split_after_variables(&cutter);
    deal_blocks(&cutter, largest_whole);
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(function);
    LLVMBasicBlockRef first = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(start), 0);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(start));
    LLVMPositionBuilderAtEnd(cutter.builder, start);
    cutter.frame = LLVMBuildAlloca(cutter.builder, LLVMInt8Type(), ""); /* until its size is known */
    add_entry(&cutter, LLVMGetBasicBlockParent(first));
    LLVMBuildBr(cutter.builder, first);

    LLVMTypeRef result_type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    const struct slot *result = result_type == LLVMVoidType() ? NULL : new_slot(&cutter, result_type);
    FOR_EACH (block, cutter.blocks) {
        reroute_return(&cutter, *block, result);
        reroute_edges_into(&cutter, *block);
    }
    FOR_EACH (piece, cutter.pieces) {
        const struct cfg *cfg = build_cfg(*piece);
        FOR_EACH_INSTRUCTION_IN (instruction, *piece)
            load_lost_operands(&cutter, cfg, instruction);
    }
    call_pieces(&cutter, result);

    LLVMValueRef frame = build_variable(cutter.builder, LLVMArrayType2(LLVMInt8Type(), cutter.frame_bytes));
    LLVMSetAlignment(frame, CACHE_LINE_BYTES);
    replace_instruction(cutter.frame, frame);
    LLVMDisposeBuilder(cutter.builder);
    add_note("so large that it was cut into pieces");
}
