/* Work-groups: ids, atomics and barriers. */
#include "cli/verify/probe.h"

#include <string.h>

static void work_item_ids(struct session *session)
{
    enum { WIDTH = 9, HEIGHT = 8, GROUP_WIDTH = 3, GROUP_HEIGHT = 2 };
    struct expectation expected[WIDTH * HEIGHT] = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const int digits[] = {
                2,          x / GROUP_WIDTH, x % GROUP_WIDTH, y / GROUP_HEIGHT, y % GROUP_HEIGHT, HEIGHT / GROUP_HEIGHT,
                GROUP_WIDTH};
            for (size_t i = 0; i < ARRAY_LENGTH(digits); i++)
                expected[y * WIDTH + x].value = expected[y * WIDTH + x].value * 10 + digits[i];
        }
    }
    run_trial(session, &(struct trial){KERNEL(work_item_ids), .global = {WIDTH, HEIGHT},
                                       .local = {GROUP_WIDTH, GROUP_HEIGHT}, EXPECT(expected)});
}

static void atomics(struct session *session)
{
    enum { ITEMS = 1 << 16, GROUP = 16 };
    cl_uint sum = 0, bits = 0;
    for (cl_uint i = 0; i < ITEMS; i++) {
        sum += i;
        bits ^= i * i;
    }
    const struct expectation expected[] = {
        {ITEMS, 0, "atomic_inc"},      {sum, 0, "the sum of atomic_inc's results"},     {1008, 0, "atomic_max"},
        {1, 0, "atomic_cmpxchg"},      {1, 0, "work-items that won an atomic_cmpxchg"}, {sum, 0, "local atomic_add"},
        {bits, 0, "local atomic_xor"},
    };
    run_trial(session, &(struct trial){KERNEL(atomics), .global = {ITEMS}, .local = {GROUP}, EXPECT(expected)});
}

static void barriers_in_loops(struct session *session)
{
    enum { GROUP = 16, ITEMS = 3 * GROUP };
    cl_uint words[ITEMS];
    struct expectation expected[ITEMS] = {0};
    for (size_t i = 0; i < ITEMS; i++) {
        words[i] = test_word(i) % 1000;
        expected[i].value = words[i] + (i % GROUP ? expected[i - 1].value : 0);
    }
    run_trial(session, &(struct trial){KERNEL(barriers_in_loops), .global = {ITEMS}, .local = {GROUP},
                                       .inputs = {BUFFER(words)}, EXPECT(expected)});
}

static void barriers_in_branches_once(struct session *session, cl_uint choices)
{
    enum { GROUP = 8, ITEMS = 2 * GROUP };
    const cl_uint rounds = 2, passes = 3;
    cl_uint values[ITEMS], before[ITEMS];
    for (cl_uint i = 0; i < ITEMS; i++)
        values[i] = i;
    for (cl_uint step = 0; step < rounds * passes; step++) {
        memcpy(before, values, sizeof values);
        for (cl_uint i = 0; i < ITEMS; i++)
            values[i] += (choices & 1 ? 2 * before[i ^ (GROUP - 1)] : 0) + step / passes + 10 * (step % passes);
    }
    struct expectation expected[ITEMS + 1] = {[ITEMS] = {1001 * ITEMS * rounds * passes, 0, "the count of steps"}};
    for (cl_uint i = 0; i < ITEMS; i++)
        expected[i] = (struct expectation){values[i], 0, label(session, "work-item %u, with choices = %u", i, choices)};
    run_trial(session, &(struct trial){KERNEL(barriers_in_branches), .global = {ITEMS}, .local = {GROUP},
                                       .inputs = {VALUE(rounds), VALUE(passes), VALUE(choices)}, EXPECT(expected)});
}

static void barriers_in_branches(struct session *session)
{
    for (cl_uint choices = 0; choices < 8; choices++)
        barriers_in_branches_once(session, choices);
}

static void async_copies(struct session *session)
{
    enum { GROUP = 8, ITEMS = 2 * GROUP, BLOCK = 24 };
    cl_uint words[2 * BLOCK];
    struct expectation expected[2 * BLOCK] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++)
        expected[i / BLOCK * BLOCK + BLOCK - 1 - i % BLOCK].value = words[i] = test_word(i);
    run_trial(session, &(struct trial){KERNEL(async_copies), .global = {ITEMS}, .local = {GROUP},
                                       .inputs = {BUFFER(words)}, EXPECT(expected)});
}

const struct probe group_probes[] = {
    {"work-item-ids", "Each work-item runs once, and knows its place.", work_item_ids, 0},
    {"atomics", "Atomic operations on global and local memory lose no update.", atomics, NEEDS_ATOMICS},
    {"barriers-in-loops", "A barrier in a loop keeps the group in step.", barriers_in_loops, 0},
    {"barriers-in-branches", "Barriers work under conditions on which the whole group agrees.", barriers_in_branches,
     NEEDS_ATOMICS},
    {"async-copies", "A group can copy to and from local memory.", async_copies, 0},
    {0},
};
