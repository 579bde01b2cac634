#include "chance.h"

static uint64_t state;

void seed_chance(uint64_t seed)
{
    state = seed;
    state = random_bits();
}

/* The SplitMix64 sequence. */
uint64_t random_bits(void)
{
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

unsigned below(unsigned limit)
{
    return (unsigned)((random_bits() >> 32) * limit >> 32);
}

unsigned between(unsigned lowest, unsigned highest)
{
    return lowest + below(highest - lowest + 1);
}

bool percent(unsigned chance)
{
    return below(100) < chance;
}
