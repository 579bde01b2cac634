#include "device/gpu/backoff.h"

#include "os/clock.h"
#include "util/lock.h"

#include <stdbool.h>

/* Times are in nanoseconds. */
#define FIRST_SPIN 400000
#define LEAST_MARGIN 150000 /* of the second spin, to either side */
#define LONGEST_NAP 1000000
#define MARGIN_SHARE 32
#define NAP_SHARE 16

/* How much longer than asked a nap has lately been: 0.06 ms on plain Linux, and far more in some sandboxes. */
static _Atomic uint64_t oversleep = 60000;

static uint64_t shorter(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static void nap(uint64_t length, uint64_t now)
{
    clock_sleep(length);
    uint64_t slept = clock_nanoseconds() - now;
    if (slept > length)
        oversleep = (3 * oversleep + shorter(slept - length, LONGEST_NAP)) / 4;
}

void backoff_pause(struct backoff *backoff)
{
    uint64_t now = clock_nanoseconds();
    if (!backoff->start)
        backoff->start = now;
    uint64_t waited = backoff->waited = now - backoff->start, length = shorter(waited / NAP_SHARE, LONGEST_NAP);
    uint64_t margin = LEAST_MARGIN + shorter(backoff->expected / MARGIN_SHARE, 2 * LONGEST_NAP);
    bool is_due = waited + length + oversleep + margin > backoff->expected && waited < backoff->expected + margin;
    if (waited < FIRST_SPIN || is_due)
        spin_pause();
    else
        nap(length, now);
}
