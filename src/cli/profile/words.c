#include "cli/profile/words.h"

#include "cli/support/strings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct words three_digits(double value, const char *const *units, size_t count)
{
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < count; unit++)
        value /= 1000;
    struct words words;
    int decimals = unit ? (value < 99.95) + (value < 9.995) : 0;
    snprintf(words.text, sizeof words.text, "%.*f %s", decimals, value, units[unit]);
    return words;
}

struct words duration_words(uint64_t nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    return three_digits((double)nanoseconds, units, ARRAY_LENGTH(units));
}

struct words scaled_words(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    struct words words = three_digits(value, prefixes, ARRAY_LENGTH(prefixes));
    size_t length = strlen(words.text);
    snprintf(words.text + length, sizeof words.text - length, "%s", unit);
    return words;
}

struct words rate_words(uint64_t bytes, uint64_t nanoseconds)
{
    return bytes && nanoseconds ? scaled_words((double)bytes * 1e9 / (double)nanoseconds, "B/s") : (struct words){""};
}

struct words size_words(uint64_t bytes)
{
    struct words words;
    char *text = string_bytes(bytes);
    snprintf(words.text, sizeof words.text, "%s", text);
    free(text);
    return words;
}

struct words range_words(const uint64_t *sizes, uint64_t dimensions)
{
    struct words words = {""};
    for (size_t i = 0, used = 0; i < dimensions; i++)
        used += (size_t)snprintf(words.text + used, sizeof words.text - used, "%s%" PRIu64, i ? " x " : "", sizes[i]);
    return words;
}

double percentage(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

uint64_t share_of(uint64_t whole, double share)
{
    double part = (double)whole * share;
    if (!(part > 0))
        return 0;
    return part < (double)whole ? (uint64_t)part : whole;
}
