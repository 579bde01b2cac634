/* The given order runs all of a packet's registers in step, which hides latency best. So each candidate follows it
 * until too many values are live, and then does first what ends their lives. The estimate chooses among them. */
#include "compiler/schedule/schedule.h"

#include "compiler/schedule/estimate.h"
#include "compiler/support/arena.h"

/* Addresses seldom gain from being ready early, and LLVM is short of registers for them before the count says so. */
enum { SPARE_GENERAL_REGISTERS = 4 };

static const double sure_gain = 0.98;

/* Of fourteen that were tried, these five found nearly all the gain. */
static const struct candidate {
    bool is_backwards;
    double limit; /* on open vectors, as a share of their registers */
} candidates[] = {{false, 0.95}, {false, 0}, {true, 2}, {true, 0.75}, {true, 0}};

typedef ARRAY(unsigned) number_list;

/* It works from the block's end or from its start. A value is open while it is live at the edge of what is placed. */
struct scheduler {
    const struct block_graph *graph;
    bool is_backwards;
    const number_list *unlocks; /* by instruction */
    unsigned *waits;            /* by instruction */
    unsigned *ready_since;      /* by instruction */
    unsigned *reads_left;       /* by value */
    bool *is_open;
    int excess[BANK_COUNT]; /* open values over the limit */
    number_list ready;
};

static bool counts(const struct machine_value *value)
{
    return value->is_made_here || !value->is_free_to_drop;
}

static bool would_be_open(const struct scheduler *scheduler, unsigned value, bool is_written)
{
    if (scheduler->is_backwards)
        return !is_written;
    return scheduler->graph->values[value].outlives_block || scheduler->reads_left[value] > !is_written;
}

/* How many more values would be open in the banks that are full. */
static int growth_of(const struct scheduler *scheduler, unsigned number)
{
    const struct block_graph *graph = scheduler->graph;
    const struct machine_instruction *instruction = &graph->instructions[number];
    int growth = 0;
    for (unsigned i = instruction->reads.first; i < instruction->writes.end; i++) {
        unsigned value = graph->operands[i];
        if (counts(&graph->values[value]) && scheduler->excess[graph->values[value].bank] >= 0)
            growth += would_be_open(scheduler, value, i >= instruction->writes.first) - scheduler->is_open[value];
    }
    return growth;
}

static bool comes_first(const struct scheduler *scheduler, unsigned a, unsigned b)
{
    return scheduler->is_backwards ? a > b : a < b;
}

/* Where every choice opens a value, the one that became ready last goes on with the same chain. */
static unsigned *find_relief(const struct scheduler *scheduler, unsigned *best)
{
    int least = 1;
    FOR_EACH (each, scheduler->ready) {
        int growth = growth_of(scheduler, *each);
        unsigned since = scheduler->ready_since[*each], best_since = scheduler->ready_since[*best];
        bool wins_tie = least > 0 && since != best_since ? since > best_since : comes_first(scheduler, *each, *best);
        growth = growth > 1 ? 1 : growth;
        if (growth < least || (growth == least && wins_tie)) {
            least = growth;
            best = each;
        }
    }
    return best;
}

static unsigned take_next(struct scheduler *scheduler)
{
    unsigned *best = scheduler->ready.items;
    for (unsigned *each = best + 1; each < scheduler->ready.items + scheduler->ready.count; each++)
        if (comes_first(scheduler, *each, *best))
            best = each;
    if (growth_of(scheduler, *best) > 0)
        best = find_relief(scheduler, best);
    unsigned taken = *best;
    *best = scheduler->ready.items[--scheduler->ready.count];
    return taken;
}

static void set_open(struct scheduler *scheduler, unsigned value, bool is_open)
{
    const struct machine_value *its = &scheduler->graph->values[value];
    if (counts(its))
        scheduler->excess[its->bank] += is_open - scheduler->is_open[value];
    scheduler->is_open[value] = is_open;
}

static void place(struct scheduler *scheduler, unsigned number, unsigned step)
{
    const struct machine_instruction *instruction = &scheduler->graph->instructions[number];
    for (unsigned i = instruction->reads.first; i < instruction->writes.end; i++) {
        unsigned value = scheduler->graph->operands[i];
        bool is_written = i >= instruction->writes.first;
        set_open(scheduler, value, would_be_open(scheduler, value, is_written));
        scheduler->reads_left[value] -= !is_written;
    }
    FOR_EACH (next, scheduler->unlocks[number]) {
        if (--scheduler->waits[*next])
            continue;
        scheduler->ready_since[*next] = step + 1;
        PUSH(scheduler->ready, *next);
    }
}

static number_list *find_unlocks(const struct block_graph *graph, bool is_backwards)
{
    number_list *unlocks = NEW(number_list, graph->instruction_count);
    for (unsigned later = 0; later < graph->instruction_count; later++) {
        FOR_EACH_IN (i, graph->instructions[later].dependences) {
            unsigned earlier = graph->dependences[i].on;
            PUSH(unlocks[is_backwards ? later : earlier], is_backwards ? earlier : later);
        }
    }
    return unlocks;
}

static const unsigned *make_order(const struct block_graph *graph, struct candidate candidate,
                                  const number_list *unlocks)
{
    unsigned count = graph->instruction_count, *order = NEW(unsigned, count);
    struct scheduler scheduler = {graph,
                                  candidate.is_backwards,
                                  unlocks,
                                  .waits = NEW(unsigned, count),
                                  .ready_since = NEW(unsigned, count),
                                  .reads_left = NEW(unsigned, graph->value_count),
                                  .is_open = NEW(bool, graph->value_count)};
    scheduler.excess[GENERAL_BANK] = SPARE_GENERAL_REGISTERS - (int)graph->registers[GENERAL_BANK];
    scheduler.excess[VECTOR_BANK] = -(int)(candidate.limit * graph->registers[VECTOR_BANK]);
    for (unsigned number = 0; number < count; number++) {
        FOR_EACH (next, unlocks[number])
            scheduler.waits[*next]++;
        FOR_EACH_IN (i, graph->instructions[number].reads)
            scheduler.reads_left[graph->operands[i]]++;
    }
    for (unsigned number = 0; number < count; number++)
        if (!scheduler.waits[number])
            PUSH(scheduler.ready, number);
    for (unsigned i = 0; i < graph->value_count; i++)
        set_open(&scheduler, i,
                 candidate.is_backwards ? graph->values[i].outlives_block : !graph->values[i].is_made_here);
    for (unsigned step = 0; scheduler.ready.count; step++) {
        unsigned number = take_next(&scheduler);
        order[candidate.is_backwards ? count - 1 - step : step] = number;
        place(&scheduler, number, step);
    }
    return order;
}

const unsigned *schedule_block(const struct block_graph *graph)
{
    unsigned *given = NEW(unsigned, graph->instruction_count);
    for (unsigned i = 0; i < graph->instruction_count; i++)
        given[i] = i;
    struct estimate as_given = estimate_order(graph, given);
    if (!as_given.spills)
        return given;
    const unsigned *best = given;
    double least = sure_gain * as_given.cycles;
    const number_list *unlocks[] = {find_unlocks(graph, false), find_unlocks(graph, true)};
    for (unsigned i = 0; i < COUNT_OF(candidates); i++) {
        const unsigned *order = make_order(graph, candidates[i], unlocks[candidates[i].is_backwards]);
        double cycles = estimate_order(graph, order).cycles;
        if (cycles < least) {
            least = cycles;
            best = order;
        }
    }
    return best;
}
