#include "compiler/vectorize/profile.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/vectorize/butterfly.h"
#include "compiler/vectorize/cluster.h"
#include "compiler/vectorize/runs.h"
#include "util/numbers.h"

#include <stdlib.h>

/* Follows values, not the choices between them. */
static bool has_lanes_own_bound(const struct divergence *divergence, const struct loop *loop, LLVMValueRef value,
                                struct map *seen)
{
    if (!LLVMIsAInstruction(value) || is_uniform(shape_of(divergence, value)) || !set_add(seen, value))
        return false;
    if (address_of(value))
        return !loop_contains(loop, block_holding(divergence->cfg, value));
    bool chooses = LLVMIsASelectInst(value) && LLVMTypeOf(value) != LLVMInt1Type();
    for (unsigned i = chooses; i < operand_count(value); i++)
        if (block_holding(divergence->cfg, value) &&
            has_lanes_own_bound(divergence, loop, LLVMGetOperand(value, i), seen))
            return true;
    return false;
}

bool is_ragged(const struct divergence *divergence, const struct loop *loop)
{
    struct map seen = {0};
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = divergence->cfg->order.items[i];
        if (block->ref && block->loop == loop && leaves_loop(block) &&
            has_lanes_own_bound(divergence, loop, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)), &seen))
            return true;
    }
    return false;
}

bool has_near_stride(const struct divergence *divergence, LLVMValueRef access)
{
    struct shape address = shape_of(divergence, address_of(access));
    return address.kind == SHAPE_LINEAR && !address.stride_is_dynamic && accessed_bytes(access) < RUN_BYTES &&
           (uint64_t)llabs(address.stride) <= MAX_SPARSENESS * accessed_bytes(access);
}

static double access_cost(const struct divergence *divergence, LLVMValueRef access, struct profile *profile,
                          double weight)
{
    struct shape address = shape_of(divergence, address_of(access));
    enum access_pattern pattern = pattern_of(divergence, access);
    profile->accesses += weight;
    profile->has_guess |= address.certainty == AWAY_FROM_EDGES;
    if (pattern == PATTERN_UNIFORM)
        return 1;
    if (pattern == PATTERN_CONTIGUOUS || (pattern == PATTERN_STRIDED && has_near_stride(divergence, access))) {
        profile->near_accesses += weight;
        return pattern == PATTERN_CONTIGUOUS ? 1 : MAX_SPARSENESS;
    }
    if (find_butterfly(divergence, access, &(struct butterfly){0}) ||
        find_cluster(divergence, access, &(struct cluster){0})) {
        profile->has_guess = true;
        return MAX_SPARSENESS;
    }
    profile->far_accesses += weight;
    const struct loop *loop = block_holding(divergence->cfg, access)->loop;
    if (pattern == PATTERN_STRIDED && space_reached_by(address_of(access)) == SPACE_GLOBAL) {
        profile->far_strides += weight;
        profile->row_stores += loop && LLVMIsAStoreInst(access) ? weight : 0;
    }
    /* Lanes that are far apart in global memory each take a cache line too. */
    double cost = divergence->options.width * (space_reached_by(address_of(access)) == SPACE_GLOBAL ? 2 : 1);
    return LLVMIsAStoreInst(access) ? 1.5 * cost : cost;
}

static unsigned registers_of_phis(const struct divergence *divergence, const struct block *block)
{
    unsigned count = 0;
    FOR_EACH_PHI (phi, block->ref)
        if (shape_of(divergence, phi).kind == SHAPE_VARYING)
            count += (unsigned)divide_up(size_of(module_of(phi), LLVMTypeOf(phi)), sizeof(float));
    return count;
}

/* Where lanes leave a loop at different times, about half of them idle at each access. */
static double cost_of_idling(const struct divergence *divergence, const struct block *block)
{
    for (const struct loop *loop = block->loop; loop; loop = loop->parent)
        if (flow_of(divergence, loop->header)->heads_divergent_loop)
            return 2;
    return 1;
}

struct profile profile_of(const struct divergence *divergence)
{
    struct profile profile = {0};
    FOR_EACH (item, divergence->cfg->order) {
        const struct block *block = *item;
        const struct flow *flow = flow_of(divergence, block);
        if (!block->ref)
            continue;
        double weight = block_weight(block), idling = cost_of_idling(divergence, block);
        profile.has_loop |= block->loop != NULL;
        profile.has_branchy_loop |= block->loop && !is_whole_loop(block);
        profile.has_divergent_loop |= flow->heads_divergent_loop;
        unsigned carried = is_header(block) ? registers_of_phis(divergence, block) : 0;
        profile.most_carried = (unsigned)max_size(profile.most_carried, carried);
        FOR_EACH_INSTRUCTION (instruction, block->ref) {
            profile.instructions += weight;
            profile.outside_loops += !block->loop;
            profile.has_call |=
                callee_of(instruction) && !LLVMIsDeclaration(callee_of(instruction)) && !is_rare_call(instruction);
            profile.cost +=
                weight *
                (address_of(instruction) ? idling * access_cost(divergence, instruction, &profile, weight) : 0.25);
        }
    }
    return profile;
}
