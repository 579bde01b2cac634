/* Kernels that end if their work-items run one at a time, in ascending order. A fault shows as a hang. */
#include "support/harness.h"
#include "support/process.h"

#include <stdio.h>

enum { ITEMS = 960, SIDE = 48 };

static const char prelude[] = "#define SHARED volatile global uint\n"
                              "#define LOAD(p) atomic_load((volatile global atomic_uint *)(p))\n"
                              "#define STORE(p, x) atomic_store((volatile global atomic_uint *)(p), x)\n"
                              "__attribute__((noinline)) uint peek(SHARED *p) { return *p; }\n"
                              "__attribute__((noinline)) uint await(SHARED *p) { while (!*p) {} return *p; }\n"
                              "__attribute__((noinline)) void fetch(SHARED *p, uint *into) { *into = *p; }\n";

static cl_kernel build_with(struct fixture *cl, const char *body, const char *first, const char *second)
{
    char source[2048];
    snprintf(source, sizeof source, "%s#define FIRST %s\n#define SECOND %s\n%s", prelude, first, second, body);
    return build_kernel(cl, source, "-cl-std=CL3.0");
}

static const char *const ways_to_wait[] = {
    "while (!(seen = LOAD(p))) {}",
    "do seen = *(SHARED *)p; while (!seen);",
    "while (!(seen = atomic_add(p, 0))) {}",
    "while (!*p) {} seen = *p;",
    "while (!*p) mem_fence(CLK_GLOBAL_MEM_FENCE); seen = *p;",
    "for (int left = 2; left;) if (*p) left--; seen = *p;",
    "for (ulong tries = 0; tries < 1ul << 60 && !(seen = LOAD(p)); tries++) {}",
    "for (bool done = false; !done;) if (LOAD(p)) { seen = *p; done = true; }",
    "for (;;) { if (!LOAD(p)) continue; if (g) break; } seen = *p;",
    "if (g % 3) goto test; again: seen = LOAD(p); test: if (!seen) goto again;",
    "uint box[4] = {0}; while (!box[g % 4]) box[(g + 4 * distance) % 4] = LOAD(p); seen = box[g % 4];",
    "while (!(seen = peek(p))) {}",
    "while (!seen) fetch(p, &seen);",
    "seen = await(p);",
};

CPU_TEST(a_work_item_waits_for_an_earlier_one_in_any_way)
{
    const char *body = "kernel void k(global uint *depth, uint distance) { uint g = get_global_id(0), seen = 0;"
                       "  if (g >= distance) { global uint *p = depth + g - distance; FIRST }"
                       "  STORE(depth + g, seen + 1); }";
    for (size_t way = 0; way < COUNT_OF(ways_to_wait); way++) {
        cl_kernel kernel = build_with(cl, body, ways_to_wait[way], "");
        for (cl_uint distance = 1; distance < 100; distance *= 4) {
            cl_uint depth[ITEMS];
            LAUNCH(cl, kernel, RANGE(.global = {ITEMS}, .local = {16}), OUT(depth), VALUE(distance));
            for (cl_uint i = 0; i < ITEMS; i++)
                assert_int_equal(depth[i], i / distance + 1);
        }
    }
}

CPU_TEST(a_work_item_waits_for_the_row_above_and_to_its_right)
{
    const char *body = "kernel void k(global uint *depth) { uint x = get_global_id(0), y = get_global_id(1);"
                       "  uint n = get_global_size(0);"
                       "  STORE(depth + y * n + x, y ? await(depth + (y - 1) * n + min(x + 1, n - 1)) + 1 : 1); }";
    static cl_uint depth[SIDE][700];
    LAUNCH(cl, build_with(cl, body, "", ""), GLOBAL(700, SIDE), OUT(depth));
    for (cl_uint y = 0; y < SIDE; y++)
        for (cl_uint x = 0; x < 700; x++)
            assert_int_equal(depth[y][x], y + 1);
}

/* The kernel cannot see its groups, but the last row of the one on its left has run. */
CPU_TEST(square_groups_keep_their_order)
{
    const char *body = "kernel void k(global uint *depth) { uint x = get_global_id(0), y = get_global_id(1);"
                       "  STORE(depth + y * 48 + x, x >= 8 ? await(depth + (y | 7) * 48 + x - 8) + 1 : 1); }";
    cl_uint depth[SIDE][SIDE];
    LAUNCH(cl, build_with(cl, body, "", ""), RANGE(.global = {SIDE, SIDE}, .local = {8, 8}), OUT(depth));
    for (cl_uint y = 0; y < SIDE; y++)
        for (cl_uint x = 0; x < SIDE; x++)
            assert_int_equal(depth[y][x], x / 8 + 1);
}

