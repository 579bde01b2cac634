/* clarion run --check and --debug, and kernels in a real gdb and perf. */
#include "cli/support/command.h"

#define HOST TEST_BUILD_DIR "/tests/check/check-host"

static const char overrun[] = "kernel void compute(global int *out) {\n"
                              "    out[get_global_id(0) + 1] = 1;\n"
                              "}";

HOST_TEST(a_fault_shows_in_the_exit_status_though_the_program_ignores_it)
{
    struct outcome outcome = CLARION("run", "--check", "--", HOST, overrun);
    ASSERT_EXIT(outcome, 1);
    ASSERT_CONTAINS(outcome.err, "offset 32 of argument 0 'out', which has 32 bytes");
    assert_string_equal(outcome.out, "0 1 1 1 1 1 1 1\n");

    outcome = CLARION("run", "--check", "--", HOST, "kernel void compute(global int *out) { out[7] = 3; }");
    ASSERT_EXIT(outcome, 0);
    assert_string_equal(outcome.err, "");
    assert_string_equal(outcome.out, "0 0 0 0 0 0 0 3\n");

    ASSERT_EXIT(CLARION("run", "--check", "--", "sh", "-c", "\"$0\" \"$1\"; exit 42", HOST, overrun), 42);
    ASSERT_EXIT(CLARION("run", "--check", "--", "sh", "-c", "kill -KILL $$"), 137);
    ASSERT_ONE_LINE_ERROR(CLARION("run", "--check", "--", "no-such-program"), 127, "no-such-program");
}

HOST_TEST(two_checks_can_be_turned_off)
{
    const char *race = "kernel void compute(global int *out) { if (!get_local_id(0)) out[0] = 1 + get_group_id(0); }";
    ASSERT_EXIT(CLARION("run", "--check", HOST, race), 1);
    ASSERT_EXIT(RUN("CLARION_CHECK_GROUP_RACES=0", COMMAND_PATH, "run", "--check", HOST, race), 0);
    const char *unwritten = "kernel void compute(global int *out) { local int x; out[get_global_id(0)] = x; }";
    ASSERT_EXIT(CLARION("run", "--check", HOST, unwritten), 1);
    ASSERT_EXIT(RUN("CLARION_CHECK_UNWRITTEN=0", COMMAND_PATH, "run", "--check", HOST, unwritten), 0);
}

HOST_TEST(the_users_log_keeps_earlier_reports)
{
    const char *log = write_text("reports.txt", "earlier\n"), *setting = "CLARION_CHECK_LOG=reports.txt";
    ASSERT_EXIT(RUN(setting, COMMAND_PATH, "run", "--check", "true"), 0);
    ASSERT_EXIT(RUN(setting, COMMAND_PATH, "run", "--check", HOST, overrun), 1);
    ASSERT_CONTAINS(read_bytes(log, NULL), "earlier\nclarion: write out of bounds");
}

HOST_TEST(a_log_that_would_hide_faults_is_refused)
{
    ASSERT_ONE_LINE_ERROR(RUN("CLARION_CHECK_LOG=/dev/null", COMMAND_PATH, "run", "--check", HOST, overrun), 2,
                          "an ordinary file");
}

HOST_TEST(a_binary_without_lines_is_checked_all_the_same)
{
    const char *source =
        "kernel void compute(global int *out) { local int t[4]; t[0] = get_local_id(0); *out = t[0]; }";
    ASSERT_EXIT(CLARION("run", HOST, source, "plain.bin"), 0);
    struct outcome outcome = CLARION("run", "--check", HOST, "", "plain.bin");
    ASSERT_CONTAINS(outcome.err, "offset 0 of local variable 't'");
    ASSERT_CONTAINS(outcome.err, "at an unknown line");

    ASSERT_EXIT(CLARION("run", "--check", HOST, overrun, "checked.bin"), 1);
    ASSERT_CONTAINS(CLARION("run", "--check", HOST, "", "checked.bin").err, "at <source>:2:31: out[");
}

static const char debugged[] = "constant int offsets[2] = {10, 20};\n"
                               "int twice(int value) {\n"
                               "    return 2 * value;\n"
                               "}\n"
                               "kernel void compute(global int *out) {\n"
                               "    local int tile[4];\n"
                               "    int id = get_local_id(0), mine[2] = {id, offsets[id & 1]};\n"
                               "    float4 vector = (float4)(1, 2, 3, id);\n"
                               "    tile[id] = twice(get_global_id(0));\n"
                               "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                               "    out[get_global_id(0)] = tile[3 - id] + mine[1] + vector.x;\n"
                               "}";

static const char *debug_host(const char *host, const char *source, const char *commands)
{
    const char *script = write_text("commands.gdb", formatted("set breakpoint pending on\n%s", commands));
    struct outcome outcome = RUN(formatted("TMPDIR=%s", scratch("")), "LSAN_OPTIONS=detect_leaks=0", COMMAND_PATH,
                                 "run", "--debug", "--", "gdb", "-nx", "-batch", "-x", script, "--args", host, source);
    ASSERT_EXIT(outcome, 0);
    return outcome.out;
}

static const char *debug(const char *source, const char *commands)
{
    return debug_host(HOST, source, commands);
}

