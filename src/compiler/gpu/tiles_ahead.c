/* A loop that loads a tile, waits at a barrier and then works on it leaves the memory idle while it works, and the
 * arithmetic idle while it loads. Here the loads in front of a barrier are those of the next round, and their results
 * wait in registers. So the local arrays need no second copy, as they would for asynchronous copies. */
#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/guards.h"
#include "compiler/gpu/other_rounds.h"
#include "compiler/gpu/thread.h"
#include "compiler/support/notes.h"
#include "util/numbers.h"

enum { MOST_BYTES_AHEAD = 128, REGISTER_BYTES = 4, SHORT_LOOP_SIZE = 48 };

/* A load is made twice: in front of the loop, and in it. These also number the values of its phi. */
enum purpose { FOR_FIRST, FOR_NEXT };

struct fetch {
    LLVMValueRef address, is_wanted; /* The second is null if it always is. */
};

struct early_load {
    LLVMValueRef load, phi;
    guard_list guards;
    struct fetch fetches[2];
    bool is_pinned;
};

/* The loads between a barrier and the one before it. */
struct tile {
    ARRAY(struct early_load) loads;
    LLVMValueRef places[2]; /* in front of which they are made. The second is that barrier. */
    uint64_t bytes;
    bool must_wait; /* for one that cannot move, so the others would gain nothing */
};

typedef ARRAY(struct tile) tile_list;

static bool runs_in_every_round(const struct cfg *cfg, const struct loop *loop, const struct block *block)
{
    guard_list guards = {0};
    return find_guards(cfg, loop->header, block, &guards) && !guards.count;
}

static void add_load(const struct cfg *cfg, const struct loop *loop, struct tile *tile, LLVMValueRef load)
{
    struct early_load early = {.load = load};
    tile->must_wait |= !get_metadata(load, "invariant.load") || !is_foreseeable(cfg, loop, address_of(load)) ||
                       !find_guards(cfg, loop->header, block_holding(cfg, load), &early.guards);
    FOR_EACH (guard, early.guards)
        tile->must_wait |= !is_foreseeable_branch(cfg, loop, guard->branch);
    tile->bytes += max_size(accessed_bytes(load), REGISTER_BYTES);
    PUSH(tile->loads, early);
}

/* None if the loop has a second way out, since then a round might not make the loads that it seems to. */
static tile_list find_tiles(const struct cfg *cfg, const struct loop *loop)
{
    tile_list tiles = {0};
    struct tile tile = {0};
    uint64_t room = MOST_BYTES_AHEAD;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        if (!block->ref)
            continue;
        FOR_EACH (successor, block->successors)
            if (!loop_contains(loop, *successor) && block != latch_of(loop))
                return (tile_list){0};
        FOR_EACH_INSTRUCTION (instruction, block->ref) {
            if (LLVMIsALoadInst(instruction) && space_of(address_of(instruction)) == SPACE_GLOBAL)
                add_load(cfg, loop, &tile, instruction);
            if (!is_thread_barrier(instruction) || !runs_in_every_round(cfg, loop, block))
                continue;
            tile.places[FOR_NEXT] = instruction;
            if (tile.bytes && tile.bytes <= room && !tile.must_wait) {
                PUSH(tiles, tile);
                room -= tile.bytes;
            }
            tile = (struct tile){0};
        }
    }
    return tiles;
}

static struct fetch plan_fetch(struct other_round *round, const struct early_load *early)
{
    struct fetch fetch = {0};
    FOR_EACH (guard, early->guards) {
        LLVMValueRef passes = build_is_taken(round, guard->branch, guard->to);
        fetch.is_wanted = fetch.is_wanted ? LLVMBuildAnd(round->builder, fetch.is_wanted, passes, "") : passes;
    }
    fetch.address = value_in_other_round(round, address_of(early->load));
    return fetch;
}

