/* Finds out where threads spend their time, with no special rights. */
#ifndef CLARION_OS_SAMPLER_H
#define CLARION_OS_SAMPLER_H

#include <stdint.h>

/* It interrupts the thread, so it may use nothing but atomics. Samples grow rarer as a run goes on, and the weight
 * grows to match. */
typedef void os_sample_taker(void *data, uintptr_t instruction, uint32_t weight);

/* Between these two, and never outside them, the calling thread is sampled now and then. They do not nest, and make no
 * system call as a rule. If sampling cannot be set up, there are no samples. */
void os_sampling_begin(os_sample_taker *taker, void *data);
void os_sampling_end(void);

#endif
