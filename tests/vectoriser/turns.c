/* A work-item that runs alone fills its lanes with the turns of its loops. */
#include "vectoriser/mechanism.h"

#define ALONE GLOBAL(1)
#define WORDS "the turns of its loops fill the lanes"

/* Terms of very different sizes, so that any other order of addition shows. */
ITEM(
    real_sums, float sum = 0.5F, guarded = -0.0F; double other = 1; uint bits = 0x9e3779b9, count = 0;
    for (int i = 0; i < n; i++) {
        float term = (float)(in[i] * in[i] * in[i]) / (float)(in[i + 1] * 7 + 3);
        sum += term;
        if (bits & 1) {
            sum -= 1 / (term + 1);
            other += (double)term / 3;
            count += (uint)in[i + 2];
            out[i + 8] += in[i];
        }
        if (in[i] < 0)
            guarded += term;
        bits = bits >> 1 | bits << 31;
    } union {
        float real;
        int word;
    } results[] = {{sum}, {guarded}, {(float)other}};
    for (int i = 0; i < 3; i++) out[i] = results[i].word; out[3] = (int)bits, out[4] = (int)count;)

MECHANISM(sums_keep_their_order, WORDS)
{
    for (int n = 0; n < 70; n += n < 34 ? 1 : 15)
        COMPARE(real_sums, ALONE, n);
}

#define TERM(i) ((float)(in[i] * 3 + 1) / (float)(in[(i) + 1] + 1) / (float)(in[(i) + 2] % 7 + 2) / 3)
#define EXPANDED_ITEM(...) ITEM(__VA_ARGS__)

EXPANDED_ITEM(other_counters, float sum = 0; int down = n; const int *walker = in;
              for (; down >= 0; down -= 3) sum += TERM(down);
              for (uint i = (uint)-20; i != (uint)n - 20; i++) sum += TERM(i + 20) / (float)(*walker++ + 1);
              for (int i = 5; n >= i; i += 2) sum += TERM(i);
              out[0] = (int)(sum * 4096), out[1] = down, out[2] = (int)(walker - in);)

MECHANISM(a_counter_may_fall_skip_or_wrap, WORDS)
{
    for (int n = 0; n < 100; n += n < 52 ? 1 : 7)
        COMPARE(other_counters, ALONE, n);
}

EXPANDED_ITEM(dependent_turns, float sum = 0;
              for (int i = 0; i < n; i++) if (in[i] % 5) out[i + 3] = out[i] + (int)TERM(i);
              for (int i = 0; i < n; i++) if (in[i] % 5) out[200 + i] = out[201 + i] + (int)TERM(i);
              for (int i = 0; i < n; i++) if (in[i] % 5) out[400 + in[i] % 8] += (int)TERM(i);
              for (int i = 0; i < n; i++) sum += TERM(i), out[500 + i] = (int)sum;
              for (int i = 0; i < n; i++) if (sum < 9000) sum += TERM(i);
              for (int i = 0; i < n; i++) sum = TERM(i) - sum; out[700] = (int)(sum * 64);)

CPU_TEST_AT_EACH_LEVEL(turns_that_depend_on_each_other_keep_their_order)
{
    COMPARE(dependent_turns, ALONE, 100);
}
