/* What every fuzz target includes. A target fails by crashing, by a sanitiser's report or by a broken promise. */
#ifndef CLARION_TESTS_FUZZ_H
#define CLARION_TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PROMISE(condition)                                                                                             \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition), abort()))

/* With no spare byte, so that the address sanitiser sees any overrun. */
static inline void *exact_copy(const void *data, size_t size)
{
    void *copy = malloc(size ? size : 1);
    PROMISE(copy);
    return memcpy(copy, data, size);
}

#endif
