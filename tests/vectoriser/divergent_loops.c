/* Loops whose work-items part: those that stay long are set aside, and those that stay together are found out. */
#include "vectoriser/mechanism.h"

#define SET_ASIDE "work-items that stay long in a loop go on in new packets"

/* One work-item in eight stays long. It carries every kind of value, and needs others from before the loop. */
ITEM(
    few_stay_long, int place = y * n + x, turns = in[place] % 8 ? in[place] % 5 : in[place]; long long_sum = place;
    double fine = 0.5; float coarse = (float)in[place + 1]; signed char tiny = 0; short small = (short)x;
    int is_odd = 0; if (place % 37 == 3) return; for (int i = 0; i < turns; i++) {
        long_sum = (long_sum * 3 + i) & 0x3ffffff;
        fine += (double)(i * n);
        coarse += is_odd ? 1.0F : 2.0F;
        is_odd = !is_odd;
        tiny = (signed char)(tiny * 5 + i);
        small = (short)(small * 7 + tiny);
        if ((long_sum & 1023) == y)
            break;
    } out[place] = (int)long_sum + (int)fine + (int)coarse + tiny + small + is_odd + x * 3 + y;)

MECHANISM(stragglers_keep_all_their_values, SET_ASIDE)
{
    COMPARE(few_stay_long, GLOBAL(4000), 4000);
    COMPARE(few_stay_long, GLOBAL(1000), 1000);
    COMPARE(few_stay_long, GLOBAL(131, 29), 131);
}

/* A turn that ran twice, or never, would show in its work-item's count. Triangular numbers give each its own. */
ITEM(
    counts_in_memory, const int *walker = in + x; int *count = &out[x * (x + 1) / 2 % 4096]; uint state = (uint)x;
    while (state % 61 != 7) {
        state = state * 1664525U + (uint)*walker;
        for (int i = 0; i < 6; i++)
            state = (state ^ state >> 15) * 2246822519U;
        walker = in + (state >> 20);
        if (++*count == n)
            return;
    } *count += 1000 * (int)(walker - in);)

MECHANISM(stragglers_run_each_turn_once, SET_ASIDE)
{
    COMPARE(counts_in_memory, GLOBAL(4096), 300);
    COMPARE(counts_in_memory, GLOBAL(67), 300);
}

ITEM(all_stay_but_one, uint state = (uint)x;
     for (int i = 0; i < (x % 64 ? n + x % 3 : 0); i++) state = state * state + 3; out[x] = (int)state;)

MECHANISM(stragglers_may_be_nearly_all, SET_ASIDE)
{
    COMPARE(all_stay_but_one, GLOBAL(1024), 3000);
}

/* Neighbours take the same path through a tree until `n` says otherwise. */
ITEM(
    walks_tree, int stack[40], top = 0, sum = 0; stack[top++] = 1; while (top) {
        int node = stack[--top];
        sum = (sum * 3 + in[node]) % 10007;
        if (node < 512 && (in[node + 1] + x / n) % 4) {
            stack[top++] = 2 * node;
            stack[top++] = 2 * node + 1;
        }
    } out[x] = sum;)

MECHANISM(lanes_at_one_node_make_one_access, "lanes that turn out to share an address")
{
    for (int n = 1; n < 1000; n *= 7)
        COMPARE(walks_tree, GLOBAL(300), n);
}

ITEM(own_chunk, uint hash = 0; for (int i = x * n; i < min((x + 1) * n, 4000); i++) hash = hash * 31 + (uint)in[i];
     out[x] = (int)hash;)

MECHANISM(chunks_of_one_length_need_no_mask, "full packets walk their rows without a mask")
{
    COMPARE(own_chunk, GLOBAL(100), 43);
    COMPARE(own_chunk, GLOBAL(256), 16);
}

ITEM(walks_to_own_end, long item = x;
     for (__typeof__(out) p = &out[item * 4], end = p + (n & 3) + 1; p != end; p++) *p = 3;)

CPU_TEST_AT_EACH_LEVEL(pointers_from_one_start_may_be_compared)
{
    COMPARE(walks_to_own_end, GLOBAL(200), 2);
}
