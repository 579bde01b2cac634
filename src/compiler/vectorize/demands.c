#include "compiler/vectorize/demands.h"

#include "abi/cpu_level.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/chances.h"
#include "compiler/analysis/foresight.h"
#include "compiler/analysis/turns.h"
#include "compiler/vectorize/butterfly.h"
#include "compiler/vectorize/cluster.h"
#include "compiler/vectorize/full_packets.h"
#include "compiler/vectorize/prices.h"
#include "compiler/vectorize/profile.h"
#include "compiler/vectorize/runs.h"
#include "compiler/vectorize/streamed_stores.h"
#include "compiler/vectorize/tables.h"
#include "compiler/vectorize/window.h"
#include "util/numbers.h"

#include <math.h>
#include <string.h>

enum {
    SHUFFLE_LATENCY = 7,
    GATHER_LATENCY = 25,
    SHUFFLE_SLOTS = 6,
    CANDIDATE_SLOTS = 3,
    MAX_DEPTH = 8,
    FIRST_PACKET_END = 16
};

enum { CACHE_WAY_BYTES = 4096, WEIGHT_OF_SHARED_SET = 8 };

/* One instruction of the stretch at hand. Times are in cycles, along the longest chain that ends in it. */
struct step {
    LLVMValueRef instruction;
    unsigned last_use;
    double since_start, since_phis; /* the second is negative if no chain starts at a phi of the loop's header */
};

struct survey {
    const struct item *item;
    const struct divergence *lanes, *rows;
    struct demands demands;
    struct stretch stretch; /* at hand */
    ARRAY(struct step) steps;
    struct map step_numbers, invariants;
};

static bool is_varying(const struct survey *survey, LLVMValueRef value)
{
    return shape_of(survey->lanes, value).kind == SHAPE_VARYING;
}

static bool is_shared_by_rows(const struct survey *survey, LLVMValueRef value)
{
    return survey->rows && !LLVMIsAStoreInst(value) && !is_interleaved(value) &&
           is_uniform(shape_of(survey->rows, value));
}

static struct work *work_for(struct survey *survey, LLVMValueRef value)
{
    return is_shared_by_rows(survey, value) ? &survey->stretch.of_all_rows : &survey->stretch.of_each_row;
}

static void count_values(const struct survey *survey, by_size counts, LLVMTypeRef type, double amount)
{
    if (!LLVMTypeIsSized(type))
        return;
    LLVMModuleRef module = survey->item->kernel->module;
    LLVMTypeRef element = element_type(type);
    uint64_t element_bytes = element == LLVMInt1Type() ? sizeof(float) : size_of(module, element);
    uint64_t bytes = element_bytes * (type == element ? 1 : LLVMGetVectorSize(type));
    uint64_t together = max_size(1, survey->item->packs_vectors ? bytes : element_bytes);
    unsigned size = smaller(VALUE_SIZES - 1, (unsigned)__builtin_ctzll(power_of_two_below(together)));
    counts[size] += amount * (double)bytes / (1 << size);
}

static bool is_mask_in_its_own_register(const struct survey *survey, LLVMValueRef value)
{
    return survey->item->variant->level == CPU_LEVEL_AVX512 && LLVMTypeOf(value) == LLVMInt1Type();
}

/* The registers of a table or a private array among which an access chooses; 0 if it does not. */
static double count_candidates(const struct survey *survey, LLVMValueRef access)
{
    const struct variant *variant = survey->item->variant;
    unsigned lanes = survey->lanes->options.width;
    struct table table;
    if (has_few_rows(access, lanes))
        return (double)count_rows(access);
    if (!find_table(access, largest_table(variant), &table))
        return 0;
    return (double)divide_up(table.bytes, bytes_per_pick(access, variant->level));
}

static bool is_picked_from_registers(const struct survey *survey, LLVMValueRef access)
{
    const struct divergence *lanes = survey->lanes;
    return find_butterfly(lanes, access, &(struct butterfly){0}) || find_cluster(lanes, access, &(struct cluster){0}) ||
           resamples_row(lanes, access) || count_candidates(survey, access);
}

/* Lines that lie a whole page apart compete for one set of the cache, and a loop along such rows then loses each line
 * before it has used it up. */
static bool rows_share_a_set(const struct survey *survey, struct shape address)
{
    return address.stride_is_dynamic ? survey->item->variant->has_round_rows : address.stride % CACHE_WAY_BYTES == 0;
}

static bool has_mask(const struct survey *survey, const struct block *block)
{
    const struct block *owner = flow_of(survey->lanes, block)->mask_owner;
    return owner->parent && !(is_header(owner) && stays_full(survey->lanes, owner->loop));
}

