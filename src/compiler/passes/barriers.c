#include "compiler/passes/barriers.h"

#include "abi/metadata.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"
#include "compiler/analysis/pattern.h"
#include "compiler/passes/work_item.h"
#include "compiler/support/notes.h"
#include "util/numbers.h"

enum { MAX_RECOMPUTED = 12, WEIGHT_OF_A_VECTOR = 3 };

struct crossing {
    LLVMValueRef value;
    block_list resumptions; /* of the regions that use it */
    enum { RECOMPUTED, SHARED, SAVED } kind;
    uint64_t offset;
    LLVMValueRef variable;
    const struct crossing *next_turn; /* for a loop's phi that shares its slot with what it takes in the next turn */
};

struct cut {
    LLVMValueRef function;
    LLVMBuilderRef builder;
    struct divergence *across_group;
    struct regions regions;
    block_list stops, resumptions; /* before and after each barrier */
    struct map is_resumption;
    struct map next_values; /* from a loop's phi to what a turn makes for it */
    ARRAY(struct crossing) crossings;
};

static uint64_t reserve(uint64_t *total, uint64_t bytes, uint64_t alignment)
{
    uint64_t offset = align_up(*total, alignment);
    *total = offset + bytes;
    return offset;
}

static LLVMValueRef packet_slot(struct cut *cut, enum item_parameter base, uint64_t packet_bytes, uint64_t offset)
{
    LLVMValueRef indices[] = {
        LLVMBuildZExt(cut->builder, LLVMGetParam(cut->function, ITEM_PACKET), LLVMInt64Type(), ""), const_i64(offset)};
    return LLVMBuildInBoundsGEP2(cut->builder, LLVMArrayType2(LLVMInt8Type(), packet_bytes),
                                 LLVMGetParam(cut->function, base), indices, 2, "");
}

static void move_private_variables(struct cut *cut, value_list instructions)
{
    value_list variables = {0};
    ARRAY(uint64_t) offsets = {0};
    cut->regions.variable_alignment = MAX_TYPE_ALIGNMENT;
    FOR_EACH (instruction, instructions) {
        if (LLVMIsAAllocaInst(*instruction) && !starts_with(name_of(*instruction), TEMPORARY_PREFIX)) {
            PUSH(variables, *instruction);
            PUSH(offsets,
                 reserve(&cut->regions.variable_bytes, lane_stride(*instruction), LLVMGetAlignment(*instruction)));
            if (LLVMGetAlignment(*instruction) > cut->regions.variable_alignment)
                cut->regions.variable_alignment = LLVMGetAlignment(*instruction);
        }
    }
    cut->regions.variable_bytes = align_up(cut->regions.variable_bytes, cut->regions.variable_alignment);
    for (unsigned i = 0; i < variables.count; i++) {
        LLVMPositionBuilderBefore(cut->builder, variables.items[i]);
        replace_instruction(variables.items[i],
                            packet_slot(cut, ITEM_SAVED_VARIABLES, cut->regions.variable_bytes, offsets.items[i]));
    }
}

/* For now each stop falls through to its resumption, so that liveness can be traced. */
static void split_at_barriers(struct cut *cut)
{
    value_list barriers = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, cut->function) { /* The lowest regions run first. */
        if (calls(instruction, LANE_BARRIER))
            PUSH(barriers, instruction);
        if (calls(instruction, LANE_PAUSE))
            PUSH(cut->regions.pauses, barriers.count);
    }
    cut->regions.lane_regions = barriers.count;
    cut->regions.packets_may_disagree = barriers.count;
    FOR_EACH_INSTRUCTION_IN (instruction, cut->function) {
        if (!is_barrier(instruction))
            continue;
        if (!calls(instruction, LANE_BARRIER))
            PUSH(barriers, instruction);
        const struct block *block = block_holding(cut->across_group->cfg, instruction);
        cut->regions.packets_may_disagree |= block && flow_of(cut->across_group, block)->mask_owner->parent;
    }
    FOR_EACH (barrier, barriers) {
        LLVMBasicBlockRef rest = LLVMGetInstructionParent(*barrier), resumption = LLVMInsertBasicBlock(rest, "resume");
        PUSH(cut->stops, split_before(cut->builder, *barrier));
        LLVMMoveBasicBlockAfter(resumption, LLVMGetInsertBlock(cut->builder));
        LLVMBuildBr(cut->builder, resumption);
        LLVMPositionBuilderAtEnd(cut->builder, resumption);
        LLVMBuildBr(cut->builder, rest);
        LLVMInstructionEraseFromParent(*barrier);
        PUSH(cut->resumptions, resumption);
        set_add(&cut->is_resumption, resumption);
    }
}

