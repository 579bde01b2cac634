/* What the fake's files share. */
#ifndef CLARION_TESTS_CUDA_PARTS_H
#define CLARION_TESTS_CUDA_PARTS_H

#include "fake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cuda_context {
    int gpu;
    _Atomic cuda_result fault;
};

/* Aborts, unless the driver has kept the rule. */
static inline void insist(bool condition, const char *rule)
{
    if (condition)
        return;
    fprintf(stderr, "fake libcuda: broken rule: %s\n", rule);
    abort();
}

cuda_context current_context(void);

/* Counts a call that needs a context, and gives the error that it must fail with, if any. */
cuda_result begin_call(enum fake_function function);

#define BEGIN(symbol)                                                                                                  \
    do {                                                                                                               \
        cuda_result early_result = begin_call(FAKE_##symbol);                                                          \
        if (early_result != CUDA_SUCCESS)                                                                              \
            return early_result;                                                                                       \
    } while (0)

/* The stream's thread calls the function with a copy of the data. */
cuda_result stream_add(cuda_stream stream, cuda_result (*function)(void *data), const void *data, size_t size);

/* Checks the grid, and copies its parameters. */
struct fake_launch launch_of(const struct cuda_grid *grid);
cuda_result add_launch(cuda_stream stream, const struct fake_launch *launch);

#endif
