#include "compiler/vectorize/cost.h"

#include "abi/launch.h"

#include <math.h>

/* In slots. */
static const double load_slots = 2, store_slots = 3.2, lane_load_slots = 2.7, lane_store_slots = 4;
static const double index_slots = 1.2, atomic_slots = 7;
static const double test_slots = 3.7, packet_slots = 9, turn_slots = 3;
static const double spilt_sum_slots = 12;     /* a load and a store in each turn, which wait for each other */
static const double rival_row_slots = 0.6;    /* Rows are often a power of two apart, and so share the cache's sets. */
static const double lane_shuffle_share = 0.6; /* of what a lane's own access costs, which the vector units bear */
static const double issue_share = 0.53,
                    scalar_share = 0.6; /* More instructions start in a cycle than one unit takes. */
static const double slots_per_cycle = 4;
static const double window_slots = 225; /* within which the processor overlaps one run with the next */

/* In cycles. */
static const double mask_latency = 9, mispredicted_exit = 30, stream_wait = 0.1, lane_wait = 0.73;
/* These delay a packet as a whole, whatever its width. */
static const double guessed_branch = 5, guessed_uniform_branch = 2.2, masked_lanes_wait = 8;
static const double jump_wait = 3, uncached_jump_wait = 7;
static const double fetched_byte_wait = 0.1;                    /* for a line that is read only to be overwritten */
static const double idle_lane_wait = 0.5, ragged_lane_wait = 2; /* more for a load, where lanes leave the loop apart */

/* Factors. */
static const double registers_per_value = 1.55; /* with constants, and an order of instructions that is not the best */
static const double spill_share = 0.55;         /* of the work, for each e-fold excess of values over registers */
static const double chain_delay = 1.3, path_delay = 2.3;      /* since a ready operation may still wait for its unit */
static const double longer_loops = 0.16, fewer_skips = 0.045; /* for each doubling of the lanes, where they diverge */
static const double longer_inner_loops = 0.45; /* if ragged, since only the outermost loop gets new packets */
static const double active_share = 0.78;       /* of the lanes of a masked gather or scatter, which skips the others */
static const double cache_conflict = 0.1;      /* slots for each lane beyond the cache's ways */
static const double edge_delay = 1.15, leftover_packets = 0.3;
static const double large_code = 1.8e-4; /* for each instruction, which must be compiled and fetched */

enum { OPERAND_REGISTERS = 3, MASK_REGISTERS = 2, CACHE_WAYS = 8, TYPICAL_ROW = 400, SHORT_ROW = 16 };

struct packing {
    struct registers registers;
    bool has_mask_registers;
    double width, rows;
    const struct variant *variant;
};

static double copies_of(const struct packing *packing)
{
    return fmax(1, packing->width / packing->registers.lanes);
}

static double in_all(const struct packing *packing, double of_each_row, double of_all_rows)
{
    return of_each_row * packing->rows + of_all_rows;
}

static double in_registers(const struct packing *packing, const by_size of_each_row, const by_size of_all_rows)
{
    double total = 0, register_bytes = (double)packing->registers.lanes * sizeof(float);
    for (unsigned size = 0; size < VALUE_SIZES; size++)
        total += in_all(packing, of_each_row[size], of_all_rows[size]) *
                 fmax(1, packing->width * (1 << size) / register_bytes);
    return total;
}

#define COUNT(field) in_all(packing, stretch->of_each_row.field, stretch->of_all_rows.field)
#define REGISTERS(field) in_registers(packing, stretch->of_each_row.field, stretch->of_all_rows.field)

/* The largest decides, but one that comes near it gets in its way. */
static double worst_of(double a, double b, double c)
{
    return cbrt(a * a * a + b * b * b + c * c * c);
}

static double spill_slots(const struct packing *packing, const struct stretch *stretch)
{
    double masks = stretch->is_divergent && !packing->has_mask_registers ? MASK_REGISTERS * copies_of(packing) : 0;
    double wanted = registers_per_value * (REGISTERS(live) + REGISTERS(invariant) / 2 + masks);
    double count = packing->registers.count;
    return spill_share * (REGISTERS(arithmetic) + REGISTERS(loads)) * log(fmax(1, wanted / count)) +
           spilt_sum_slots * fmax(0, REGISTERS(carried) + OPERAND_REGISTERS - count);
}

static double slots_of_turn(const struct packing *packing, const struct stretch *stretch)
{
    double lanes = packing->width * (COUNT(lane_loads) * lane_load_slots + COUNT(lane_stores) * lane_store_slots +
                                     COUNT(far_strides) * cache_conflict * fmax(0, packing->width - CACHE_WAYS) +
                                     COUNT(gathers) * index_slots + COUNT(atomics) * atomic_slots);
    if (packing->has_mask_registers && COUNT(masked_lane_accesses) > 0)
        lanes *= active_share;
    double tests = COUNT(tests) * test_slots * (packing->has_mask_registers ? 1 : copies_of(packing));
    double arithmetic = REGISTERS(arithmetic) + COUNT(scalar_reals) + tests + lane_shuffle_share * lanes;
    double memory =
        REGISTERS(loads) * load_slots + REGISTERS(stores) * store_slots + lanes + spill_slots(packing, stretch);
    if (!stretch->is_turn)
        memory += rival_row_slots * COUNT(streams) * copies_of(packing) * (packing->rows - 1);
    double scalar = scalar_share * COUNT(scalar) + (stretch->is_turn ? turn_slots : packet_slots);
    return worst_of(arithmetic, memory, issue_share * (arithmetic + memory) + scalar);
}

