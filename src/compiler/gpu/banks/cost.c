#include "compiler/gpu/banks/cost.h"

#include "util/numbers.h"

#include <stdlib.h>

/* Four warps issue at a time, and integers take two cycles. A digit needs a mask, and a shift or a multiply-add. */
static const double issue_cycles = 0.25, digit_cycles = 0.75;

enum { CYCLES_BY_CHANCE = 5 }; /* that random addresses may well take. Any fewer would be luck. */

struct placed {
    uint32_t carried, place; /* the two parts of an access's constant */
};

static int compare_placed(const void *left, const void *right)
{
    const struct placed *a = left, *b = right;
    if (a->carried != b->carried)
        return a->carried < b->carried ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Such a load serves twice the threads at a time. */
static bool comes_in_pairs(const struct sample *sample, unsigned distance)
{
    for (unsigned i = 0; i < WARP_SIZE; i++)
        if (sample->threads >> i & sample->threads >> (i ^ distance) & 1 &&
            sample->offsets[i] != sample->offsets[i ^ distance])
            return false;
    return true;
}

/* The most different addresses that some threads have in one bank. */
static unsigned count_deepest_bank(const uint32_t places[WARP_SIZE], uint32_t threads, unsigned bytes)
{
    uint32_t seen[BANKS][WARP_SIZE];
    unsigned depths[BANKS] = {0}, deepest = 0, shift = (unsigned)__builtin_ctz(bytes);
    for (; threads; threads &= threads - 1) {
        uint32_t place = places[__builtin_ctz(threads)];
        unsigned bank = place % BANK_ROW_BYTES >> shift, depth = 0;
        while (depth < depths[bank] && seen[bank][depth] != place >> shift)
            depth++;
        seen[bank][depth] = place >> shift;
        depths[bank] += depth == depths[bank];
        deepest = (unsigned)max_size(deepest, depths[bank]);
    }
    return deepest;
}

static struct bank_cost cost_of_access(const struct batch *batch, const struct arrangement *arrangement,
                                       uint32_t carried, unsigned access_bytes)
{
    unsigned bytes = (unsigned)max_size(power_of_two_below(2 * access_bytes - 1), BANK_BYTES);
    bool loads = LLVMIsALoadInst(batch->accesses.items[0].instruction);
    struct bank_cost cost = {0};
    for (unsigned i = 0; i < smaller(MOST_SAMPLES, batch->visits); i++) {
        const struct sample *sample = &batch->samples[i];
        uint32_t places[WARP_SIZE];
        for (unsigned thread = 0; thread < WARP_SIZE; thread++)
            places[thread] = arranged_place(arrangement, sample->offsets[thread] + carried);
        unsigned together = BANK_ROW_BYTES / bytes;
        if (loads && together < WARP_SIZE && (comes_in_pairs(sample, 1) || comes_in_pairs(sample, 2)))
            together *= 2;
        cost.total += sample->weight * issue_cycles;
        for (unsigned first = 0; first < WARP_SIZE; first += together) {
            uint32_t threads = sample->threads & UINT32_MAX >> (WARP_SIZE - together) << first;
            unsigned cycles = count_deepest_bank(places, threads, bytes);
            if (sample->is_noise)
                cycles = (unsigned)max_size(cycles, CYCLES_BY_CHANCE);
            cost.total += sample->weight * cycles;
            cost.conflicts += sample->weight * (cycles - (cycles > 0));
        }
    }
    return cost;
}

/* How many of the accesses, which are in order, will become one. */
static unsigned count_joined(const struct placed *accesses, unsigned count, unsigned bytes, uint32_t factors)
{
    unsigned most = (unsigned)lowest_bit(factors | accesses[0].place | WIDEST_ACCESS) / bytes, joined = 1;
    while (joined < smaller(most, count) && accesses[joined].place == accesses[0].place + joined * bytes)
        joined++;
    return (unsigned)power_of_two_below(joined);
}

/* For accesses that share the part of their constants that carries, and so the computation of a place. */
static void add_cost_of_run(struct bank_cost *sum, const struct batch *batch, const struct arrangement *arrangement,
                            const struct placed *accesses, unsigned count)
{
    uint32_t carried = accesses[0].carried, bits = bits_of_sum(batch->bits, carried);
    uint32_t factors = factors_of_place(arrangement, bits);
    unsigned instructions[WIDEST_ACCESS + 1] = {0}; /* of each size */
    for (unsigned i = 0, joined; i < count; i += joined) {
        joined = batch->can_join ? count_joined(accesses + i, count - i, batch->access_bytes, factors) : 1;
        instructions[joined * batch->access_bytes]++;
    }
    for (unsigned bytes = 1; bytes <= WIDEST_ACCESS; bytes++) {
        if (instructions[bytes]) {
            struct bank_cost each = cost_of_access(batch, arrangement, carried, bytes);
            sum->total += instructions[bytes] * each.total;
            sum->conflicts += instructions[bytes] * each.conflicts;
        }
    }
    unsigned digits = count_digits(arrangement, bits);
    for (unsigned i = 0; digits > 1 && i < smaller(MOST_SAMPLES, batch->visits); i++)
        sum->total += batch->samples[i].weight * digits * digit_cycles;
}

struct bank_cost cost_in_banks(const struct local_array *array, const struct arrangement *arrangement)
{
    struct bank_cost sum = {0};
    struct placed placed[MOST_ACCESSES_IN_BATCH];
    FOR_EACH (each, array->batches) {
        const struct batch *batch = *each;
        unsigned count = batch->accesses.count;
        for (unsigned i = 0; i < count; i++) {
            uint32_t constant = batch->accesses.items[i].constant;
            uint32_t carried = carrying_part(arrangement, batch->bits, constant);
            placed[i] = (struct placed){carried, arranged_place(arrangement, constant - carried)};
        }
        qsort(placed, count, sizeof *placed, compare_placed);
        for (unsigned first = 0, end = 1; end <= count; end++) {
            if (end == count || placed[end].carried != placed[first].carried) {
                add_cost_of_run(&sum, batch, arrangement, placed + first, end - first);
                first = end;
            }
        }
    }
    return sum;
}
