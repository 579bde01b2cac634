#include "device/vulkan/pace.h"

#include "util/numbers.h"

#include <string.h>

#define TOLERATED_GROWTH 2
#define FIRST_TIMED_LAUNCHES 4
#define LAUNCHES_FOR_EACH_TIMED 64

/* Every host is little-endian. */
static uint64_t magnitude_of(const char *arguments, struct integer_field field)
{
    uint64_t bits = 0, sign = (uint64_t)1 << (8 * field.size - 1);
    memcpy(&bits, arguments + field.offset, field.size);
    return bits & sign ? 2 * sign - bits : bits;
}

void pace_note_arguments(struct pace *pace, const struct kernel_metadata *metadata, const char *arguments)
{
    lock_acquire(&pace->lock);
    for (uint32_t index = 0; index < metadata->shaping_integer_count; index++) {
        uint64_t magnitude = magnitude_of(arguments, metadata->shaping_integers[index]);
        if (magnitude / TOLERATED_GROWTH > pace->magnitudes[index]) {
            pace->magnitudes[index] = magnitude;
            pace->groups = pace->launches = 0;
            pace->era++;
        }
    }
    lock_release(&pace->lock);
}

uint64_t pace_estimate(struct pace *pace, uint64_t groups)
{
    lock_acquire(&pace->lock);
    uint64_t time = pace->groups ? saturating_multiply(pace->nanoseconds, groups) / pace->groups : UNKNOWN_TIME;
    lock_release(&pace->lock);
    return time;
}

uint64_t pace_groups_within(struct pace *pace, uint64_t nanoseconds)
{
    lock_acquire(&pace->lock);
    uint64_t groups = saturating_multiply(pace->groups, nanoseconds) / max_size(pace->nanoseconds, 1);
    lock_release(&pace->lock);
    return groups;
}

struct sample pace_count_launch(struct pace *pace, uint64_t groups, bool is_long)
{
    lock_acquire(&pace->lock);
    unsigned number = pace->launches++;
    bool is_due = is_long || number < FIRST_TIMED_LAUNCHES || number % LAUNCHES_FOR_EACH_TIMED == 0;
    struct sample sample = {is_due ? pace : NULL, pace->era, groups};
    lock_release(&pace->lock);
    return sample;
}

/* A launch of few groups leaves most of the GPU idle, and so says little about many. */
void pace_learn(struct sample sample, uint64_t nanoseconds)
{
    struct pace *pace = sample.pace;
    lock_acquire(&pace->lock);
    if (sample.era == pace->era && (sample.groups >= pace->groups / 4 || nanoseconds > pace->nanoseconds)) {
        pace->groups = sample.groups;
        pace->nanoseconds = nanoseconds;
    }
    lock_release(&pace->lock);
}
