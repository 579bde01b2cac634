#include "device/cpu/tuning/contest.h"

#include "abi/cpu_level.h"
#include "device/cpu/tuning/order.h"

#include <stdio.h>
#include <stdlib.h>

/* About what a compile takes. */
#define COMPILE_NANOSECONDS 40000000
#define COMPILE_NANOSECONDS_PER_INSTRUCTION 40000

/* Constants often gain several times over, so they are tried early. Another width seldom does, so that trial must cost
 * little beside what the kernel has used. */
#define LAUNCHES_BEFORE_CONSTANTS 2
#define LAUNCHES_BEFORE_WIDTH 16
#define COMPILES_BEFORE_WIDTH 4

#define NARROWEST_VECTOR 4

static const struct leeway *leeway_of(const struct loaded_kernel *code)
{
    return &code->kernel->leeway;
}

static uint64_t time_to_compile(const struct cpu_variant *variant)
{
    return COMPILE_NANOSECONDS +
           (uint64_t)COMPILE_NANOSECONDS_PER_INSTRUCTION * leeway_of(variant->loaded)->instruction_count;
}

bool is_hot(const struct cpu_variant *variant, struct usage usage)
{
    return usage.launches >= LAUNCHES_BEFORE_CONSTANTS && usage.core_nanoseconds >= time_to_compile(variant) / 2;
}

static bool is_due(const struct contest *contest)
{
    return contest->challenge == WITH_CONSTANTS ||
           (contest->usage.launches >= LAUNCHES_BEFORE_WIDTH &&
            contest->usage.core_nanoseconds >= COMPILES_BEFORE_WIDTH * time_to_compile(contest->variant));
}

/* 0 if the challenge has no width left to try. */
static unsigned width_to_try(const struct contest *contest)
{
    unsigned width = leeway_of(contest->champion)->width;
    if (!may_vary_width(leeway_of(contest->variant->loaded)) || width == 1)
        return 0;
    if (contest->challenge == NARROWER)
        width = width > NARROWEST_VECTOR ? width / 2 : 0;
    else
        width = contest->challenge == WIDER ? 2 * width : 1;
    return width > MAX_PACKET_WIDTH || contest->widths_tried & width ? 0 : width;
}

static void skip_empty_challenges(struct contest *contest)
{
    contest->widths_tried |= leeway_of(contest->champion)->width;
    while (contest->challenge != CONTEST_OVER &&
           !(contest->challenge == WITH_CONSTANTS ? contest->integers.count : width_to_try(contest)))
        contest->challenge = contest->challenge + 1;
}

struct contest *contest_create(const struct cpu_variant *variant, const struct tally *tally)
{
    struct contest *contest = malloc(sizeof *contest);
    if (!contest)
        return NULL;
    *contest = (struct contest){
        .variant = variant, .integers = tally->integers, .champion = variant->loaded, .usage = tally->usage};
    skip_empty_challenges(contest);
    return contest;
}

void contest_free(struct contest *contest)
{
    if (contest->order)
        kernel_unload(order_close(contest->order));
    for (unsigned i = 0; i < contest->entrant_count; i++)
        kernel_unload(contest->entrants[i]);
    free(contest);
}

static struct kernel_request describe_challenger(const struct contest *contest)
{
    static const struct known_integers none = {0};
    const struct leeway *original = leeway_of(contest->variant->loaded);
    struct kernel_request request = contest->variant->variant.request;
    request.integers = contest->challenge == WITH_CONSTANTS || contest->has_constants ? &contest->integers : &none;
    if (contest->challenge != WITH_CONSTANTS)
        request.width = width_to_try(contest);
    else if (original->must_keep_width)
        request.width = original->width;
    return request;
}

static void crown(struct contest *contest, struct loaded_kernel *code)
{
    contest->champion = code;
    contest->has_constants |= contest->challenge == WITH_CONSTANTS;
}

bool contest_concede(struct contest *contest, struct text *log)
{
    if (contest->challenge == WITH_CONSTANTS) {
        struct kernel_request request = describe_challenger(contest);
        struct loaded_kernel *code = kernel_load(&request, log);
        if (!code)
            return false;
        crown(contest, contest->entrants[contest->entrant_count++] = code);
    }
    contest->challenge = CONTEST_OVER;
    return true;
}

static void explain_verdict(const struct contest *contest, bool has_won)
{
    char line[256], change[32] = "with constants";
    if (contest->challenge != WITH_CONSTANTS)
        snprintf(change, sizeof change, "at width %u", width_to_try(contest));
    snprintf(line, sizeof line, "kernel %.128s, %s: %s", contest->variant->variant.request.name, change,
             has_won ? "kept" : "dropped");
    explain_kernel(line);
}

static void end_challenge(struct contest *contest, bool has_won)
{
    if (contest->challenger)
        explain_verdict(contest, has_won);
    if (contest->challenge != WITH_CONSTANTS)
        contest->widths_tried |= width_to_try(contest);
    if (has_won)
        crown(contest, contest->challenger);
    if (contest->challenge == WITH_CONSTANTS) {
        contest->widths_tried = 0;
        contest->challenge = contest->challenge + 1;
    }
    contest->challenger = NULL;
    contest->usage = (struct usage){0};
    skip_empty_challenges(contest);
}

struct loaded_kernel *contest_choose(struct contest *contest, double items)
{
    if (contest->order && order_is_done(contest->order)) {
        contest->challenger = order_close(contest->order);
        contest->order = NULL;
        if (contest->challenger)
            contest->entrants[contest->entrant_count++] = contest->challenger;
        else
            end_challenge(contest, false);
    }
    return contest->challenger && is_challengers_turn(&contest->trial, items) ? contest->challenger : contest->champion;
}

void contest_record(struct contest *contest, double items, uint64_t core_nanoseconds)
{
    contest->usage.launches++;
    contest->usage.core_nanoseconds += core_nanoseconds;
    enum verdict verdict = trial_record(&contest->trial, contest->challenger, items, (double)core_nanoseconds);
    if (verdict != VERDICT_OPEN) {
        end_challenge(contest, verdict == VERDICT_WON);
    } else if (!contest->challenger && !contest->order && contest->challenge != CONTEST_OVER && is_due(contest)) {
        struct kernel_request request = describe_challenger(contest);
        contest->order = order_place(&request);
    }
}
