#include "check/checked.h"

#include <stdio.h>
#include <string.h>

#define RACE "race on local memory"
#define BARRIER "barrier that not all work-items reach"

CPU_TEST(a_race_report_names_both_accesses)
{
    const char *source = "kernel void k(global int *out) {\n"
                         "    local int tile[2];\n"
                         "    if (get_group_id(0) == 1 && get_local_id(0) == 1) tile[1] = 1;\n"
                         "    if (get_group_id(0) == 1) *out = tile[1];\n"
                         "}";
    cl_int out;
    assert_string_equal(REPORT_OF(cl, build_kernel(cl, source, ""), RANGE(.global = {4}, .local = {2}), OUT(out)),
                        "clarion: race on local memory in kernel 'k'\n"
                        "  4 bytes at offset 4 of local variable 'tile', which has 8 bytes\n"
                        "  read by work-item (2), which is (0) of group (1)\n"
                        "    at <source>:4:38: if (get_group_id(0) == 1) *out = tile[1];\n"
                        "  written by work-item (3), which is (1) of group (1)\n"
                        "    at <source>:3:63: if (get_group_id(0) == 1 && get_local_id(0) == 1) tile[1] = 1;\n"
                        "  with no barrier between them\n");
}

static const char group_head[] = "#define WAIT barrier(CLK_LOCAL_MEM_FENCE)\n"
                                 "__attribute__((noinline)) void put(int *p, int value) { *p = value; }\n"
                                 "kernel void k(global int *all, local int *t, int which) {\n"
                                 "int i = get_local_linear_id(), n = get_local_size(0) * get_local_size(1);\n"
                                 "global int *out = all + get_global_linear_id();";

static void run_group_cases(struct fixture *cl, const struct checked_case *cases, size_t count)
{
    cl_kernel kernel = build_kernel(cl, source_of_cases(cl, group_head, cases, count), "-cl-std=CL2.0");
    cl_int all[20 * 7];
    for (cl_int i = 0; i < (cl_int)count; i++) /* The last groups are smaller. */
        judge_case(&cases[i], REPORT_OF(cl, kernel, RANGE(.global = {20, 7}, .local = {8, 4}), OUT(all),
                                        LOCAL_BYTES(33 * sizeof(cl_int)), VALUE(i)));
}

CPU_TEST(work_items_must_share_barriers_and_local_memory_in_order)
{
    static const struct checked_case cases[] = {
        {"t[i] = i; *out = t[(i + 1) % n];", RACE, "argument 1 't'"},
        {"t[i] = 0; *out = t[i ? i - 1 : 0];", RACE, "read by"},
        {"t[0] = i;", RACE, "offset 0"},
        {"put(t, i);", RACE, "*p = value"},
        {"t[i] = i; WAIT; *out = t[0]; if (i == n - 1) t[0] = 0;", RACE, "read by"},
        {"t[i] = i; mem_fence(CLK_LOCAL_MEM_FENCE); *out = t[0];", RACE, "read by"},
        {"if (!i) t[0] = 0; atomic_inc(t);", RACE, "written atomically"},
        {"if (!i) t[0] = 0; if (i == 1) *out = ((local char *)t)[3];", RACE, "1 byte at offset 3"},
        {"event_t e = async_work_group_copy(t, all, n, 0); *out = t[0]; wait_group_events(1, &e);", RACE, "async_"},
        {"if (!i) t[0] = 0; WAIT; atomic_cmpxchg(t, i, i + 1); *out = t[0];", RACE, "written atomically"},
        {"if (i) WAIT;", BARRIER, "the kernel's end was reached"},
        {"if (i == n - 1) return; WAIT;", BARRIER, "the kernel's end was reached"},
        {"if (i & 1) WAIT; else WAIT;", BARRIER, "another was reached"},
        {"for (int j = 0; j <= i; j++) WAIT;", BARRIER, "for (int j"},
        {"if (i) *out = work_group_any(i);", BARRIER, "work_group_any"},
        {"if (!i) t[0] = 0; WAIT; while (!t[0]) { WAIT; if (!i) t[0] = t[33]; WAIT; }", "read out of bounds", "'t'"},

        {"t[i] = i; for (int s = 16; s; s /= 2) { WAIT; if (i < s && i + s < n) t[i] += t[i + s]; }"},
        {"t[0] = 5; *out = t[0];"},
        {"((local char *)t)[i] = i; *out = ((local char *)t)[i];"},
        {"vstore3((uchar3)(i), i, (local uchar *)t);"},
        {"if (!i) t[0] = 0; WAIT; atomic_inc(t); WAIT; *out = t[0];"},
        {"if (!i) t[0] = 0; WAIT; int old = t[0], seen; while ((seen = atomic_cmpxchg(t, old, old + 1)) != old) old = seen;"},
        {"if (!i) t[0] = 0; WAIT; if (i > t[0]) atomic_max(t, i);"},
        {"if (!i) t[0] = 0; WAIT; volatile local int *v = t; int old; do old = *v; while (atomic_cmpxchg(v, old, old + 1) != old);"},
        {"local atomic_int *turn = (local atomic_int *)t; if (!i) atomic_store(turn, 0); WAIT;"
         "if (!i) { t[1] = 9; atomic_store(turn, 1); } else if (atomic_load(turn)) *out = t[1];"},
        {"*out = work_group_reduce_add(i) + work_group_scan_inclusive_add(i) + work_group_broadcast(i, 1, 1);"},
        {"event_t e = async_work_group_copy(t, all, n, 0); wait_group_events(1, &e); *out = t[n - 1 - i];"},
        {"if (get_group_id(0) & 1) return; WAIT;"},
    };
    run_group_cases(cl, cases, COUNT_OF(cases));
}

