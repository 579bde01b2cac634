#include "cli/bench/benchmarks.h"
#include "cli/bench/per_item.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t first_state[8], round_constants[64];

static uint32_t fraction_bits(double value)
{
    return (uint32_t)ldexp(value - floor(value), 32);
}

/* By their definition: from the square and cube roots of the first primes. */
static void make_constants(void)
{
    for (unsigned count = 0, number = 2; count < ARRAY_LENGTH(round_constants); number++) {
        unsigned divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor < number)
            continue;
        if (count < ARRAY_LENGTH(first_state))
            first_state[count] = fraction_bits(sqrt(number));
        round_constants[count++] = fraction_bits(cbrt(number));
    }
}

static uint32_t right(uint32_t x, unsigned count)
{
    return x >> count | x << (32 - count);
}

/* Replaces a message of eight words with its digest. */
static void hash(uint32_t words[8])
{
    uint32_t w[64] = {[8] = 0x80000000, [15] = 256}, s[8];
    memcpy(w, words, sizeof s);
    memcpy(s, first_state, sizeof s);
    for (size_t i = 16; i < 64; i++)
        w[i] = w[i - 16] + (right(w[i - 15], 7) ^ right(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
               (right(w[i - 2], 17) ^ right(w[i - 2], 19) ^ w[i - 2] >> 10);
    for (size_t i = 0; i < 64; i++) {
        uint32_t first = s[7] + (right(s[4], 6) ^ right(s[4], 11) ^ right(s[4], 25)) +
                         ((s[4] & s[5]) ^ (~s[4] & s[6])) + round_constants[i] + w[i];
        uint32_t second =
            (right(s[0], 2) ^ right(s[0], 13) ^ right(s[0], 22)) + ((s[0] & s[1]) ^ (s[0] & s[2]) ^ (s[1] & s[2]));
        memmove(s + 1, s, 7 * sizeof *s);
        s[4] += first;
        s[0] = first + second;
    }
    for (size_t i = 0; i < 8; i++)
        words[i] = first_state[i] + s[i];
}

static double expected_digest(const struct per_item *kernel, size_t id)
{
    uint32_t words[8], folded = 0;
    for (size_t i = 0; i < 8; i++)
        words[i] = pattern_byte(id + i);
    for (cl_uint round = 0; round < kernel->rounds; round++)
        hash(words);
    for (size_t i = 0; i < 8; i++)
        folded ^= words[i];
    return folded;
}

static void define_list(char **options, const char *name, const uint32_t *values, size_t count)
{
    string_append(options, " -D%s=", name);
    for (size_t i = 0; i < count; i++)
        string_append(options, "%s%#xu", i ? "," : "", values[i]);
}

void bench_sha256(struct bench *bench, int choice)
{
    (void)choice;
    make_constants();
    char *options = NULL;
    define_list(&options, "FIRST_STATE", first_state, ARRAY_LENGTH(first_state));
    define_list(&options, "ROUND_CONSTANTS", round_constants, ARRAY_LENGTH(round_constants));
    struct per_item kernel = {.width = 1, .rounds = bench->quick ? 2 : 16, .expected = expected_digest};
    kernel.work = kernel.rounds;
    kernel.program = bench_build(bench, "sha256.cl", "-DWIDTH=1%s", options);
    free(options);
    per_item_measure(bench, &kernel);
}
