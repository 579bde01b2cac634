#include "compiler/gpu/banks/banks.h"

#include "compiler/gpu/banks/cost.h"
#include "compiler/gpu/banks/rehearsal.h"
#include "compiler/support/notes.h"
#include "util/numbers.h"

enum { ROUNDS_OF_PADDING = 2, LONGEST_PERIOD = 4096, MOST_GAP_SHARE = 4 };

/* A new arrangement must be clearly better, since the model is rough. */
static const double worthwhile_share = 0.85;
/* A larger array lets fewer groups share a multiprocessor. */
static const double weight_of_growth = 0.25;

typedef ARRAY(struct local_array) array_list;

struct search {
    const struct local_array *array;
    uint64_t most_bytes;
};

struct choice {
    struct arrangement arrangement;
    struct bank_cost cost;
};

static void take_sample(struct batch *batch, const struct visit *visit)
{
    struct sample *sample = &batch->samples[batch->visits % MOST_SAMPLES];
    sample->weight += visit->weight;
    if (batch->visits++ >= MOST_SAMPLES)
        return;
    sample->threads = visit->threads;
    for (unsigned i = 0; i < batch->offset.count; i++) {
        const int64_t *indices = rehearsed_values(visit->rehearsal, batch->offset.terms[i].index);
        sample->is_noise |= is_rehearsed_noise(visit->rehearsal, batch->offset.terms[i].index);
        for (unsigned thread = 0; thread < WARP_SIZE; thread++)
            sample->offsets[thread] += (uint32_t)((uint64_t)indices[thread] * batch->offset.terms[i].scale);
    }
}

static void watch_block(const struct visit *visit, void *batch_of_first_access)
{
    FOR_EACH_INSTRUCTION (instruction, visit->block) {
        struct batch *batch = map_get(batch_of_first_access, instruction);
        if (batch)
            take_sample(batch, visit);
    }
}

static void take_samples(const struct gpu_thread *thread, array_list arrays)
{
    struct map batches = {0};
    struct audience audience = {.watch = watch_block, .context = &batches};
    FOR_EACH (array, arrays) {
        FOR_EACH (batch, array->batches) {
            map_put(&batches, (*batch)->accesses.items[0].instruction, *batch);
            for (unsigned i = 0; i < (*batch)->offset.count; i++)
                PUSH(audience.wanted, (*batch)->offset.terms[i].index);
        }
    }
    LLVMBuilderRef builder = builder_before(gather_variables(thread->entry));
    LLVMValueRef index = thread->read_index(builder, THREAD_IN_BLOCK, 0);
    LLVMDisposeBuilder(builder);
    rehearse_warp(thread->entry, index, thread->header->block[0], audience);
    LLVMInstructionEraseFromParent(index);
}

static struct choice judge(const struct search *search, struct arrangement arrangement)
{
    struct bank_cost cost = cost_in_banks(search->array, &arrangement);
    cost.total *= 1 + weight_of_growth * ((double)arrangement.bytes / (double)search->array->bytes - 1);
    return (struct choice){arrangement, cost};
}

static void keep_better(const struct search *search, struct choice *best, struct choice other)
{
    if (other.arrangement.bytes <= search->most_bytes && other.cost.total < best->cost.total)
        *best = other;
}

static struct choice choose_gaps(const struct search *search, struct arrangement tight)
{
    struct choice best = judge(search, tight);
    for (unsigned round = 0; round < ROUNDS_OF_PADDING && best.cost.conflicts > 0; round++) {
        struct choice before = best;
        for (unsigned period = BANK_ROW_BYTES / 2; period < smaller(2 * LONGEST_PERIOD, tight.bytes); period *= 2)
            for (unsigned gap = search->array->unit; gap < smaller(BANK_ROW_BYTES, period / MOST_GAP_SHARE + 1);
                 gap *= 2)
                keep_better(search, &best, judge(search, add_gaps(before.arrangement, period, gap)));
        if (best.cost.total > worthwhile_share * before.cost.total)
            return before;
    }
    return best;
}

/* The bits in which only the constants of some batch differ. */
static uint32_t find_distances(const struct local_array *array)
{
    uint32_t distances = 0;
    FOR_EACH (batch, array->batches)
        FOR_EACH (access, (*batch)->accesses)
            if ((*batch)->can_join && (*batch)->access_bytes == array->unit)
                distances |= (access->constant ^ (*batch)->accesses.items[0].constant) & ~(*batch)->bits;
    return distances;
}

