/* Figures as a reader wants them. The text lasts until the end of the expression that asked for it. */
#ifndef CLARION_CLI_PROFILE_WORDS_H
#define CLARION_CLI_PROFILE_WORDS_H

#include <stdint.h>

struct words {
    char text[80];
};

struct words duration_words(uint64_t nanoseconds);
struct words size_words(uint64_t bytes);
struct words rate_words(uint64_t bytes, uint64_t nanoseconds);
/* Such as "1.50 GB/s", for the unit "B/s". */
struct words scaled_words(double value, const char *unit);
/* Such as "1024 x 768". */
struct words range_words(const uint64_t *sizes, uint64_t dimensions);

double percentage(uint64_t part, uint64_t whole);
/* The share is held between 0 and 1. */
uint64_t share_of(uint64_t whole, double share);

#endif