/* All that needs the graph of blocks, which the loads' own branches then change. */
static void plan_tile(const struct cfg *cfg, const struct loop *loop, struct tile *tile, LLVMBuilderRef builder)
{
    LLVMBasicBlockRef sources[] = {[FOR_FIRST] = loop->header->dominator->ref, [FOR_NEXT] = latch_of(loop)->ref};
    tile->places[FOR_FIRST] = LLVMGetBasicBlockTerminator(sources[FOR_FIRST]);
    LLVMPositionBuilderBefore(builder, tile->places[FOR_FIRST]);
    struct other_round round = {cfg, loop, builder, .distance = FIRST_ROUND};
    FOR_EACH (early, tile->loads)
        early->fetches[FOR_FIRST] = plan_fetch(&round, early);

    /* The last round loads its own tile again. That costs less than a branch. */
    LLVMPositionBuilderBefore(builder, tile->places[FOR_NEXT]);
    round = (struct other_round){cfg, loop, builder, .distance = 0};
    LLVMValueRef comes = build_is_taken(&round, back_branch_of(loop), loop->header->ref);
    round = (struct other_round){cfg, loop, builder, .distance = 1, .comes = comes};
    FOR_EACH (early, tile->loads)
        early->fetches[FOR_NEXT] = plan_fetch(&round, early);

    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(loop->header->ref));
    FOR_EACH (early, tile->loads) {
        LLVMTypeRef type = LLVMTypeOf(early->load);
        early->phi = LLVMBuildPhi(builder, type, "");
        LLVMAddIncoming(early->phi, (LLVMValueRef[]){LLVMConstNull(type), early->phi}, sources, 2);
    }
}

static LLVMValueRef copy_load(LLVMBuilderRef builder, const struct early_load *early, enum purpose purpose)
{
    LLVMValueRef copy = LLVMInstructionClone(early->load);
    LLVMSetOperand(copy, 0, early->fetches[purpose].address);
    if (purpose == FOR_NEXT && early->is_pinned)
        set_metadata(copy, "invariant.load", NULL);
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

/* Where it is not wanted, the phi gets what it would without it. */
static void build_fetch(LLVMBuilderRef builder, const struct early_load *early, enum purpose purpose,
                        LLVMValueRef place)
{
    LLVMValueRef is_wanted = early->fetches[purpose].is_wanted;
    LLVMPositionBuilderBefore(builder, place);
    if (!is_wanted) {
        LLVMSetOperand(early->phi, purpose, copy_load(builder, early, purpose));
        return;
    }
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(place), test = split_before(builder, place);
    LLVMBasicBlockRef wanted = LLVMInsertBasicBlock(rest, "");
    LLVMBuildCondBr(builder, is_wanted, wanted, rest);
    LLVMPositionBuilderAtEnd(builder, wanted);
    LLVMValueRef values[] = {LLVMGetIncomingValue(early->phi, purpose), copy_load(builder, early, purpose)};
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderBefore(builder, place);
    LLVMValueRef either = LLVMBuildPhi(builder, LLVMTypeOf(early->load), "");
    LLVMAddIncoming(either, values, (LLVMBasicBlockRef[]){test, wanted}, 2);
    LLVMSetOperand(early->phi, purpose, either);
}

/* One of its rounds hides no latency. A driver unrolls it, and then loads for several at once. */
static bool is_short(const struct block *header)
{
    return is_whole_loop(header) && count_instructions_in(header->ref) <= SHORT_LOOP_SIZE;
}

bool load_tiles_ahead(LLVMValueRef function, bool pins_loads)
{
    const struct cfg *cfg = build_cfg(function);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    tile_list all = {0};
    FOR_EACH (block, cfg->order) {
        const struct loop *loop = (*block)->loop;
        if (!is_header(*block) || is_short(*block) || !is_foreseeable_branch(cfg, loop, back_branch_of(loop)))
            continue;
        tile_list tiles = find_tiles(cfg, loop);
        FOR_EACH (tile, tiles) {
            plan_tile(cfg, loop, tile, builder);
            PUSH(all, *tile);
        }
    }
    FOR_EACH (tile, all) {
        FOR_EACH (early, tile->loads) {
            early->is_pinned = pins_loads;
            build_fetch(builder, early, FOR_FIRST, tile->places[FOR_FIRST]);
            build_fetch(builder, early, FOR_NEXT, tile->places[FOR_NEXT]);
            LLVMReplaceAllUsesWith(early->load, early->phi);
        }
        add_note("a loop loads its next tile while it works on this one");
    }
    LLVMDisposeBuilder(builder);
    return all.count;
}