HOST_TEST(gdb_stops_in_a_chosen_work_item_on_both_sides_of_a_barrier)
{
    const char *out = debug(debugged, "break source.cl:3 if work_item.global_id[0] == 5\n"
                                      "run\n"
                                      "print value\n"
                                      "backtrace\n"
                                      "break source.cl:11 if work_item.global_id[0] == 6\n"
                                      "continue\n"
                                      "print work_item\n"
                                      "print id\n"
                                      "print mine\n"
                                      "print vector\n"
                                      "print tile\n"
                                      "print out[5]\n"
                                      "print offsets\n"
                                      "continue\n");
    ASSERT_CONTAINS(out, "    return 2 * value;\n$1 = 5\n");
    ASSERT_CONTAINS(out, " in compute (out=0x");
    ASSERT_CONTAINS(out, "$2 = {global_id = {6, 0, 0}, local_id = {2, 0, 0}, group_id = {1, 0, 0}}\n"
                         "$3 = 2\n"
                         "$4 = {2, 10}\n"
                         "$5 = {1, 2, 3, 2}\n"
                         "$6 = {8, 10, 12, 14}\n"
                         "$7 = 33\n"
                         "$8 = {10, 20}\n");
    ASSERT_CONTAINS(out, "17 25 13 21 25 33 21 29\n");
}

HOST_TEST(gdb_shows_global_variables_and_kernels_with_sub_groups)
{
    const char *source = "global int before = 1, total = 40;\n"
                         "kernel void compute(global int *out) {\n"
                         "    int id = get_global_id(0), sum = id;\n"
                         "    for (int i = 0; i < 2; i++) {\n"
                         "        sum = sub_group_reduce_add(sum);\n"
                         "        if (id & 2) sum += sub_group_shuffle_xor(id, 1);\n"
                         "    }\n"
                         "    out[id] = sum + total + before + sub_group_any(id == 7);\n"
                         "}";
    const char *out = debug(source, "break source.cl:8 if id == 6\nrun\nprint sum\nprint total\ncontinue\n");
    ASSERT_CONTAINS(out, "$1 = 108\n$2 = 40\n");
    ASSERT_CONTAINS(out, "70 70 73 72 143 143 150 149\n");
}

HOST_TEST(gdb_finds_a_kernel_by_name_and_steps_through_it)
{
    const char *source = "kernel void compute(global int *out) {\n"
                         "    int id = get_global_id(0);\n"
                         "    int square = id * id;\n"
                         "    out[id] = square;\n"
                         "}";
    const char *out = debug(source, "break compute\nignore 1 3\nrun\nnext\nnext\ninfo locals\nprint work_item\n");
    ASSERT_CONTAINS(out, "    int id = get_global_id(0);\n");
    ASSERT_CONTAINS(out, "    out[id] = square;\nid = 3\nsquare = 9\n$1 = {global_id = {3, 0, 0}}\n");
}

HOST_TEST(gdb_sees_kernels_beside_the_hosts_own_jit)
{
    const char *hosts[] = {HOST "-jit", HOST "-exported-jit"};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        const char *out = debug_host(hosts[i], debugged, "tbreak source.cl:3 if value == 5\nrun\ncontinue\n");
        ASSERT_CONTAINS(out, "twice (value=5)");
        ASSERT_CONTAINS(out, "the host's JIT is as it was");
    }
}

HOST_TEST(gdb_names_an_optimised_kernel_that_crashes)
{
    const char *source = "kernel void compute(global int *out) { *(global int *)(long)(*out + 8) = 1; }";
    const char *out =
        CLARION("run", "gdb", "-nx", "-batch", "-ex", "run", "-ex", "backtrace", "--args", HOST, source, "crash.bin")
            .out;
    /* Some versions take a name with a dot for one of Ada's. */
    assert_true(strstr(out, " in kernel.compute ()\n#1 ") || strstr(out, " in kernel[compute] ()\n#1 "));
    ASSERT_CONTAINS(out, " in call_on_stack ()");
}

HOST_TEST(perf_names_a_kernel_and_with_debug_information_its_lines)
{
    const char *home = formatted("HOME=%s", scratch("")), *temporary = formatted("TMPDIR=%s", scratch(""));
    if (RUN(home, "sh", "-c", "perf record -e cpu-clock:u true").status != 0) /* Few systems allow it by default. */
        skip();
    const char *source = "kernel void compute(global volatile int *out) {\n"
                         "    for (int i = 0; i < 2000000; i++) out[get_global_id(0)] += i;\n"
                         "}";
    ASSERT_EXIT(RUN(home, "perf", "record", "-e", "cpu-clock:u", COMMAND_PATH, "run", HOST, source, "busy.bin"), 0);
    ASSERT_CONTAINS(RUN(home, "perf", "report", "--stdio", "--sort", "symbol").out, " kernel.compute");
    ASSERT_EXIT(RUN(home, temporary, "perf", "record", "-e", "cpu-clock:u", "-F", "500", COMMAND_PATH, "run", "--debug",
                    HOST, source),
                0);
    ASSERT_CONTAINS(RUN(home, "perf", "report", "--stdio", "--symbols", "cl.compute", "--sort", "symbol,srcline").out,
                    "source.cl:2");
}
