/* Orders a block's machine instructions before their registers are chosen, so that fewer values are spilled. */
#ifndef CLARION_COMPILER_SCHEDULE_H
#define CLARION_COMPILER_SCHEDULE_H

#include <llvm-c/ExternC.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* From here on, for x86. */
void use_own_scheduler(void);

enum bank { GENERAL_BANK, VECTOR_BANK, BANK_COUNT };

struct machine_value {
    enum bank bank;
    bool is_made_here, outlives_block;
    bool is_free_to_drop; /* It is a constant, or does not change while the block's loop runs. */
};

/* The numbers from `first` up to `end`, in one of the graph's arrays. */
struct span {
    unsigned first, end;
};

struct dependence {
    unsigned on, cycles;
};

struct machine_instruction {
    struct span reads, writes; /* of operands */
    struct span dependences;
    bool uses_vector_unit;
};

/* Instructions are numbered in their present order, which obeys the dependences. */
struct block_graph {
    unsigned instruction_count, value_count;
    const struct machine_instruction *instructions;
    const struct machine_value *values;
    const unsigned *operands; /* numbers of values; no span has one twice */
    const struct dependence *dependences;
    unsigned registers[BANK_COUNT];
};

/* Returns the instructions' numbers in their best order. */
const unsigned *schedule_block(const struct block_graph *graph);

LLVM_C_EXTERN_C_END

#endif
