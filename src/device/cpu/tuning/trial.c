#include "device/cpu/tuning/trial.h"

/* Each pair of launches is a vote. Votes, unlike sums, shrug off one launch that was far out. It takes more of them to
 * replace code than to keep it. */
#define WINNING_LEAD 6
#define LOSING_LEAD (-4)
#define MOST_PAIRS 24

#define GOLDEN_FRACTION 0x9e3779b9u

#define SLIGHTLY 1.03
#define CLEARLY 1.3

/* So that a program whose launches shrink still has large ones. */
#define FADING 0.98

static bool are_alike(double a, double b)
{
    return a < CLEARLY * b && b < CLEARLY * a;
}

/* A pyramid's small levels are mostly overhead, and matter little. */
static bool is_large(const struct trial *trial, double items)
{
    return CLEARLY * items > trial->large_items;
}

static unsigned count_pairs(const struct trial *trial)
{
    return trial->turns / 2;
}

/* Who goes first follows the multiples of the golden ratio, which no cycle of launches keeps step with. */
bool is_challengers_turn(const struct trial *trial, double items)
{
    return is_large(trial, items) && trial->turns % 2 != (count_pairs(trial) * GOLDEN_FRACTION) >> 31;
}

static bool is_steady(const struct trial *trial)
{
    return 4 * trial->jumps <= trial->launches;
}

static bool has_clear_lead(const struct trial *trial)
{
    return trial->lead >= WINNING_LEAD && trial->time_saved > 0 &&
           (is_steady(trial) || count_pairs(trial) >= MOST_PAIRS / 2);
}

/* A clear vote counts twice, unless the launches themselves differ as much. */
static enum verdict count_vote(struct trial *trial)
{
    int weight = is_steady(trial) && !are_alike(trial->champion.pace, trial->challenger.pace) ? 2 : 1;
    if (are_alike(trial->champion.items, trial->challenger.items)) {
        trial->lead += trial->champion.pace > SLIGHTLY * trial->challenger.pace ? weight : -weight;
        trial->time_saved += trial->champion.pace - trial->challenger.pace;
    }
    bool has_won = has_clear_lead(trial);
    if (!has_won && count_pairs(trial) < MOST_PAIRS && trial->lead > LOSING_LEAD)
        return VERDICT_OPEN;
    *trial =
        (struct trial){.large_items = trial->large_items, .champion = has_won ? trial->challenger : trial->champion};
    return has_won ? VERDICT_WON : VERDICT_LOST;
}

enum verdict trial_record(struct trial *trial, bool has_challenger, double items, double nanoseconds)
{
    bool counts = is_large(trial, items);
    struct timing timing = {items, nanoseconds / items};
    if (has_challenger && is_challengers_turn(trial, items)) {
        trial->challenger = timing;
    } else if (counts) {
        trial->jumps += trial->champion.items > 0 && !are_alike(trial->champion.pace, timing.pace);
        trial->launches++;
        trial->champion = timing;
    }
    trial->large_items = items > FADING * trial->large_items ? items : FADING * trial->large_items;
    return has_challenger && counts && ++trial->turns % 2 == 0 ? count_vote(trial) : VERDICT_OPEN;
}