static const struct {
    const char *take, *give;
} locks[] = {
    {"while (atomic_cmpxchg(lock, 0, 1)) {}", "atomic_xchg(lock, 0);"},
    {"while (atomic_or(lock, 4) & 4) {}", "atomic_and(lock, ~4u);"},
    {"uint ticket = atomic_inc(lock); while (lock[1] != ticket) {}", "atomic_inc(lock + 1);"},
    {"while (atomic_inc(lock) >= 1) atomic_dec(lock);", "atomic_dec(lock);"},
    {"uint old; do old = *lock & ~1u; while (atomic_cmpxchg(lock, old, old | 1) != old);",
     "atomic_xchg(lock, old + 2);"},
    {"for (;;) { uint old = *lock; if (!old && atomic_cmpxchg(lock, old, 1) == old) break; }", "atomic_xchg(lock, 0);"},
    {"for (uint old = 1; old;) do old = *lock; while (atomic_cmpxchg(lock, old, 1) != old);", "atomic_xchg(lock, 0);"},
};

static void count_under_each_lock(struct fixture *cl, const char *body, struct test_range range, cl_uint expected)
{
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        cl_uint lock[2], sum[1];
        LAUNCH(cl, build_with(cl, body, locks[i].take, locks[i].give), range, OUT(lock), OUT(sum));
        assert_int_equal(sum[0], expected);
    }
}

#define FENCE " mem_fence(CLK_GLOBAL_MEM_FENCE);"

CPU_TEST_AT_WIDTHS(every_work_item_takes_any_lock, 0, 8)
{
    count_under_each_lock(cl, "kernel void k(SHARED *lock, SHARED *sum) { FIRST" FENCE "*sum += 3;" FENCE "SECOND }",
                          RANGE(.global = {ITEMS}, .local = {64}), 3 * ITEMS);
}

CPU_TEST(a_lock_in_local_memory_lies_between_barriers)
{
    const char *body = "kernel void k(global uint *unused, global uint *sum) { volatile local uint lock[2], part;"
                       "  lock[0] = lock[1] = part = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                       "  FIRST part += 2; SECOND barrier(CLK_LOCAL_MEM_FENCE);"
                       "  if (!get_local_linear_id()) atomic_add(sum, part); }";
    count_under_each_lock(cl, body, RANGE(.global = {SIDE, 20}, .local = {12, 5}), 2 * ITEMS);
}

CPU_TEST_AT_EACH_LEVEL(every_lane_of_a_sub_group_takes_any_lock)
{
    const char *body = "kernel void k(SHARED *lock, SHARED *sum) { uint one = sub_group_scan_inclusive_add(1u);"
                       "  one -= get_sub_group_local_id(); barrier(CLK_GLOBAL_MEM_FENCE);"
                       "  for (int i = 0; i < 2; i++) { FIRST" FENCE "*sum += one;" FENCE "SECOND"
                       "    one = sub_group_reduce_add(one) / get_sub_group_size() * sub_group_all(one == 1); } }";
    count_under_each_lock(cl, body, RANGE(.global = {SIDE, 20}, .local = {6, 5}), 2 * ITEMS);
}

CPU_TEST(the_last_lane_holds_a_lock_while_its_sub_group_meets)
{
    const char *body = "kernel void k(SHARED *lock, SHARED *sum) { uint size = 0;"
                       "  if (get_sub_group_local_id() + 1 == get_sub_group_size()) { FIRST" FENCE "}"
                       "  size = sub_group_reduce_add(1u); if (!get_sub_group_local_id()) *sum += size;"
                       "  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);" FENCE
                       "  if (get_sub_group_local_id() + 1 == get_sub_group_size()) { SECOND } }";
    cl_uint lock[2], sum[1];
    LAUNCH(cl, build_with(cl, body, locks[2].take, locks[2].give), RANGE(.global = {ITEMS}, .local = {60}), OUT(lock),
           OUT(sum));
    assert_int_equal(sum[0], ITEMS);
}

CPU_TEST(a_sub_group_may_wait_for_a_later_one)
{
    const char *source =
        "__attribute__((noinline)) void await(local atomic_uint *turn, uint own) { while (atomic_load(turn) != own); }"
        "kernel void k(global uint *order) { local atomic_uint turn; uint count = get_num_sub_groups();"
        "  uint own = count - 1 - get_sub_group_id(), lane = get_sub_group_local_id(), seen = 0;"
        "  atomic_init(&turn, 0); barrier(CLK_LOCAL_MEM_FENCE);"
        "  if (lane == 0) { await(&turn, own); seen = atomic_fetch_add(&turn, 1); }"
        "  seen = sub_group_broadcast(seen, 0);"
        "  while (!sub_group_all(atomic_load(&turn) == count + own));"
        "  sub_group_barrier(CLK_LOCAL_MEM_FENCE); if (lane == 0) atomic_fetch_add(&turn, 1);"
        "  order[get_global_id(0)] = seen == own; }";
    cl_uint order[120];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), RANGE(.global = {120}, .local = {60}), OUT(order));
    for (size_t i = 0; i < COUNT_OF(order); i++)
        assert_int_equal(order[i], 1);
}