CPU_TEST(a_sub_group_barrier_orders_only_its_sub_group)
{
    static const struct checked_case cases[] = {
        {"t[i] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE); *out = t[0];", RACE, "'t'"},
        {"t[i] = i; *out = t[i ^ 1];", RACE, "'t'"},
        {"if (get_sub_group_local_id()) WAIT;", BARRIER, "the kernel's end"},
        {"t[i + 2] = sub_group_broadcast(i, 0);", "write out of bounds", "which is (7, 3) of group"},
        {"t[i] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE); *out = t[i ^ 1]; WAIT; t[i] = sub_group_reduce_add(i);"},
        {"t[0] = 5; *out = t[0];"},
    };
    run_group_cases(cl, cases, COUNT_OF(cases));
}

#define GLOBAL_RACE "race on global memory"

CPU_TEST(groups_must_not_meet_in_global_memory)
{
    static const struct checked_case cases[] = {
        {"all[0] = get_group_id(0) + 1000;", GLOBAL_RACE, "4 bytes at offset 0 of argument 0 'all'"},
        {"if (!i) all[0]++;", GLOBAL_RACE, "all[0]++"},
        {"*out += 1; barrier(CLK_GLOBAL_MEM_FENCE); t[i] = all[139];", GLOBAL_RACE, "offset 556"},
        {"if (!get_global_linear_id()) all[0] = -77; else if (i == 1) atomic_inc(all);", GLOBAL_RACE,
         "written atomically"},
        {"if (!i) ((global char *)all)[5] += 1 + get_group_id(0);", GLOBAL_RACE, "1 byte at offset 5"},

        {"*out += 1; barrier(CLK_GLOBAL_MEM_FENCE); t[i] = *(out - get_local_id(0));"},
        {"all[0] = 12345; t[i] = all[0];"},
        {"((global char *)all)[get_global_linear_id()] += 1;"},
        {"atomic_add(all, i); atomic_max(all + 1, i);"},
        {"int old = all[0], seen; while ((seen = atomic_cmpxchg(all, old, old + 1)) != old) old = seen;"},
        {"if (out != all) *out += 1; barrier(CLK_GLOBAL_MEM_FENCE);"
         "if (!i && (atomic_add(all, 1 << 16) >> 16) % 6 == 5) for (int j = 1; j < 140; j++) t[0] = all[j];"},
    };
    cl_kernel kernel = build_kernel(cl, source_of_cases(cl, group_head, cases, COUNT_OF(cases)), "-cl-std=CL2.0");
    for (cl_int i = 0; i < (cl_int)COUNT_OF(cases); i++)
        judge_case(&cases[i], REPORT_OF(cl, kernel, RANGE(.global = {20, 7}, .local = {8, 4}),
                                        VALUE(create_buffer(cl, (cl_int[140]){0}, 140 * sizeof(cl_int))),
                                        LOCAL_BYTES(33 * sizeof(cl_int)), VALUE(i)));
}

CPU_TEST(without_groups_any_two_work_items_may_race)
{
    const char *source = "kernel void k(global const int *in, global int *out) {\n"
                         "    out[get_global_id(0)] = in[get_global_id(0) ^ 1] + 1;\n"
                         "}";
    cl_kernel kernel = build_kernel(cl, source, "");
    cl_mem first = create_buffer(cl, (cl_int[2]){0}, 8), second = create_buffer(cl, (cl_int[2]){0}, 8);
    assert_string_equal(REPORT_OF(cl, kernel, GLOBAL(2), VALUE(first), VALUE(second)), "");
    const char *report = REPORT_OF(cl, kernel, GLOBAL(2), VALUE(first), VALUE(first));
    ASSERT_CONTAINS(report, "clarion: race on global memory in kernel 'k'\n");
    ASSERT_CONTAINS(report, "by work-item (0)\n    at <source>:2:");
    ASSERT_CONTAINS(report, "by work-item (1)\n    at <source>:2:");
}

CPU_TEST(an_index_made_of_ids_races_unless_the_range_fits_its_rows)
{
    static const struct {
        const char *statement;
        size_t global[3];
        bool races;
    } cases[] = {
        {"p[x] += v", {4, 1, 1}, false},
        {"p[x] += v", {4, 2, 1}, true},
        {"p[x] += v", {4, 1, 2}, true},
        {"p[y * n + x] += v", {4, 2, 1}, false},
        {"p[y * n + x] += v", {5, 2, 1}, true},
        {"p[y * 3 + x] += v", {4, 2, 1}, true},
        {"p[x] += (p + x)[1] + v", {4, 1, 1}, true},
        {"p[x] += p[0] + v", {4, 1, 1}, true},
        {"((global long *)(p + x))[0] += v", {4, 1, 1}, true},
        {"p[(uchar)x] += v", {257, 1, 1}, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[256];
        snprintf(source, sizeof source,
                 "kernel void k(global int *p, int n) { int x = get_global_id(0), y = get_global_id(1);"
                 "long v = 0x100000001; %s; }",
                 cases[i].statement);
        const size_t *global = cases[i].global;
        const char *report =
            REPORT_OF(cl, build_kernel(cl, source, ""), RANGE(.global = {global[0], global[1], global[2]}),
                      VALUE(create_buffer(cl, (cl_int[300]){0}, 300 * sizeof(cl_int))), VALUE(4));
        if ((strstr(report, GLOBAL_RACE) != NULL) != cases[i].races)
            FAIL("case %zu, %s, gave: %s", i, cases[i].statement, report);
    }
}
