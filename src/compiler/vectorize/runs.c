#include "compiler/vectorize/runs.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/place.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/profile.h"
#include "compiler/vectorize/window.h"
#include "util/numbers.h"

/* In accesses. It keeps the search linear, and the registers that a run fills few. */
enum { MAX_DISTANCE = 96 };

/* Or any other instruction that accesses must not pass, which has no place. */
struct access {
    LLVMValueRef instruction; /* null once it is merged */
    struct place place;
    uint64_t bytes;
    bool suits_run, writes;
};

struct search {
    const struct item *item;
    const struct divergence *divergence;
    ARRAY(struct access) accesses; /* of one passage, in order */
};

/* In the order of their addresses. */
struct run {
    struct access *members[RUN_BYTES];
    unsigned count;
};

bool suits_run(const struct divergence *divergence, LLVMValueRef access)
{
    if (!address_of(access) || is_atomic(access) || LLVMGetVolatile(access) ||
        space_reached_by(address_of(access)) == SPACE_PRIVATE || is_interleaved(access))
        return false;
    LLVMTypeRef type = accessed_type(access);
    uint64_t bytes = accessed_bytes(access);
    bool is_number = type == LLVMIntType((unsigned)(8 * bytes)) || type == LLVMHalfType() || type == LLVMFloatType() ||
                     type == LLVMDoubleType();
    return is_number && is_power_of_two(bytes) && bytes < RUN_BYTES &&
           pattern_of(divergence, access) > PATTERN_CONTIGUOUS &&
           (LLVMIsAStoreInst(access) || !has_near_stride(divergence, access)) && !resamples_row(divergence, access);
}

static bool is_unaliased_buffer(const struct item *item, LLVMValueRef origin)
{
    unsigned number = argument_number(item, origin);
    return number < item->kernel->metadata.argument_count && is_unaliased(item, number);
}

/* The origins differ. */
static bool are_apart(const struct item *item, LLVMValueRef a, LLVMValueRef b)
{
    if (space_of(a) != space_of(b) && space_of(a) != SPACE_GENERIC && space_of(b) != SPACE_GENERIC &&
        (space_of(a) == SPACE_LOCAL || space_of(b) == SPACE_LOCAL))
        return true;
    return (LLVMIsAArgument(a) || LLVMIsAAllocaInst(a)) && (LLVMIsAArgument(b) || LLVMIsAAllocaInst(b)) &&
           (LLVMIsAAllocaInst(a) || LLVMIsAAllocaInst(b) || is_unaliased_buffer(item, a) ||
            is_unaliased_buffer(item, b));
}

static bool is_constant_table(LLVMValueRef origin)
{
    return LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin);
}

static bool may_swap(const struct item *item, const struct access *member, const struct access *other)
{
    if (!other->place.origin)
        return false;
    if ((!member->writes && !other->writes) || is_constant_table(member->place.origin) ||
        is_constant_table(other->place.origin))
        return true;
    if (member->place.origin != other->place.origin)
        return are_apart(item, member->place.origin, other->place.origin);
    uint64_t distance = distance_between(&member->place, &other->place);
    return differ_by_constant(&member->place, &other->place) && distance >= member->bytes && -distance >= other->bytes;
}

static bool may_move(const struct item *item, const struct access *member, const struct access *to)
{
    const struct access *first = member < to ? member : to, *last = member < to ? to : member;
    for (const struct access *other = first + 1; other < last; other++)
        if (other->instruction && !may_swap(item, member, other))
            return false;
    return true;
}

/* Loads move up to the first of their run, and stores down to the last. */
static struct access *find_member(const struct search *search, struct access *leader, ptrdiff_t elements_on)
{
    ptrdiff_t index = leader - search->accesses.items, direction = leader->writes ? -1 : 1;
    for (unsigned tries = 0; tries < MAX_DISTANCE; tries++) {
        index += direction;
        if (index < 0 || index >= search->accesses.count)
            break;
        struct access *other = &search->accesses.items[index];
        if (other->suits_run && other->writes == leader->writes && other->bytes == leader->bytes &&
            distance_between(&leader->place, &other->place) == (uint64_t)elements_on * leader->bytes &&
            differ_by_constant(&leader->place, &other->place))
            return may_move(search->item, other, leader) ? other : NULL;
    }
    return NULL;
}

static struct run find_run(const struct search *search, struct access *leader)
{
    struct access *around[2 * RUN_BYTES], **middle = &around[RUN_BYTES], **start = middle, **end = middle + 1;
    *middle = leader;
    ptrdiff_t most = (ptrdiff_t)(RUN_BYTES / leader->bytes);
    while (end - start < most && (start[-1] = find_member(search, leader, start - 1 - middle)))
        start--;
    while (end - start < most && (*end = find_member(search, leader, end - middle)))
        end++;

    /* An odd length pays only if the lanes' runs then leave no gaps. */
    struct run run = {.count = (unsigned)(end - start)};
    if (!has_stride(shape_of(search->divergence, address_of(leader->instruction)),
                    (int64_t)(run.count * leader->bytes)) ||
        run.count > 4)
        run.count = (unsigned)power_of_two_below(run.count);
    if (start + run.count <= middle)
        start = end - run.count;
    for (unsigned i = 0; i < run.count; i++)
        run.members[i] = start[i];
    return run;
}