static LLVMBasicBlockRef block_of_use(LLVMValueRef user, unsigned operand)
{
    return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, operand) : LLVMGetInstructionParent(user);
}

/* `visited` maps each block to the last value that was traced through it. */
static void trace_liveness(struct cut *cut, struct crossing *crossing, LLVMBasicBlockRef block, struct map *visited)
{
    if (block == LLVMGetInstructionParent(crossing->value) || map_get(visited, block) == crossing->value)
        return;
    map_put(visited, block, crossing->value);
    if (map_get(&cut->is_resumption, block)) { /* the regions before it need only leave the value in its slot */
        PUSH(crossing->resumptions, block);
        return;
    }
    FOR_EACH_USE (edge, LLVMBasicBlockAsValue(block))
        trace_liveness(cut, crossing, LLVMGetInstructionParent(LLVMGetUser(edge)), visited);
}

static bool is_slow(LLVMValueRef instruction)
{
    return is_integer_division(instruction) || LLVMGetInstructionOpcode(instruction) == LLVMFDiv ||
           calls(instruction, "llvm.ct") || calls(instruction, "llvm.sqrt.");
}

static bool can_recompute(LLVMValueRef value, unsigned *budget)
{
    if (!LLVMIsAInstruction(value))
        return true;
    bool reads_memory =
        address_of(value) ? space_of(address_of(value)) != SPACE_CONSTANT : calls(value, "llvm.masked.");
    if (!*budget || LLVMIsAPHINode(value) || LLVMIsAAllocaInst(value) || LLVMIsAFreezeInst(value) || reads_memory ||
        has_side_effects(value) || (LLVMIsACallInst(value) && !calls(value, "llvm.")))
        return false;
    bool is_wide = LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind && !LLVMIsAInsertElementInst(value);
    if (is_wide && is_slow(value))
        return false;
    *budget -= smaller(*budget, is_wide ? WEIGHT_OF_A_VECTOR : 1);
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!can_recompute(LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

static LLVMValueRef recompute(struct cut *cut, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < operand_count(copy); i++)
        LLVMSetOperand(copy, i, recompute(cut, LLVMGetOperand(copy, i)));
    LLVMInsertIntoBuilder(cut->builder, copy);
    return copy;
}

static unsigned slot_alignment(LLVMValueRef value)
{
    uint64_t multiples = size_of(module_of(value), LLVMTypeOf(value)) | CACHE_LINE_BYTES;
    return (unsigned)lowest_bit(multiples);
}

/* Without passing the place where the crossing's value is made. */
static bool leads_to_resumption(LLVMBasicBlockRef block, const struct crossing *crossing, struct map *seen)
{
    FOR_EACH (resumption, crossing->resumptions)
        if (*resumption == block)
            return true;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
        if (next != LLVMGetInstructionParent(crossing->value) && set_add(seen, next) &&
            leads_to_resumption(next, crossing, seen))
            return true;
    }
    return false;
}

/* A sum that a loop of tiles carries would otherwise be copied from one slot to another in each turn. */
static void share_slots(struct cut *cut)
{
    struct map unshared = {0};
    FOR_EACH (crossing, cut->crossings)
        if (crossing->kind == SAVED && !map_get(&cut->next_values, crossing->value))
            map_put(&unshared, crossing->value, crossing);
    FOR_EACH (phi, cut->crossings) {
        LLVMValueRef value = map_get(&cut->next_values, phi->value);
        const struct crossing *next = value ? map_get(&unshared, value) : NULL;
        if (phi->kind != SAVED || !next || leads_to_resumption(LLVMGetInstructionParent(value), phi, &(struct map){0}))
            continue;
        phi->next_turn = next;
        add_note("what a loop carries across barriers keeps one place in memory");
        map_put(&unshared, value, NULL);
    }
}

static void find_next_values(struct cut *cut)
{
    const struct cfg *cfg = cut->across_group->cfg;
    FOR_EACH (block, cfg->order) {
        if (!(*block)->ref || !is_header(*block))
            continue;
        FOR_EACH_PHI (phi, (*block)->ref) {
            LLVMValueRef next = incoming_from(phi, latch_of((*block)->loop)->ref);
            if (LLVMCountIncoming(phi) == 2 && is_made_in(cfg, (*block)->loop, next))
                map_put(&cut->next_values, phi, next);
        }
    }
}

