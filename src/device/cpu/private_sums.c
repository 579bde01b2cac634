#include "device/cpu/private_sums.h"

#include "device/cpu/stack.h"
#include "util/numbers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Clearing this much and looking through it take as long as one atomic addition. */
#define BYTES_PER_ADDITION 16
/* Threads seldom meet in a buffer over this size, and each word that a copy has touched takes an atomic addition in
 * the end. So such a buffer must get several for each word. */
#define CONTESTED_BYTES (256 * KIB)
#define UNCONTESTED_BYTES_PER_ADDITION 2
#define LEAST_ADDITIONS 1024
#define MOST_BYTES_IN_ALL (64 * MIB)

/* Keeps the copies' lines apart, and takes a small overrun as the buffer itself would. */
#define PADDING 256

struct copy {
    _Atomic bool is_taken;
    char *memory; /* the argument block, and then the sums */
};

struct private_sums {
    const struct cpu_kernel *kernel;
    const struct launch_work *launch;
    size_t block_bytes, bytes;
    unsigned count;
    struct copy copies[];
};

struct private_sums *private_sums_open(const struct cpu_kernel *kernel, const struct launch_work *launch,
                                       size_t block_bytes, unsigned threads)
{
    const struct summed_buffer *summed = &kernel->summed;
    if (!summed->element_bytes)
        return NULL;
    struct memory_range buffer = launch->argument_memory[summed->argument];
    if (memcmp(launch->arguments + summed->offset, (void *)&buffer.start, sizeof buffer.start) != 0)
        return NULL; /* A block may have captured a pointer into the middle. */
    threads = (unsigned)min_size(threads, size_product(launch->range.group_count));
    uint64_t additions = min_size(size_product(launch->range.global_size), UINT32_MAX) * summed->additions_per_item;
    uint64_t affordable =
        additions * (buffer.size > CONTESTED_BYTES ? UNCONTESTED_BYTES_PER_ADDITION : BYTES_PER_ADDITION);
    if (!buffer.size || (uintptr_t)buffer.start % summed->element_bytes || additions < LEAST_ADDITIONS ||
        buffer.size > min_size(affordable, MOST_BYTES_IN_ALL) / threads)
        return NULL;
    struct private_sums *sums = calloc(1, sizeof *sums + threads * sizeof *sums->copies);
    if (sums)
        *sums = (struct private_sums){kernel, launch, block_bytes, buffer.size, threads};
    return sums;
}

static char *block_of(const struct copy *copy)
{
    return (char *)round_up((uintptr_t)copy->memory, MAX_TYPE_ALIGNMENT);
}

static char *sums_of(const struct private_sums *sums, const struct copy *copy)
{
    return block_of(copy) + round_up(sums->block_bytes, PADDING) + PADDING;
}

static bool fill_copy(const struct private_sums *sums, struct copy *copy)
{
    copy->memory =
        calloc(1, MAX_TYPE_ALIGNMENT + round_up(sums->block_bytes, PADDING) + PADDING + sums->bytes + PADDING);
    if (!copy->memory)
        return false;
    char *start = sums_of(sums, copy);
    memcpy(block_of(copy), sums->launch->arguments, sums->block_bytes);
    memcpy(block_of(copy) + sums->kernel->summed.offset, (void *)&start, sizeof start);
    return true;
}

/* A thread first tries the one that it had last, which is in its cache. */
static struct copy *take_copy(struct private_sums *sums)
{
    static _Thread_local unsigned last;
    for (unsigned tries = 0; tries < sums->count; tries++, last++) {
        struct copy *copy = &sums->copies[last % sums->count];
        if (!atomic_exchange_explicit(&copy->is_taken, true, memory_order_acquire))
            return copy;
    }
    return NULL;
}

bool run_groups_privately(struct private_sums *sums, uint64_t first, uint64_t end)
{
    struct launch_work launch = *sums->launch;
    struct copy *copy = take_copy(sums);
    if (copy && (copy->memory || fill_copy(sums, copy))) {
        launch.arguments = block_of(copy);
        launch.range.has_private_sums = true;
    }
    bool ran = run_groups(sums->kernel, &launch, first, end);
    if (copy)
        atomic_store_explicit(&copy->is_taken, false, memory_order_release);
    return ran;
}

/* Atomically, for a launch on another queue may be adding to the same buffer. */
static void add_words(_Atomic uint32_t *buffer, const uint32_t *own, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (own[index])
            atomic_fetch_add_explicit(&buffer[index], own[index], memory_order_relaxed);
}

static void add_long_words(_Atomic uint64_t *buffer, const uint64_t *own, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (own[index])
            atomic_fetch_add_explicit(&buffer[index], own[index], memory_order_relaxed);
}

void private_sums_close(struct private_sums *sums)
{
    const struct summed_buffer *summed = &sums->kernel->summed;
    void *buffer;
    memcpy((void *)&buffer, sums->launch->arguments + summed->offset, sizeof buffer);
    for (struct copy *copy = sums->copies; copy < sums->copies + sums->count; copy++) {
        if (copy->memory && summed->element_bytes == sizeof(uint32_t))
            add_words(buffer, (void *)sums_of(sums, copy), sums->bytes / sizeof(uint32_t));
        else if (copy->memory)
            add_long_words(buffer, (void *)sums_of(sums, copy), sums->bytes / sizeof(uint64_t));
        free(copy->memory);
    }
    free(sums);
}
