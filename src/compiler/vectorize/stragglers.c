#include "compiler/vectorize/stragglers.h"

#include "compiler/analysis/loop_state.h"
#include "compiler/support/copy.h"
#include "compiler/vectorize/effort.h"
#include "util/numbers.h"

/* Less than a packet waits, a packet may join it, and a whole register is written after that. */
enum { PACKETS_IN_STACK = 3, MOST_SAVED_WORDS = 32, WORD_BITS = 32 };

/* In slots, for a register's worth of lanes. */
static const double slots_to_resume = 60, slots_to_move_word = 8;

uint64_t offset_in_stack(unsigned word, unsigned width)
{
    return CACHE_LINE_BYTES + (uint64_t)word * PACKETS_IN_STACK * width * sizeof(uint32_t);
}

static LLVMTypeRef integer_like(LLVMValueRef value, const struct item *item)
{
    return LLVMIntType(
        (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(item->kernel->module), LLVMTypeOf(value)));
}

static unsigned words_in(LLVMTypeRef integer)
{
    return (unsigned)divide_up(LLVMGetIntTypeWidth(integer), WORD_BITS);
}

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

struct candidate {
    const struct item *item;
    const struct loop *loop;
    struct loop_state state;
    unsigned width, saved_words;
    unsigned patience; /* the idle turns, of the lanes that it counts, that a packet puts up with */
};

static LLVMValueRef call_primitive(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, value_list arguments)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef primitive = declare_function(module, name, LLVMFunctionType(result, NULL, 0, true));
    return build_call(builder, primitive, arguments.items, arguments.count);
}

static void add_words(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef integer, value_list *words)
{
    LLVMValueRef bits = (is_pointer(value) ? LLVMBuildPtrToInt : LLVMBuildBitCast)(builder, value, integer, "");
    for (unsigned i = 0; i < words_in(integer); i++) {
        LLVMValueRef word = LLVMBuildLShr(builder, bits, LLVMConstInt(integer, (uint64_t)i * WORD_BITS, false), "");
        PUSH(*words, LLVMBuildIntCast2(builder, word, LLVMInt32Type(), false, ""));
    }
}

/* The way out starts inside the loop, so that the values need not be kept for after it. */
static void add_way_out(const struct candidate *candidate, const struct map *copies, LLVMValueRef patience)
{
    LLVMBasicBlockRef turn = map_get(copies, candidate->loop->header->ref);
    LLVMValueRef first = LLVMGetFirstInstruction(turn), function = LLVMGetBasicBlockParent(turn);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMBasicBlockRef header = split_before(builder, first);
    LLVMBasicBlockRef aside = append_block(builder, "aside"), gone = append_block(builder, "");
    LLVMValueRef waste = LLVMBuildPhi(builder, LLVMInt32Type(), "");
    LLVMValueRef more =
        LLVMBuildAdd(builder, waste, call_primitive(builder, COUNT_IDLE_LANES, LLVMInt32Type(), (value_list){0}), "");
    block_list sources = predecessors_of(header);
    FOR_EACH (source, sources) {
        bool enters = *source == map_get(copies, candidate->loop->header->parent->ref);
        LLVMAddIncoming(waste, (LLVMValueRef[]){enters ? const_i32(0) : more}, source, 1);
    }
    build_likely_branch(builder, LLVMBuildICmp(builder, LLVMIntULE, more, patience, ""), turn, aside);

    LLVMPositionBuilderAtEnd(builder, aside);
    value_list arguments = {0};
    PUSH(arguments, LLVMGetParam(function, ITEM_SAVED_VALUES));
    FOR_EACH (value, candidate->state.saved)
        add_words(builder, map_get(copies, *value), integer_like(*value, candidate->item), &arguments);
    LLVMBuildCondBr(builder, call_primitive(builder, SET_ASIDE, LLVMInt1Type(), arguments), gone, turn);
    LLVMPositionBuilderAtEnd(builder, gone);
    LLVMBuildRet(builder, const_i32(PACKET_FINISHED));
    LLVMDisposeBuilder(builder);
}

static LLVMValueRef take_from_stack(LLVMBuilderRef builder, const struct candidate *candidate, LLVMValueRef like,
                                    unsigned *next_word)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMValueRef place =
        LLVMBuildNSWAdd(builder, LLVMGetParam(function, ITEM_PACKET), LLVMGetParam(function, ITEM_LANE), "");
    place = LLVMBuildSExt(builder, place, LLVMInt64Type(), "");
    place = LLVMBuildGEP2(builder, LLVMInt32Type(), LLVMGetParam(function, ITEM_SAVED_VALUES), &place, 1, "");
    LLVMTypeRef integer = integer_like(like, candidate->item);
    LLVMValueRef bits = LLVMConstNull(integer);
    for (unsigned i = 0; i < words_in(integer); i++) {
        LLVMValueRef address =
            build_byte_offset(builder, place, const_i64(offset_in_stack((*next_word)++, candidate->width)));
        LLVMValueRef word =
            LLVMBuildIntCast2(builder, LLVMBuildLoad2(builder, LLVMInt32Type(), address, ""), integer, false, "");
        bits = LLVMBuildOr(
            builder, LLVMBuildShl(builder, word, LLVMConstInt(integer, (uint64_t)i * WORD_BITS, false), ""), bits, "");
    }
    return (is_pointer(like) ? LLVMBuildIntToPtr : LLVMBuildBitCast)(builder, bits, LLVMTypeOf(like), "");
}