static void find_crossings(struct cut *cut)
{
    struct map visited = {0};
    const struct regions *regions = &cut->regions;
    FOR_EACH_INSTRUCTION_IN (value, cut->function) {
        struct crossing crossing = {.value = value};
        FOR_EACH_USE (use, value)
            for (unsigned i = 0; !LLVMIsAAllocaInst(value) && i < operand_count(LLVMGetUser(use)); i++)
                if (LLVMGetOperand(LLVMGetUser(use), i) == value)
                    trace_liveness(cut, &crossing, block_of_use(LLVMGetUser(use), i), &visited);
        if (!crossing.resumptions.count)
            continue;
        if (!can_recompute(value, &(unsigned){MAX_RECOMPUTED}))
            crossing.kind =
                !regions->packets_may_disagree && is_uniform(shape_of(cut->across_group, value)) ? SHARED : SAVED;
        PUSH(cut->crossings, crossing);
    }
}

static void reserve_slots(struct cut *cut)
{
    struct regions *regions = &cut->regions;
    regions->value_bytes = regions->packets_may_disagree ? sizeof(uint32_t) : 0;
    FOR_EACH (crossing, cut->crossings) {
        LLVMValueRef value = crossing->value;
        if (crossing->kind != RECOMPUTED && !crossing->next_turn)
            crossing->offset = reserve(crossing->kind == SHARED ? &regions->shared_bytes : &regions->value_bytes,
                                       size_of(module_of(value), LLVMTypeOf(value)), slot_alignment(value));
    }
    regions->value_bytes = align_up(regions->value_bytes, CACHE_LINE_BYTES);
}

static LLVMValueRef slot_of(struct cut *cut, const struct crossing *crossing, enum item_parameter shared)
{
    if (crossing->kind == SAVED)
        return packet_slot(cut, ITEM_SAVED_VALUES, cut->regions.value_bytes,
                           (crossing->next_turn ? crossing->next_turn : crossing)->offset);
    return build_byte_offset(cut->builder, LLVMGetParam(cut->function, shared), const_i64(crossing->offset));
}

static void restore_after_barriers(struct cut *cut, struct crossing *crossing)
{
    LLVMTypeRef type = LLVMTypeOf(crossing->value);
    FOR_EACH (resumption, crossing->resumptions) {
        LLVMPositionBuilderBefore(cut->builder, LLVMGetBasicBlockTerminator(*resumption));
        if (!crossing->variable)
            crossing->variable = build_variable(cut->builder, type);
        LLVMValueRef value = crossing->kind == RECOMPUTED
                                 ? recompute(cut, crossing->value)
                                 : build_aligned_load(cut->builder, type, slot_of(cut, crossing, ITEM_SHARED_BEFORE),
                                                      slot_alignment(crossing->value));
        LLVMBuildStore(cut->builder, value, crossing->variable);
    }
}

/* Uses in other blocks read a variable, from which sroa rebuilds SSA form in each region. */
static void save_at_definition(struct cut *cut, const struct crossing *crossing)
{
    LLVMValueRef value = crossing->value;
    value_list users = users_of(value);
    FOR_EACH (user, users) {
        struct map loads = {0}; /* a phi must have one value for a block that it lists twice */
        for (unsigned i = 0; i < operand_count(*user); i++) {
            if (LLVMGetOperand(*user, i) != value || block_of_use(*user, i) == LLVMGetInstructionParent(value))
                continue;
            LLVMBasicBlockRef block = block_of_use(*user, i);
            LLVMPositionBuilderBefore(cut->builder, LLVMIsAPHINode(*user) ? LLVMGetBasicBlockTerminator(block) : *user);
            if (!map_get(&loads, block))
                map_put(&loads, block, LLVMBuildLoad2(cut->builder, LLVMTypeOf(value), crossing->variable, ""));
            LLVMSetOperand(*user, i, map_get(&loads, block));
        }
    }
    position_after(cut->builder, value);
    LLVMBuildStore(cut->builder, value, crossing->variable);
    if (crossing->kind != RECOMPUTED && !crossing->next_turn)
        build_aligned_store(cut->builder, value, slot_of(cut, crossing, ITEM_SHARED_AFTER), slot_alignment(value));
}

static void save_before_loop(struct cut *cut, const struct crossing *crossing)
{
    LLVMValueRef phi = crossing->value;
    unsigned entry = LLVMGetIncomingValue(phi, 0) == crossing->next_turn->value;
    LLVMPositionBuilderBefore(cut->builder, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, entry)));
    build_aligned_store(cut->builder, LLVMGetIncomingValue(phi, entry), slot_of(cut, crossing, ITEM_SHARED_AFTER),
                        slot_alignment(phi));
}

