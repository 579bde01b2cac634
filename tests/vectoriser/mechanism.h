/* A test of an optimisation: the kernel's results are the host's, and the compiler says that it made use of it. */
#ifndef CLARION_TESTS_VECTORISER_MECHANISM_H
#define CLARION_TESTS_VECTORISER_MECHANISM_H

#include "support/process.h"
#include "support/settings.h"
#include "vectoriser/compare.h"

#include <stdlib.h>

/* The body that follows has `cl`. The explanation must hold the words with AVX2, where the processor has it. */
#define MECHANISM(name, words)                                                                                         \
    static void run_##name(struct fixture *cl);                                                                        \
    CPU_TEST_AT_EACH_LEVEL(name)                                                                                       \
    {                                                                                                                  \
        run_##name(cl);                                                                                                \
    }                                                                                                                  \
    static bool explain_##name(void)                                                                                   \
    {                                                                                                                  \
        setenv("CLARION_CPU", "avx2", 1);                                                                              \
        run_##name(open_cpu());                                                                                        \
        return true;                                                                                                   \
    }                                                                                                                  \
    HOST_TEST(name##_and_says_so)                                                                                      \
    {                                                                                                                  \
        if (!cpu_level_is_available(CPU_LEVEL_AVX2))                                                                   \
            skip();                                                                                                    \
        ASSERT_CONTAINS(in_new_process("CLARION_EXPLAIN", "1", explain_##name), words);                                \
    }                                                                                                                  \
    static void run_##name(struct fixture *cl)

static inline int min(int a, int b)
{
    return a < b ? a : b;
}

static inline int max(int a, int b)
{
    return a > b ? a : b;
}

#endif