static void add_access_by_lanes(struct survey *survey, LLVMValueRef access)
{
    struct work *work = work_for(survey, access);
    LLVMTypeRef type = accessed_type(access);
    enum access_pattern pattern = pattern_of(survey->lanes, access);
    bool is_load = LLVMIsALoadInst(access);
    *(is_load ? &work->lane_loads : &work->lane_stores) += (double)divide_up(accessed_bytes(access), RUN_BYTES);
    count_values(survey, work->arithmetic, type, type == element_type(type) ? 0 : SHUFFLE_SLOTS / 2);
    work->gathers += is_load && pattern == PATTERN_SCATTERED;
    work->masked_lane_accesses += has_mask(survey, block_holding(survey->lanes->cfg, access));
    if (pattern == PATTERN_STRIDED && space_reached_by(address_of(access)) == SPACE_GLOBAL)
        work->far_strides +=
            survey->stretch.is_turn && rows_share_a_set(survey, shape_of(survey->lanes, address_of(access)))
                ? WEIGHT_OF_SHARED_SET
                : 1;
}

/* Returns the latency. A contiguous load has none, as it can start early. */
static double add_access(struct survey *survey, LLVMValueRef access)
{
    struct work *work = work_for(survey, access);
    struct shape address = shape_of(survey->lanes, address_of(access));
    LLVMTypeRef type = accessed_type(access);
    enum access_pattern pattern = pattern_of(survey->lanes, access);
    bool is_load = LLVMIsALoadInst(access), is_global = space_reached_by(address_of(access)) == SPACE_GLOBAL;
    survey->demands.meets_edges |= address.certainty == AWAY_FROM_EDGES;
    const struct block *block = block_holding(survey->lanes->cfg, access);
    if (is_atomic(access) && pattern != PATTERN_UNIFORM) {
        work->atomics++;
        return 0;
    }
    if (pattern == PATTERN_UNIFORM) {
        work->scalar++;
        return 0;
    }
    bool is_wide = pattern == PATTERN_SCATTERED
                       ? is_picked_from_registers(survey, access)
                       : pattern == PATTERN_CONTIGUOUS || has_near_stride(survey->lanes, access);
    if (!is_wide) {
        add_access_by_lanes(survey, access);
        return GATHER_LATENCY;
    }
    double span = pattern == PATTERN_STRIDED ? fabs((double)address.stride) / (double)accessed_bytes(access) : 1;
    count_values(survey, is_load ? work->loads : work->stores, type, span);
    if (pattern != PATTERN_CONTIGUOUS || (type != element_type(type) && !survey->item->packs_vectors))
        count_values(survey, work->arithmetic, type, SHUFFLE_SLOTS * fmax(1, span / 2));
    if (pattern == PATTERN_SCATTERED)
        count_values(survey, work->arithmetic, type, CANDIDATE_SLOTS * count_candidates(survey, access));
    work->streams += is_global;
    work->jumps += is_global && block->loop && !moves_little(survey->lanes->cfg, block->loop, address_of(access));
    if (pattern == PATTERN_CONTIGUOUS && may_stream(survey->item, access))
        work->streamed[smaller(VALUE_SIZES - 1, (unsigned)__builtin_ctzll(accessed_bytes(access)))]++;
    return pattern == PATTERN_CONTIGUOUS ? 0 : SHUFFLE_LATENCY;
}

/* Returns the latency. */
static double add_operation(struct survey *survey, const struct block *block, LLVMValueRef instruction)
{
    struct work *work = work_for(survey, instruction);
    if (!is_varying(survey, instruction)) {
        work->scalar += scalar_price_of(instruction).slots;
        work->scalar_reals += LLVMCanValueUseFastMathFlags(instruction) ? scalar_price_of(instruction).slots : 0;
        return 0;
    }
    struct price price = price_of(instruction, survey->item->variant->level);
    bool moves_components = LLVMIsAShuffleVectorInst(instruction) || LLVMIsAExtractElementInst(instruction) ||
                            LLVMIsAInsertElementInst(instruction);
    if ((LLVMIsAPHINode(instruction) && !flow_of(survey->lanes, block)->is_rejoined) ||
        (moves_components && !survey->item->packs_vectors))
        return 0;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMIsACmpInst(instruction) || LLVMIsATruncInst(instruction) || LLVMIsAFPTruncInst(instruction))
        type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    else if (is_mask_in_its_own_register(survey, instruction))
        type = LLVMInt8Type();
    count_values(survey, work->arithmetic, type, price.slots);
    return price.latency;
}

