#include "compiler/gpu/survey.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/pressure.h"
#include "compiler/gpu/alignment.h"
#include "util/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { WORD_BYTES = 4, SCATTERED_BANK_TURNS = 4, CLUSTER_SECTORS = 8 };

static double transactions_of(struct shape address, LLVMValueRef access)
{
    bool is_local = space_reached_by(address_of(access)) == SPACE_LOCAL;
    if (!has_stride(address, address.stride))
        return is_local ? SCATTERED_BANK_TURNS : WARP_SIZE;
    uint64_t stride = (uint64_t)llabs(address.stride);
    if (is_local) /* Threads that meet in one bank take turns. */
        return stride ? (double)min_size(max_size(lowest_bit(stride) / BANK_BYTES, 1), WARP_SIZE) : 1;
    return (double)max_size(min_size(stride, SECTOR_BYTES) * WARP_SIZE / SECTOR_BYTES, 1);
}

static bool follows_loaded_value(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value, struct map *seen)
{
    if (!LLVMIsAInstruction(value) || !set_add(seen, value) || !block_holding(cfg, value) ||
        !loop_contains(loop, block_holding(cfg, value)))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (address_of(value) || follows_loaded_value(cfg, loop, LLVMGetOperand(value, i), seen))
            return true;
    return false;
}

/* A search that ends on what it finds is mostly short. */
static bool ends_on_loaded_value(const struct cfg *cfg, const struct loop *loop)
{
    struct map seen = {0};
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        if (block->ref && block->loop == loop && leaves_loop(block) &&
            follows_loaded_value(cfg, loop, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)), &seen))
            return true;
    }
    return false;
}

static bool comes_from_data(LLVMValueRef value, struct map *seen)
{
    if (!LLVMIsAInstruction(value) || !set_add(seen, value))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (address_of(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
            comes_from_data(LLVMGetOperand(value, i), seen))
            return true;
    return false;
}

static bool ends_on_data(const struct loop *loop, const struct cfg *cfg)
{
    struct map seen = {0};
    for (unsigned i = loop->header->index; i < loop->header->subtree_end; i++) {
        const struct block *block = cfg->order.items[i];
        if (block->ref && leaves_loop(block) &&
            comes_from_data(LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)), &seen))
            return true;
    }
    return false;
}

/* Addresses that follow from ids alone, by no long stride, lie close together as a rule. */
static bool lies_apart(const struct divergence *divergence, LLVMValueRef value, struct map *seen)
{
    struct shape shape = shape_of(divergence, value);
    if (shape.kind != SHAPE_VARYING)
        return shape.stride_is_dynamic || llabs(shape.stride) >= SECTOR_BYTES;
    if (!set_add(seen, value))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (address_of(value) || lies_apart(divergence, LLVMGetOperand(value, i), seen))
            return true;
    return false;
}

/* Whether each work-item steps through memory of its own in a loop, and no load in that loop says where to. */
static bool walks_own_lines(const struct divergence *divergence, LLVMValueRef access)
{
    const struct loop *loop = block_holding(divergence->cfg, access)->loop;
    return loop && !is_atomic(access) && pattern_of(divergence, access) > PATTERN_CONTIGUOUS &&
           lies_apart(divergence, address_of(access), &(struct map){0}) &&
           !ends_on_loaded_value(divergence->cfg, loop) &&
           !follows_loaded_value(divergence->cfg, loop, address_of(access), &(struct map){0});
}

/* Neighbours part at more than an edge, so that no wide access can serve them all. */
static bool is_taken_apart(const struct divergence *divergence, const struct block *block)
{
    for (block = flow_of(divergence, block)->mask_owner; block->parent;
         block = flow_of(divergence, block->parent)->mask_owner) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->parent->ref);
        if (flow_of(divergence, block->parent)->branch == BRANCH_DIVERGENT &&
            !tests_position(divergence, LLVMGetCondition(branch)))
            return true;
    }
    return false;
}

