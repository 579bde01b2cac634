/* The value that is needed last is the one spilled. Instructions enter a window in order, at the pace of the units, and
 * leave it once their operands are ready. */
#include "compiler/schedule/estimate.h"

#include "compiler/support/arena.h"

#include <limits.h>
#include <math.h>

#define NEVER UINT_MAX

enum { MOST_REGISTERS = 32, WINDOW = 40 };

/* In cycles. */
static const double vector_cycles = 0.4, other_cycles = 0.2, spill_cycles = 0.6, reload_cycles = 0.25,
                    reload_latency = 9;

struct value_state {
    unsigned next_read;
    bool is_resident, is_in_memory;
    double in_memory_at;
};

struct processor {
    const struct block_graph *graph;
    struct value_state *values;
    unsigned resident[BANK_COUNT][MOST_REGISTERS], resident_count[BANK_COUNT];
    struct estimate estimate;
};

static void evict(struct processor *processor, enum bank bank)
{
    unsigned *resident = processor->resident[bank], *victim = resident;
    for (unsigned i = 1; i < processor->resident_count[bank]; i++)
        if (processor->values[resident[i]].next_read > processor->values[*victim].next_read)
            victim = &resident[i];
    struct value_state *state = &processor->values[*victim];
    if (state->next_read != NEVER && !state->is_in_memory) {
        processor->estimate.cycles += spill_cycles;
        processor->estimate.spills++;
        state->is_in_memory = true;
    }
    state->is_resident = false;
    *victim = resident[--processor->resident_count[bank]];
}

static void make_resident(struct processor *processor, unsigned value)
{
    enum bank bank = processor->graph->values[value].bank;
    if (processor->resident_count[bank] == processor->graph->registers[bank])
        evict(processor, bank);
    processor->resident[bank][processor->resident_count[bank]++] = value;
    processor->values[value].is_resident = true;
}

/* Returns, for each operand, the place in the order where its value is next read. */
static unsigned *find_next_reads(struct processor *processor, const unsigned *order)
{
    const struct block_graph *graph = processor->graph;
    unsigned count = graph->instruction_count, *next = NEW(unsigned, graph->instructions[count - 1].writes.end);
    for (unsigned i = 0; i < graph->value_count; i++) {
        const struct machine_value *value = &graph->values[i];
        processor->values[i] = (struct value_state){value->outlives_block ? count : NEVER,
                                                    .is_in_memory = value->is_free_to_drop || !value->is_made_here};
    }
    for (unsigned place = count; place-- > 0;) {
        FOR_EACH_IN (i, graph->instructions[order[place]].reads) {
            next[i] = processor->values[graph->operands[i]].next_read;
            processor->values[graph->operands[i]].next_read = place;
        }
    }
    return next;
}

struct estimate estimate_order(const struct block_graph *graph, const unsigned *order)
{
    struct processor processor = {graph, NEW(struct value_state, graph->value_count), .estimate = {0}};
    const unsigned *next_reads = find_next_reads(&processor, order);
    double *starts = NEW(double, graph->instruction_count), *now = &processor.estimate.cycles, last = 0;
    for (unsigned place = 0; place < graph->instruction_count; place++) {
        const struct machine_instruction *instruction = &graph->instructions[order[place]];
        *now += instruction->uses_vector_unit ? vector_cycles : other_cycles;
        if (place >= WINDOW)
            *now = fmax(*now, starts[order[place - WINDOW]]);
        double start = *now;
        FOR_EACH_IN (i, instruction->dependences)
            start = fmax(start, starts[graph->dependences[i].on] + graph->dependences[i].cycles);
        FOR_EACH_IN (i, instruction->reads) {
            const struct value_state *state = &processor.values[graph->operands[i]];
            if (state->is_resident)
                continue;
            make_resident(&processor, graph->operands[i]);
            *now += reload_cycles;
            start = fmax(start, state->in_memory_at);
        }
        FOR_EACH_IN (i, instruction->reads)
            processor.values[graph->operands[i]].next_read = next_reads[i];
        FOR_EACH_IN (i, instruction->writes) {
            make_resident(&processor, graph->operands[i]);
            processor.values[graph->operands[i]].in_memory_at = start + reload_latency;
        }
        starts[order[place]] = start;
        last = fmax(last, start);
    }
    /* The next block overlaps with the end of this one, but may need its results. */
    *now = (*now + last) / 2;
    return processor.estimate;
}