static struct step *step_of(const struct survey *survey, LLVMValueRef value)
{
    uintptr_t number = (uintptr_t)map_get(&survey->step_numbers, value);
    return number ? &survey->steps.items[number - 1] : NULL;
}

static void add_instruction(struct survey *survey, const struct block *block, LLVMValueRef instruction)
{
    bool starts_turn = LLVMIsAPHINode(instruction) && is_header(block);
    struct step step = {instruction, .since_phis = -INFINITY};
    if (starts_turn && survey->stretch.is_turn && is_varying(survey, instruction)) {
        step.since_phis = 0;
        count_values(survey, work_for(survey, instruction)->carried, LLVMTypeOf(instruction), 1);
    }
    for (unsigned i = 0; !starts_turn && i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        struct step *source = step_of(survey, operand);
        if (source) {
            source->last_use = survey->steps.count;
            step.since_start = fmax(step.since_start, source->since_start);
            step.since_phis = fmax(step.since_phis, source->since_phis);
        } else if (survey->stretch.is_turn && LLVMIsAInstruction(operand) && is_varying(survey, operand) &&
                   !loop_contains(block->loop, block_holding(survey->lanes->cfg, operand)) &&
                   set_add(&survey->invariants, operand)) {
            count_values(survey, work_for(survey, operand)->invariant, LLVMTypeOf(operand), 1);
        }
    }
    double latency =
        address_of(instruction) ? add_access(survey, instruction) : add_operation(survey, block, instruction);
    step.since_start += latency;
    step.since_phis += latency;
    survey->stretch.path = fmax(survey->stretch.path, step.since_start);
    PUSH(survey->steps, step);
    map_put(&survey->step_numbers, instruction, (void *)(uintptr_t)survey->steps.count);
}

/* As `x == 0` or `x < 2` does. The usual test for the end, `x >= n`, seldom cuts a packet. */
static bool tests_for_start(const struct survey *survey, LLVMValueRef condition, unsigned depth)
{
    if (!LLVMIsAInstruction(condition) || is_uniform(shape_of(survey->lanes, condition)) || depth == MAX_DEPTH)
        return false;
    if (LLVMIsAICmpInst(condition)) {
        LLVMValueRef bound = LLVMIsAConstantInt(LLVMGetOperand(condition, 1));
        return bound && LLVMGetIntTypeWidth(LLVMTypeOf(bound)) <= 64 &&
               LLVMConstIntGetSExtValue(bound) < FIRST_PACKET_END;
    }
    for (unsigned i = 0; i < operand_count(condition); i++)
        if (tests_for_start(survey, LLVMGetOperand(condition, i), depth + 1))
            return true;
    return false;
}

static void add_branch(struct survey *survey, const struct block *block)
{
    if (block->successors.count < 2 || has_rare_side(block))
        return;
    enum branch_kind kind = flow_of(survey->lanes, block)->branch;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref));
    survey->stretch.of_each_row.tests +=
        kind == BRANCH_DIVERGENT && (survey->stretch.is_divergent || !leaves_loop(block));
    survey->stretch.of_each_row.guesses += is_guess(survey->lanes, block);
    survey->stretch.of_each_row.uniform_guesses += kind == BRANCH_UNIFORM && block->loop && !leaves_loop(block) &&
                                                   is_made_in(survey->lanes->cfg, block->loop, condition);
    survey->demands.tests_for_edges |=
        kind == BRANCH_SPECULATED && (tests_for_start(survey, condition, 0) || (block->loop && !leaves_loop(block)));
    survey->demands.meets_edges |= survey->demands.tests_for_edges;
    survey->stretch.rows_may_part |= !is_shared_by_rows(survey, condition) &&
                                     (kind == BRANCH_DIVERGENT || block->loop || survey->item->has_barriers);
}

static void follow_recurrences(struct survey *survey)
{
    FOR_EACH (phi, survey->steps) {
        if (!LLVMIsAPHINode(phi->instruction))
            break;
        for (unsigned i = 0; i < operand_count(phi->instruction); i++) {
            struct step *last = step_of(survey, LLVMGetOperand(phi->instruction, i));
            if (last) {
                last->last_use = survey->steps.count;
                survey->stretch.recurrence = fmax(survey->stretch.recurrence, last->since_phis);
            }
        }
    }
}

static bool takes_register(const struct survey *survey, LLVMValueRef value)
{
    return is_varying(survey, value) && !is_mask_in_its_own_register(survey, value) &&
           !LLVMIsAInsertElementInst(value) && !LLVMIsAGetElementPtrInst(value);
}

