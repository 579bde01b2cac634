#include "device/cpu/tuning/tuner.h"

#include "device/cpu/tuning/contest.h"
#include "util/environment.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CONTESTS 16

/* Better code would not show beside the cost of a launch. */
#define BRIEF_NANOSECONDS 3000

/* In the champion's times. */
#define TRIAL_ALLOWANCE 1.5

enum mode { MODE_OFF, MODE_WHEN_HOT, MODE_CONSTANTS };

struct tuner {
    const struct cpu_variant *variant;

    /* Held throughout a launch that is timed. Others that run meanwhile use the champion, so nothing waits. */
    _Atomic bool is_timing;
    struct slow_lock preparing;
    struct census *census;

    _Atomic unsigned contest_count; /* They are only added, so a search takes no lock. */
    struct contest *contests[MAX_CONTESTS];
};

static enum mode mode = MODE_WHEN_HOT;

static void read_mode(void)
{
    const char *text = environment_text("CLARION_TUNE");
    if (!text || !strcmp(text, "1"))
        return;
    if (!strcmp(text, "0"))
        mode = MODE_OFF;
    else if (!strcmp(text, "constants"))
        mode = MODE_CONSTANTS;
    else
        fprintf(stderr, "clarion: ignoring CLARION_TUNE=%s, which is not one of: 0 1 constants\n", text);
}

static bool can_gain(const struct leeway *leeway)
{
    if (mode == MODE_CONSTANTS)
        return leeway->integer_count;
    return mode == MODE_WHEN_HOT && leeway->may_be_swapped && (leeway->integer_count || may_vary_width(leeway));
}

void tuner_open(struct cpu_variant *variant)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_mode);
    if (can_gain(&variant->loaded->kernel->leeway) && (variant->tuner = calloc(1, sizeof *variant->tuner)))
        variant->tuner->variant = variant;
}

void tuner_close(struct tuner *tuner)
{
    for (unsigned i = 0; i < tuner->contest_count; i++)
        contest_free(tuner->contests[i]);
    free(tuner->census);
    free(tuner);
}

static struct contest *find_contest(const struct tuner *tuner, const struct launch_work *launch)
{
    for (unsigned i = 0, count = tuner->contest_count; i < count; i++)
        if (arguments_have(launch->arguments, &tuner->contests[i]->integers))
            return tuner->contests[i];
    return NULL;
}

/* NULL if there can be no further contest. */
static struct tally *find_tally(struct tuner *tuner, const struct launch_work *launch)
{
    if (tuner->contest_count == MAX_CONTESTS || (!tuner->census && !(tuner->census = calloc(1, sizeof *tuner->census))))
        return NULL;
    return census_find(tuner->census, &tuner->variant->loaded->kernel->leeway, launch->arguments);
}

static void add_contest(struct tuner *tuner, struct contest *contest)
{
    tuner->contests[tuner->contest_count] = contest;
    tuner->contest_count++;
}

static bool compile_constants(struct tuner *tuner, const struct launch_work *launch, struct text *log)
{
    const struct tally *tally = find_tally(tuner, launch);
    struct contest *contest = tally ? contest_create(tuner->variant, tally) : NULL;
    if (!contest)
        return true;
    if (!contest_concede(contest, log)) {
        contest_free(contest);
        return false;
    }
    add_contest(tuner, contest);
    return true;
}

bool tuner_prepare(struct tuner *tuner, const struct launch_work *launch, struct text *log)
{
    if (mode != MODE_CONSTANTS || find_contest(tuner, launch))
        return true;
    slow_lock_take(&tuner->preparing);
    bool is_ready = find_contest(tuner, launch) || compile_constants(tuner, launch, log);
    slow_lock_give(&tuner->preparing);
    return is_ready;
}

static double count_items(const struct launch_work *launch)
{
    return (double)size_product(launch->range.global_size);
}

struct turn tuner_begin_turn(struct tuner *tuner, const struct launch_work *launch)
{
    struct contest *contest = find_contest(tuner, launch);
    struct turn turn = {.code = contest ? contest->champion : tuner->variant->loaded};
    bool is_settled = contest ? contest->challenge == CONTEST_OVER : tuner->contest_count == MAX_CONTESTS;
    if (is_settled || mode != MODE_WHEN_HOT || atomic_exchange(&tuner->is_timing, true))
        return turn;
    turn.contest = contest ? contest : find_contest(tuner, launch); /* The last holder may have added it. */
    if (turn.contest)
        turn.code = contest_choose(turn.contest, count_items(launch));
    turn.is_timed = true;
    if (turn.contest && turn.code != turn.contest->champion) {
        turn.relief = turn.contest->champion;
        turn.allowance = (uint64_t)(TRIAL_ALLOWANCE * turn.contest->trial.champion.pace * count_items(launch));
    }
    return turn;
}

static struct contest *count_launch(struct tuner *tuner, const struct launch_work *launch, uint64_t core_nanoseconds)
{
    struct tally *tally = find_tally(tuner, launch);
    if (!tally)
        return NULL;
    tally->usage.launches++;
    tally->usage.core_nanoseconds += core_nanoseconds;
    struct contest *contest = is_hot(tuner->variant, tally->usage) ? contest_create(tuner->variant, tally) : NULL;
    if (contest)
        add_contest(tuner, contest);
    return contest;
}

void tuner_end_turn(struct tuner *tuner, const struct turn *turn, const struct launch_work *launch, uint64_t time)
{
    if (!turn->is_timed)
        return;
    struct contest *contest = turn->contest;
    if (!contest && time > BRIEF_NANOSECONDS)
        contest = count_launch(tuner, launch, time);
    if (contest)
        contest_record(contest, count_items(launch), time);
    atomic_store_explicit(&tuner->is_timing, false, memory_order_release);
}