static void survey_access(struct survey *survey, const struct item *item, unsigned dimension,
                          const struct divergence *divergence, LLVMValueRef access)
{
    const struct block *block = block_holding(divergence->cfg, access);
    struct shape address = shape_of(divergence, address_of(access));
    enum access_pattern pattern = pattern_of(divergence, access);
    double weight = block_weight(block);
    bool is_cluster = address.kind == SHAPE_VARYING && !lies_apart(divergence, address_of(access), &(struct map){0});
    survey->transactions += weight * fmin(transactions_of(address, access), is_cluster ? CLUSTER_SECTORS : WARP_SIZE);
    survey->accesses += weight;
    if (is_uniform(address) && LLVMIsALoadInst(access)) {
        survey->shared_loads += weight;
        survey->shared_in_loops += block->loop ? weight : 0;
    }
    if (space_reached_by(address_of(access)) == SPACE_LOCAL || pattern == PATTERN_UNIFORM)
        return;
    unsigned bytes = (unsigned)accessed_bytes(access);
    survey->own_walks += walks_own_lines(divergence, access) ? weight : 0;
    survey->contiguous_in_loops += block->loop && pattern == PATTERN_CONTIGUOUS ? weight : 0;
    survey->global_bytes += weight * bytes;
    survey->widest = (unsigned)max_size(survey->widest, bytes);
    survey->far_accesses += pattern == PATTERN_CONTIGUOUS ? 0 : weight;
    survey->apart_accesses +=
        pattern != PATTERN_CONTIGUOUS && 2 * transactions_of(address, access) > WARP_SIZE ? weight : 0;
    if (pattern == PATTERN_CONTIGUOUS || bytes < WORD_BYTES)
        survey->narrowest = smaller(survey->narrowest, pattern == PATTERN_CONTIGUOUS ? bytes : WORD_BYTES);
    survey->is_aligned &= pattern == PATTERN_CONTIGUOUS && address.stride > 0 && address.certainty != AWAY_FROM_EDGES &&
                          is_round_address(item, dimension, address_of(access)) && !is_atomic(access) &&
                          !is_taken_apart(divergence, block);
}

static bool is_guard(const struct divergence *divergence, LLVMValueRef instruction)
{
    return LLVMIsAICmpInst(instruction) && !is_uniform(shape_of(divergence, instruction)) &&
           !comes_from_data(instruction, &(struct map){0});
}

/* The program's tables stay in the cache. */
static bool reaches_data(const struct item *item, LLVMValueRef pointer)
{
    LLVMValueRef origin = origin_of(pointer);
    return space_reached_by(pointer) != SPACE_PRIVATE && origin != LLVMGetParam(item->function, ITEM_ARGUMENTS) &&
           !(LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin));
}

/* Any other short arm becomes a choice. */
static bool is_guarded_access(const struct divergence *divergence, const struct block *block)
{
    if (block->predecessors.count != 1 || flow_of(divergence, block->predecessors.items[0])->branch != BRANCH_DIVERGENT)
        return false;
    FOR_EACH_INSTRUCTION (instruction, block->ref)
        if (address_of(instruction))
            return true;
    return false;
}

static unsigned count_carried_registers(const struct divergence *divergence, const struct block *block)
{
    uint64_t bytes = 0;
    if (is_header(block))
        FOR_EACH_PHI (phi, block->ref)
            bytes += is_uniform(shape_of(divergence, phi)) ? 0 : size_of(module_of(phi), LLVMTypeOf(phi));
    return (unsigned)divide_up(bytes, WORD_BYTES);
}

struct survey survey_along(const struct item *item, unsigned dimension)
{
    const struct divergence *divergence = analyse_along(item, dimension, WARP_SIZE, false);
    struct survey survey = {
        .narrowest = ROUND_MULTIPLE, .widest = 1, .registers = live_registers(divergence), .is_aligned = true};
    unsigned end_of_rare = 0;
    FOR_EACH (block, divergence->cfg->order) {
        if ((*block)->index >= end_of_rare && is_rare_side(*block))
            end_of_rare = (*block)->subtree_end;
        if ((*block)->index < end_of_rare)
            continue;
        survey.has_loop |= (*block)->loop != NULL;
        survey.has_divergent_loop |= flow_of(divergence, *block)->heads_divergent_loop;
        if (!(*block)->ref)
            continue;
        survey.carried_registers =
            (unsigned)max_size(survey.carried_registers, count_carried_registers(divergence, *block));
        survey.partings += is_guarded_access(divergence, *block);
        survey.loops_on_data |= (*block)->loop && flow_of(divergence, *block)->heads_divergent_loop &&
                                ends_on_data((*block)->loop, divergence->cfg);
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            LLVMValueRef pointer = address_of(instruction);
            survey.has_arrays |= LLVMIsAAllocaInst(instruction) != NULL;
            if (!(*block)->loop && is_guard(divergence, instruction))
                PUSH(survey.guards, instruction);
            survey.size++;
            survey.shared_size += is_uniform(shape_of(divergence, instruction)) && LLVMGetFirstUse(instruction);
            survey.has_atomics |= is_atomic(instruction);
            if (pointer && reaches_data(item, pointer))
                survey_access(&survey, item, dimension, divergence, instruction);
        }
    }
    return survey;
}