static void count_live_values(struct survey *survey)
{
    struct values {
        by_size own, shared;
    } *ending = NEW(struct values, survey->steps.count + 1), live = {{0}, {0}};
    double most = 0;
    for (unsigned i = 0; i < survey->steps.count; i++) {
        const struct step *step = &survey->steps.items[i];
        if (step->last_use > i && takes_register(survey, step->instruction)) {
            bool is_shared = is_shared_by_rows(survey, step->instruction);
            struct values *end = &ending[step->last_use];
            count_values(survey, is_shared ? live.shared : live.own, LLVMTypeOf(step->instruction), 1);
            count_values(survey, is_shared ? end->shared : end->own, LLVMTypeOf(step->instruction), 1);
        }
        double bytes = 0;
        for (unsigned size = 0; size < VALUE_SIZES; size++) {
            live.own[size] -= ending[i].own[size];
            live.shared[size] -= ending[i].shared[size];
            bytes += (live.own[size] + live.shared[size]) * (1 << size);
        }
        if (bytes > most) {
            most = bytes;
            memcpy(survey->stretch.of_each_row.live, live.own, sizeof(by_size));
            memcpy(survey->stretch.of_all_rows.live, live.shared, sizeof(by_size));
        }
    }
}

static void begin_stretch(struct survey *survey, struct stretch stretch)
{
    survey->stretch = stretch;
    survey->steps.count = 0;
    survey->step_numbers = survey->invariants = (struct map){0};
}

static void end_stretch(struct survey *survey)
{
    if (survey->stretch.is_turn)
        follow_recurrences(survey);
    count_live_values(survey);
    survey->demands.size += survey->steps.count;
    PUSH(survey->demands.stretches, survey->stretch);
}

static bool has_barrier(node_list blocks)
{
    FOR_EACH (block, blocks)
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref)
            if (is_barrier(instruction))
                return true;
    return false;
}

static void add_loop(struct survey *survey, const struct loop *loop, node_list blocks)
{
    struct stretch empty = {.runs = loop ? likely_runs(loop) : 1,
                            .turns = loop ? likely_turns(loop) : 1,
                            .is_turn = loop && !has_barrier(blocks)};
    empty.is_divergent =
        loop && flow_of(survey->lanes, loop->header)->heads_divergent_loop && !stays_full(survey->lanes, loop);
    empty.is_ragged = empty.is_divergent && is_ragged(survey->lanes, loop);
    empty.is_solo = loop && is_for_one_item(survey->lanes, loop->header);
    begin_stretch(survey, empty);
    FOR_EACH (block, blocks) {
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            add_instruction(survey, *block, instruction);
            if (is_barrier(instruction)) {
                end_stretch(survey);
                begin_stretch(survey, empty);
            }
        }
        add_branch(survey, *block);
    }
    end_stretch(survey);
}

struct demands find_demands(const struct item *item, const struct divergence *along_lanes, unsigned lane_dimension,
                            unsigned row_dimension)
{
    const uint32_t *extent = item->variant->extent;
    struct survey survey = {item, along_lanes, .demands = {.row_length = extent[lane_dimension]}};
    survey.demands.has_rows = extent[row_dimension] > 1;
    survey.demands.has_hidden_rows = !survey.demands.has_rows && along_lanes->shortest_period < LONG_CPU_ROW;
    if (survey.demands.has_hidden_rows)
        survey.demands.row_length = (unsigned)along_lanes->shortest_period;
    if (survey.demands.has_rows)
        survey.rows = analyse_along(item, row_dimension, 0, false);
    node_list order = along_lanes->cfg->order, *blocks_by_header = NEW(node_list, order.count);
    const double *chances = find_chances(along_lanes);
    for (unsigned i = 0; i < order.count; i++) {
        struct block *block = order.items[i];
        if (block->ref && block->parent && is_unexpected(block->ref) && has_rare_side(block->parent))
            i = block->subtree_end - 1;
        else if (block->ref && !block->loop && chances[i] * MAX_PACKET_WIDTH < 1) /* which most packets skip */
            survey.demands.size += count_instructions_in(block->ref);
        else if (block->ref)
            PUSH(blocks_by_header[block->loop ? block->loop->header->index : 0], block);
    }
    for (unsigned i = 0; i < order.count; i++)
        if (blocks_by_header[i].count)
            add_loop(&survey, order.items[i]->loop, blocks_by_header[i]);
    return survey.demands;
}
