/* The generator's one stream of random numbers. No expression draws from it twice: C leaves the order open, and a
 * seed must mean the same kernel whichever compiler built the generator. */
#ifndef CLARION_RANDOM_CHANCE_H
#define CLARION_RANDOM_CHANCE_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(array) ((array)[below(COUNT_OF(array))])
#define ONE_OF(type, ...) PICK(((type[]){__VA_ARGS__}))

void seed_chance(uint64_t seed);
uint64_t random_bits(void);
unsigned below(unsigned limit);
unsigned between(unsigned lowest, unsigned highest);
bool percent(unsigned chance);

#endif