static struct arrangement choose_arrangement(const struct search *search)
{
    const struct local_array *array = search->array;
    struct choice plain = judge(search, plain_arrangement(array->bytes)), best = choose_gaps(search, plain.arrangement);
    uint32_t distances = find_distances(array);
    struct choice gathered = best;
    gathered.cost.total *= worthwhile_share;
    for (unsigned distance = 2 * array->unit; distance < array->bytes; distance *= 2)
        for (unsigned count = 2; count * array->unit <= WIDEST_ACCESS && distances & distance * count / 2; count *= 2)
            keep_better(search, &gathered,
                        choose_gaps(search, gathering_arrangement(array->bytes, array->unit, distance, count)));
    return gathered.arrangement;
}

static void rearrange(const struct local_array *array, const struct arrangement *arrangement)
{
    LLVMTypeRef type = LLVMArrayType2(LLVMInt8Type(), arrangement->bytes);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(array->start), type, "", SPACE_LOCAL);
    set_name(global, arena_format("%s$arranged", name_of(array->start)));
    LLVMSetAlignment(global, WIDEST_ACCESS);
    LLVMSetInitializer(global, LLVMGetUndef(type));
    LLVMSetLinkage(global, LLVMInternalLinkage);
    FOR_EACH (each, array->batches) {
        const struct batch *batch = *each;
        FOR_EACH (access, batch->accesses) {
            LLVMBuilderRef builder = builder_before(access->instruction);
            struct array_offset offset = batch->offset;
            uint32_t carried = offset.constant = carrying_part(arrangement, batch->bits, access->constant);
            LLVMValueRef place = build_place(builder, arrangement, build_array_offset(builder, &offset),
                                             bits_of_sum(batch->bits, carried));
            LLVMValueRef address =
                build_byte_offset(builder, build_byte_offset(builder, global, place),
                                  const_i32(arranged_place(arrangement, access->constant - carried)));
            LLVMSetOperand(access->instruction, address_operand(access->instruction), address);
            LLVMSetAlignment(access->instruction, smaller(array->unit, LLVMGetAlignment(access->instruction)));
            LLVMDisposeBuilder(builder);
        }
    }
    LLVMReplaceAllUsesWith(array->start, LLVMGetPoison(LLVMTypeOf(array->start)));
    LLVMDeleteGlobal(array->start);
    if (arrangement->bytes > arrangement->tight_bytes)
        add_note("a local array is padded, so that threads keep to different banks");
    if (arrangement->digits[1].tight_stride != 1U << arrangement->digits[1].first_bit)
        add_note("a local array is reordered, so that a thread's accesses join");
}

/* By how many bytes the arrays may grow. A launch may take all that is left for arguments of unknown size. */
static uint64_t find_room(const struct gpu_thread *thread)
{
    LLVMModuleRef module = LLVMGetGlobalParent(thread->entry);
    uint64_t used = 0;
    FOR_EACH_GLOBAL (global, module) {
        if (space_of(global) == SPACE_LOCAL && LLVMIsDeclaration(global))
            return 0;
        if (space_of(global) == SPACE_LOCAL)
            used += align_up(size_of(module, LLVMGlobalGetValueType(global)), WIDEST_ACCESS) + LLVMGetAlignment(global);
    }
    return thread->most_local_bytes > used ? thread->most_local_bytes - used : 0;
}

bool arrange_local_arrays(const struct gpu_thread *thread)
{
    array_list arrays = {0};
    FOR_EACH_GLOBAL (global, LLVMGetGlobalParent(thread->entry)) {
        struct local_array array;
        if (space_of(global) != SPACE_LOCAL || LLVMIsDeclaration(global) || !find_uses(thread->entry, global, &array))
            continue;
        array.bytes = size_of(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global));
        PUSH(arrays, array);
    }
    if (!arrays.count || !thread->header->block[0])
        return false;
    take_samples(thread, arrays);
    uint64_t room = find_room(thread);
    bool has_changed = false;
    FOR_EACH (array, arrays) {
        struct arrangement arrangement = choose_arrangement(&(struct search){array, array->bytes + room});
        if (arrangement.count == 1)
            continue;
        rearrange(array, &arrangement);
        room -= arrangement.bytes - array->bytes;
        has_changed = true;
    }
    return has_changed;
}