CPU_TEST_AT_EACH_LEVEL(a_sub_group_waits_for_what_the_one_before_it_summed)
{
    const char *body = "kernel void k(global uint *total) { uint g = get_global_id(0), lane = get_sub_group_local_id();"
                       "  uint before = g == lane ? 0 : await(total + g - lane - 1);"
                       "  STORE(total + g, before + sub_group_scan_inclusive_add(2u)); }";
    cl_uint total[ITEMS];
    LAUNCH(cl, build_with(cl, body, "", ""), RANGE(.global = {ITEMS}, .local = {60}), OUT(total));
    for (cl_uint i = 0; i < ITEMS; i++)
        assert_int_equal(total[i], 2 * (i + 1));
}

CPU_TEST(a_scan_looks_back_at_earlier_groups)
{
    const char *body = "kernel void k(global uint *totals, global uint *out) { local uint before;"
                       "  uint id = get_group_id(0), mine = work_group_scan_inclusive_add(1u); FIRST"
                       "  if (!get_local_id(0)) STORE(totals + id, before + get_local_size(0));"
                       "  out[get_global_id(0)] = before + mine; }";
    const char *ways[] = {
        "if (!get_local_id(0)) { uint seen = 0; while (id && !(seen = LOAD(totals + id - 1))) {} before = seen; }"
        "barrier(CLK_LOCAL_MEM_FENCE);",
        "do { barrier(CLK_LOCAL_MEM_FENCE); if (!get_local_id(0)) before = id ? LOAD(totals + id - 1) : 0;"
        "  barrier(CLK_LOCAL_MEM_FENCE); } while (id && !before);"};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        cl_uint totals[ITEMS], out[ITEMS];
        LAUNCH(cl, build_with(cl, body, ways[way], ""), RANGE(.global = {ITEMS}, .local = {32}), OUT(totals), OUT(out));
        for (cl_uint i = 0; i < ITEMS; i++)
            assert_int_equal(out[i], i + 1);
    }
}

static const char *const loops_that_need_no_order[] = {
    "uint old = *v, seen; while ((seen = atomic_cmpxchg(v, old, old * 3)) != old) old = seen;",
    "float old; do old = as_float(*v); while (atomic_cmpxchg(v, as_uint(old), as_uint(old + g)) != as_uint(old));",
    ("union { uint u; float f; } a, b, c; c.f = *(volatile global float *)v;"
     "do { a.f = c.f; b.f = a.f + g; c.u = atomic_cmpxchg(v, a.u, b.u); } while (c.u != a.u);"),
    "uint old; do old = v[p[g]]; while (atomic_cmpxchg(v + p[g], old, old * 3) != old);",
    "uint old = LOAD(v); while (old < g && !atomic_compare_exchange_weak((global atomic_uint *)v, &old, g)) {}",
    "for (bool done = false; !done;) { uint old = atomic_or(v, 0); done = atomic_cmpxchg(v, old, old * 3) == old; }",
    "for (uint job; (job = atomic_inc(v)) < n;) p[job] = job * job;",
    "for (uint i = 0; i < n; i++) if (p[i] == g && atomic_inc(v) == 0) v[1] = i;",
    "for (uint i = 0; i < p[g]; i++) v[g] += i; p[g] = 0;",
    ("uint low = 0, high = n; while (low < high) { uint mid = (low + high) / 2;"
     "  if (p[mid] < g) low = mid + 1; else high = mid; } p[n + g] = low;"),
    "while (p[g] > 1) p[g] /= 3;",
    "if (!get_local_id(0)) { while (!LOAD(v + get_group_id(0))) {} STORE(v + get_group_id(0) + 1, 1); } p[g] = g;",
};

static bool run_loops_that_need_no_order(void)
{
    struct fixture *cl = open_cpu();
    const char *body = "kernel void k(SHARED *v, global uint *p, uint n) { uint g = get_global_id(0); FIRST }";
    for (size_t i = 0; i < COUNT_OF(loops_that_need_no_order); i++) {
        cl_uint v[ITEMS] = {1}, p[2 * ITEMS];
        LAUNCH(cl, build_with(cl, body, loops_that_need_no_order[i], ""), RANGE(.global = {ITEMS}, .local = {32}),
               IN_OUT(v), OUT(p), VALUE(ITEMS));
    }
    return true;
}

HOST_TEST(loops_that_end_by_themselves_do_not_make_work_items_take_turns)
{
    const char *said = in_new_process("CLARION_EXPLAIN", "1", run_loops_that_need_no_order);
    if (!strstr(said, "vectorised") || strstr(said, "may wait"))
        FAIL("%s", said);
}
