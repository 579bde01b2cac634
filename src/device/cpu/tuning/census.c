#include "device/cpu/tuning/census.h"

#include "util/numbers.h"

#include <string.h>

/* Every host is little-endian. */
static uint64_t read_field(const char *arguments, struct integer_field field)
{
    uint64_t value = 0;
    if (field.size == sizeof(uint32_t)) /* the usual size, without a call */
        memcpy(&value, arguments + field.offset, sizeof(uint32_t));
    else
        memcpy(&value, arguments + field.offset, field.size);
    return value;
}

bool arguments_have(const char *arguments, const struct known_integers *integers)
{
    for (unsigned i = 0; i < integers->count; i++)
        if (read_field(arguments, integers->fields[i]) != integers->values[i])
            return false;
    return true;
}

static size_t count_values(const struct census *census, unsigned position)
{
    size_t count = 0;
    for (unsigned i = 0; i < census->count; i++) {
        unsigned first = 0;
        while (census->tallies[first].integers.values[position] != census->tallies[i].integers.values[position])
            first++;
        count += first == i;
    }
    return count;
}

/* Counters and offsets go first. Radii and strides, which gain most from being constants, take few values. */
static void start_again_without_most_varied(struct census *census, const struct leeway *leeway)
{
    size_t counts[MAX_INTEGER_FIELDS] = {0}, most = 0;
    for (unsigned i = 0, position = 0; i < leeway->integer_count; i++) {
        if (!(census->restless >> i & 1))
            counts[i] = count_values(census, position++);
        most = max_size(most, counts[i]);
    }
    for (unsigned i = 0; i < leeway->integer_count; i++)
        census->restless |= (uint32_t)(counts[i] == most) << i;
    census->count = 0;
}

struct tally *census_find(struct census *census, const struct leeway *leeway, const char *arguments)
{
    for (unsigned i = 0; i < census->count; i++)
        if (arguments_have(arguments, &census->tallies[i].integers))
            return &census->tallies[i];
    if (census->count == MAX_TALLIES)
        start_again_without_most_varied(census, leeway);
    struct tally *tally = &census->tallies[census->count++];
    *tally = (struct tally){0};
    for (unsigned i = 0; i < leeway->integer_count; i++) {
        if (census->restless >> i & 1)
            continue;
        tally->integers.fields[tally->integers.count] = leeway->integers[i];
        tally->integers.values[tally->integers.count++] = read_field(arguments, leeway->integers[i]);
    }
    return tally;
}