static double delays_of_turn(const struct packing *packing, const struct stretch *stretch)
{
    return COUNT(jumps) * (packing->variant->outgrows_caches ? uncached_jump_wait : jump_wait) +
           COUNT(guesses) * guessed_branch + COUNT(uniform_guesses) * guessed_uniform_branch +
           COUNT(masked_lane_accesses) * masked_lanes_wait;
}

static double cost_of_stretch(const struct packing *packing, const struct stretch *stretch)
{
    if (packing->rows > 1 && REGISTERS(carried) + OPERAND_REGISTERS > packing->registers.count)
        return INFINITY;
    double slots = slots_of_turn(packing, stretch), doublings = log2(packing->width);
    double turn =
        worst_of(slots / slots_per_cycle, chain_delay * stretch->recurrence + stretch->is_divergent * mask_latency,
                 path_delay * stretch->path * slots / (slots + window_slots));
    if (stretch->of_each_row.tests > stretch->is_divergent)
        turn *= 1 + fewer_skips * doublings;
    turn += delays_of_turn(packing, stretch);
    double growth = stretch->is_ragged && stretch->runs > 1 ? longer_inner_loops : longer_loops;
    double run = stretch->is_divergent ? stretch->turns * (1 + growth * doublings) * turn + mispredicted_exit
                                       : stretch->turns * turn;
    if (stretch->is_solo)
        return stretch->runs * run / likely_group_size(packing->variant);
    /* No plan changes the waits for memory, but they make the others' differences matter less. */
    const struct work *own = &stretch->of_each_row, *shared = &stretch->of_all_rows;
    double waits = stream_wait * (own->streams + shared->streams) * (stretch->is_turn ? 0.1 : 1) +
                   lane_wait * (own->lane_loads + shared->lane_loads + own->lane_stores) +
                   (stretch->is_divergent * idle_lane_wait + stretch->is_ragged * ragged_lane_wait) * own->lane_loads;
    for (unsigned size = 0; packing->width * (1 << size) < CACHE_LINE_BYTES; size++)
        waits += own->streamed[size] * (1 << size) * fetched_byte_wait;
    return stretch->runs * (run / (packing->width * packing->rows) + stretch->turns * waits);
}

/* Where rows part, a region between barriers runs them one by one. */
static double cost_of_interior(const struct item *item, const struct demands *demands, struct packing packing)
{
    struct packing one_row = packing;
    one_row.rows = 1;
    double cost = 0;
    FOR_EACH (stretch, demands->stretches) {
        if (packing.rows > 1 && stretch->rows_may_part && !item->has_barriers)
            return INFINITY;
        cost += cost_of_stretch(stretch->rows_may_part ? &one_row : &packing, stretch);
    }
    return cost;
}

static double share_of_edges(const struct item *item, const struct demands *demands, double width)
{
    const struct variant *variant = item->variant;
    if (!demands->has_rows && !demands->has_hidden_rows)
        return 0;
    if (width > demands->row_length && !variant->knows_local_size && demands->row_length > SHORT_ROW)
        return 1;
    if (demands->has_hidden_rows)
        return fmin(1, (demands->tests_for_edges ? 2 : 0) * width / demands->row_length);
    double packets =
        (demands->meets_edges && !item->has_barriers ? 2 : 0) + !variant->knows_local_size * leftover_packets;
    double extent = demands->row_length >= MAX_PACKET_WIDTH ? 2 * demands->row_length : demands->row_length;
    return fmin(1, packets * width / (variant->knows_local_size ? TYPICAL_ROW : extent));
}

double likely_group_size(const struct variant *variant)
{
    return variant->knows_local_size ? variant->extent[0] * variant->extent[1] * variant->extent[2] : MAX_PACKET_WIDTH;
}

double cost_of(const struct item *item, const struct demands *demands, struct registers registers,
               struct block_of_items block)
{
    bool has_mask_registers = item->variant->level == CPU_LEVEL_AVX512;
    struct packing packing = {registers, has_mask_registers, block.width, block.rows, item->variant};
    struct packing of_edges = {registers, has_mask_registers, fmax(block.edge_width, registers.lanes), 1,
                               item->variant};
    double interior = cost_of_interior(item, demands, packing), edges = share_of_edges(item, demands, packing.width);
    if (isinf(interior))
        return interior;
    double cost = (1 - edges) * interior + edges * edge_delay * cost_of_interior(item, demands, of_edges);
    return cost * (1 + large_code * demands->size * (packing.rows * copies_of(&packing) + copies_of(&of_edges) - 1));
}