/* Each packet notes where it stopped, and sits out any other region. */
static void follow_own_region(struct cut *cut, LLVMValueRef region)
{
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(cut->builder);
    LLVMValueRef note = packet_slot(cut, ITEM_SAVED_VALUES, cut->regions.value_bytes, 0);
    FOR_EACH_BLOCK (block, cut->function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (terminator && LLVMIsAReturnInst(terminator)) {
            LLVMPositionBuilderBefore(cut->builder, terminator);
            LLVMBuildStore(cut->builder, LLVMGetOperand(terminator, 0), note);
        }
    }
    LLVMPositionBuilderAtEnd(cut->builder, entry);
    LLVMBasicBlockRef its_turn = append_block(cut->builder, ""), sits_out = append_block(cut->builder, "");
    LLVMValueRef awaited = LLVMBuildSelect(cut->builder, LLVMBuildIsNull(cut->builder, region, ""), region,
                                           LLVMBuildLoad2(cut->builder, LLVMInt32Type(), note, ""), "");
    LLVMBuildCondBr(cut->builder, LLVMBuildICmp(cut->builder, LLVMIntEQ, awaited, region, ""), its_turn, sits_out);
    LLVMPositionBuilderAtEnd(cut->builder, sits_out);
    LLVMBuildRet(cut->builder, awaited);
    LLVMPositionBuilderAtEnd(cut->builder, its_turn);
}

static void dispatch_on_region(struct cut *cut)
{
    for (unsigned i = 0; i < cut->stops.count; i++) {
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(cut->stops.items[i]));
        LLVMPositionBuilderAtEnd(cut->builder, cut->stops.items[i]);
        LLVMBuildRet(cut->builder, const_i32(i + 1));
    }
    value_list instructions = instructions_of(cut->function);
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(cut->function);
    LLVMPositionBuilderAtEnd(cut->builder, LLVMInsertBasicBlock(start, ""));
    FOR_EACH (instruction, instructions)
        if (LLVMIsAAllocaInst(*instruction))
            move_instruction(cut->builder, *instruction);
    LLVMValueRef region = LLVMGetParam(cut->function, ITEM_REGION);
    if (cut->regions.packets_may_disagree)
        follow_own_region(cut, region);
    LLVMValueRef dispatch = LLVMBuildSwitch(cut->builder, region, start, cut->resumptions.count);
    for (unsigned i = 0; i < cut->resumptions.count; i++)
        LLVMAddCase(dispatch, const_i32(i + 1), cut->resumptions.items[i]);
}

/* The inliner copies only what a constant region number can reach. */
static void make_region_functions(struct cut *cut)
{
    LLVMModuleRef module = LLVMGetGlobalParent(cut->function);
    unsigned count = LLVMCountParams(cut->function);
    LLVMValueRef *arguments = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i <= cut->resumptions.count; i++) {
        LLVMValueRef region = LLVMAddFunction(module, "clarion.region", LLVMGlobalGetValueType(cut->function));
        LLVMGetParams(region, arguments);
        arguments[ITEM_REGION] = const_i32(i);
        LLVMPositionBuilderAtEnd(cut->builder, LLVMAppendBasicBlock(region, ""));
        LLVMBuildRet(cut->builder, build_call(cut->builder, cut->function, arguments, count));
        PUSH(cut->regions.functions, region);
    }
    prepare_for_inlining(cut->function);
    run_passes(module, NULL, "always-inline,function(sroa,adce,simplifycfg)");
}

/* What LLVM inferred about the function no longer holds once it saves its state through unused parameters. */
static void forget_inferred_attributes(LLVMValueRef function)
{
    remove_attribute(function, WHOLE_FUNCTION, "memory");
    remove_attribute(function, LLVMAttributeReturnIndex, "range");
    for (unsigned i = 1; i <= LLVMCountParams(function); i++) {
        remove_attribute(function, i, "readnone");
        remove_attribute(function, i, "captures");
    }
}

struct regions cut_at_barriers(LLVMValueRef packet)
{
    struct cut cut = {.function = packet, .builder = LLVMCreateBuilder()};
    value_list instructions = instructions_of(packet);
    FOR_EACH (instruction, instructions)
        if (is_hint(*instruction) && !LLVMGetFirstUse(*instruction))
            LLVMInstructionEraseFromParent(*instruction);
    forget_inferred_attributes(packet);
    move_private_variables(&cut, instructions_of(packet));
    cut.across_group = analyse_across_group(packet);
    find_next_values(&cut);
    split_at_barriers(&cut);
    find_crossings(&cut);
    share_slots(&cut);
    reserve_slots(&cut);
    FOR_EACH (crossing, cut.crossings)
        if (crossing->next_turn)
            save_before_loop(&cut, crossing);
    FOR_EACH (crossing, cut.crossings)
        restore_after_barriers(&cut, crossing);
    FOR_EACH (crossing, cut.crossings)
        save_at_definition(&cut, crossing);
    dispatch_on_region(&cut);
    make_region_functions(&cut);
    LLVMDisposeBuilder(cut.builder);
    return cut.regions;
}