/* The loop's preheader becomes the entry, and all that came before it is then dead. */
static void enter_from_stack(const struct candidate *candidate, struct map *copies)
{
    LLVMBasicBlockRef preheader = map_get(copies, candidate->loop->header->parent->ref);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMBasicBlockRef before = split_before(builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMBuildUnreachable(builder);
    LLVMMoveBasicBlockBefore(preheader, LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(before)));
    LLVMValueRef entering = LLVMGetBasicBlockTerminator(preheader);
    LLVMPositionBuilderBefore(builder, entering);
    for (unsigned i = 0, word = 0; i < candidate->state.saved.count; i++) {
        LLVMValueRef original = candidate->state.saved.items[i], value = map_get(copies, original);
        LLVMValueRef taken = take_from_stack(builder, candidate, original, &word);
        if (LLVMIsAPHINode(original) && LLVMGetInstructionParent(original) == candidate->loop->header->ref) {
            LLVMSetOperand(value, LLVMGetIncomingBlock(value, 0) != preheader, taken);
        } else {
            LLVMReplaceAllUsesWith(value, taken);
            map_put(copies, original, taken);
        }
    }
    FOR_EACH (value, candidate->state.recomputed)
        move_instruction(builder, map_get(copies, *value));
    LLVMDisposeBuilder(builder);
}

static void normalise(LLVMValueRef function)
{
    run_passes_on_function(function, NULL, "unreachableblockelim,loop-simplify,lcssa");
}

static LLVMValueRef make_start(const struct item *item, const struct candidate *candidate)
{
    struct map copies = {0};
    LLVMValueRef function = copy_function(item->function, &copies);
    add_way_out(candidate, &copies, const_i32(candidate->patience));
    normalise(function);
    return function;
}

static LLVMValueRef make_resumption(const struct item *item, const struct candidate *candidate)
{
    struct map copies = {0};
    LLVMValueRef function = copy_function(item->function, &copies);
    enter_from_stack(candidate, &copies);
    /* A packet that starts with idle lanes is the last. A full one gives up only after some lane has finished. */
    LLVMBuilderRef builder = builder_before(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef is_full =
        LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetParam(function, ITEM_LANE_COUNT), const_i32(candidate->width), "");
    add_way_out(candidate, &copies,
                LLVMBuildSelect(builder, is_full, const_i32(candidate->patience), const_i32(UINT32_MAX), ""));
    LLVMDisposeBuilder(builder);
    normalise(function);
    return function;
}

static const struct loop *first_loop(const struct cfg *cfg)
{
    FOR_EACH (block, cfg->order)
        if ((*block)->loop)
            return (*block)->loop;
    return NULL;
}

/* A packet waits until it has wasted what it would cost to move its lanes and to run the rest of the kernel once more.
 * So it never loses more than that. 0 if lanes that have been mixed would go slower. */
static unsigned choose_patience(const struct item *item, const struct divergence *divergence,
                                const struct candidate *candidate)
{
    LLVMValueRef trial = make_resumption(item, candidate);
    struct divergence_options options = divergence->options;
    options.may_bail = false;
    const struct divergence *mixed = analyse_divergence(trial, options);
    struct effort before = effort_from(item, divergence, candidate->loop);
    struct effort after = effort_from(item, mixed, first_loop(mixed->cfg));
    LLVMDeleteFunction(trial);
    if (after.lane_accesses > before.lane_accesses)
        return 0;
    return idle_turns_worth(slots_to_resume + slots_to_move_word * candidate->saved_words + after.of_rest, before,
                            divergence);
}

static bool uses_local_memory(const struct item *item)
{
    for (unsigned i = 0; i < item->parameter_count; i++)
        if (item->parameter_types[i] == pointer_type(SPACE_LOCAL) && LLVMGetFirstUse(LLVMGetParam(item->function, i)))
            return true;
    return false;
}

struct stragglers make_room_for_stragglers(const struct item *item, const struct divergence *divergence, unsigned width)
{
    struct candidate candidate = {item, costliest_divergent_loop(item, divergence), .width = width, .patience = 1};
    if (!candidate.loop || uses_local_memory(item) ||
        !find_loop_state(divergence->cfg, candidate.loop, &candidate.state))
        return (struct stragglers){0};
    FOR_EACH (value, candidate.state.saved)
        candidate.saved_words += words_in(integer_like(*value, item));
    candidate.patience = candidate.saved_words > MOST_SAVED_WORDS ? 0 : choose_patience(item, divergence, &candidate);
    if (!candidate.patience)
        return (struct stragglers){0};
    return (struct stragglers){make_start(item, &candidate), make_resumption(item, &candidate),
                               offset_in_stack(candidate.saved_words, width)};
}
