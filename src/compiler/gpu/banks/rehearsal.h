/* Runs the integer arithmetic of a block's first warp, to see which values its threads have together, and how often.
 * It guesses at what the launch decides, so what it finds may only guide a choice between correct programs. */
#ifndef CLARION_COMPILER_GPU_BANKS_REHEARSAL_H
#define CLARION_COMPILER_GPU_BANKS_REHEARSAL_H

#include "abi/gpu_launch.h"
#include "compiler/analysis/cfg.h"

struct rehearsal;

/* One run of a basic block. */
struct visit {
    const struct rehearsal *rehearsal;
    LLVMBasicBlockRef block;
    uint32_t threads; /* a bit for each */
    double weight;    /* how many runs it stands for */
};

struct audience {
    value_list wanted; /* the integers that `watch` may ask for */
    void (*watch)(const struct visit *visit, void *context);
    void *context;
};

/* `thread_index` is a call like those that give a thread's number. The function must be in normal form. */
void rehearse_warp(LLVMValueRef function, LLVMValueRef thread_index, unsigned threads, struct audience audience);

/* For each thread, extended with its sign. */
const int64_t *rehearsed_values(const struct rehearsal *rehearsal, LLVMValueRef wanted);
/* Whether those are made from random numbers, in place of each thread's data. */
bool is_rehearsed_noise(const struct rehearsal *rehearsal, LLVMValueRef wanted);

#endif