/* The leader's entry then stands for the whole run. */
static void merge_run(struct run run, struct access *leader)
{
    LLVMValueRef old = leader->instruction, first = run.members[0]->instruction;
    LLVMBuilderRef builder = builder_before(old);
    LLVMTypeRef element = accessed_type(old), type = LLVMVectorType(element, run.count);
    LLVMValueRef pointer = build_byte_offset(builder, address_of(old),
                                             const_i64(distance_between(&leader->place, &run.members[0]->place)));
    unsigned alignment = smaller(LLVMGetAlignment(first), leader->bytes);
    LLVMValueRef vector = leader->writes ? LLVMGetPoison(type) : build_aligned_load(builder, type, pointer, alignment);
    for (unsigned i = 0; i < run.count; i++) {
        LLVMValueRef member = run.members[i]->instruction;
        if (leader->writes) {
            LLVMValueRef value = LLVMBuildBitCast(builder, LLVMGetOperand(member, 0), element, "");
            vector = LLVMBuildInsertElement(builder, vector, value, const_i32(i), "");
        } else {
            LLVMValueRef value = LLVMBuildExtractElement(builder, vector, const_i32(i), "");
            LLVMReplaceAllUsesWith(member, LLVMBuildBitCast(builder, value, LLVMTypeOf(member), ""));
        }
    }
    for (unsigned i = 0; i < run.count; i++)
        if (LLVMGetInstructionParent(run.members[i]->instruction) != LLVMGetInstructionParent(old))
            add_note("accesses to neighbouring elements are joined across branches");
    LLVMValueRef merged = leader->writes ? build_aligned_store(builder, vector, pointer, alignment) : vector;
    LLVMDisposeBuilder(builder);

    struct access whole = {merged, run.members[0]->place, run.count * leader->bytes, false, leader->writes};
    for (unsigned i = 0; i < run.count; i++) {
        LLVMInstructionEraseFromParent(run.members[i]->instruction);
        *run.members[i] = (struct access){0};
    }
    *leader = whole;
}

static bool is_obstacle(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return !calls(instruction, "llvm.") || calls(instruction, "llvm.mem") || has_side_effects(instruction);
    return LLVMIsAFenceInst(instruction) ||
           (address_of(instruction) && (is_atomic(instruction) || LLVMGetVolatile(instruction)));
}

static void list_accesses(struct search *search, LLVMBasicBlockRef block, bool is_always_run)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (is_obstacle(instruction))
            PUSH(search->accesses, {.instruction = instruction});
        else if (address_of(instruction))
            PUSH(search->accesses,
                 {instruction, place_of(search->item, address_of(instruction)), accessed_bytes(instruction),
                  is_always_run && suits_run(search->divergence, instruction), LLVMIsAStoreInst(instruction) != NULL});
    }
}

static bool merge_runs_in(struct search *search, bool of_stores)
{
    bool merged = false;
    for (unsigned i = 0; i < search->accesses.count; i++) {
        struct access *leader = &search->accesses.items[of_stores ? search->accesses.count - 1 - i : i];
        struct run run = leader->suits_run && leader->writes == of_stores ? find_run(search, leader) : (struct run){0};
        if (run.count > 1) {
            merge_run(run, leader);
            merged = true;
        }
    }
    return merged;
}

/* The next block that runs whenever this one does, and only then, with no loop between them; or null. */
static const struct block *next_in_passage(const struct cfg *cfg, const struct block *first)
{
    unsigned reach = 0;
    for (unsigned i = first->index; i < first->subtree_end; i++) {
        const struct block *block = cfg->order.items[i];
        if (!block->ref || block->loop != first->loop)
            return NULL;
        if (i == reach && block != first)
            return block;
        FOR_EACH (to, block->successors) {
            if (is_back_edge(block, *to))
                return NULL;
            reach = (unsigned)max_size(reach, (*to)->index);
        }
    }
    return NULL;
}

/* A passage is such blocks, and all that lie between them. */
static void list_passage(struct search *search, const struct block *block, struct map *listed)
{
    const struct cfg *cfg = search->divergence->cfg;
    search->accesses.count = 0;
    for (const struct block *next; block; block = next) {
        set_add(listed, block->ref);
        list_accesses(search, block->ref, true);
        next = next_in_passage(cfg, block);
        for (unsigned i = block->index + 1; next && i < next->index; i++)
            list_accesses(search, cfg->order.items[i]->ref, false);
    }
}

bool merge_runs(const struct item *item, const struct divergence *divergence)
{
    struct search search = {item, divergence, .accesses = {0}};
    struct map listed = {0};
    bool merged = false;
    FOR_EACH (block, divergence->cfg->order) {
        if (!(*block)->ref || map_get(&listed, (*block)->ref))
            continue;
        list_passage(&search, *block, &listed);
        merged |= merge_runs_in(&search, false);
        merged |= merge_runs_in(&search, true);
    }
    return merged;
}
