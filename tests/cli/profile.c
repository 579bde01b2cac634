/* clarion profile, on the scenarios of support/workload.c. */
#include "cli/support/command.h"
#include "support/process.h"
#include "trace/writer.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define WORKLOAD TEST_BUILD_DIR "/tests/cli/workload"
#define OWN_ICD TEST_BUILD_DIR "/vendors"

/* Some scenarios leak on purpose, and PoCL keeps memory until the process ends. */
#define WITH(vendors, ...) RUN("LSAN_OPTIONS=detect_leaks=0", formatted("OCL_ICD_VENDORS=%s", vendors), __VA_ARGS__)
#define PROFILE(vendors, ...) WITH(vendors, COMMAND_PATH, "profile", "--json", "--no-roofline", __VA_ARGS__)

static json_t *report_on(const char *vendors, const char *scenario)
{
    struct outcome outcome = PROFILE(vendors, "--", WORKLOAD, scenario);
    ASSERT_EXIT(outcome, 0);
    return outcome.json;
}

static size_t length_at(json_t *value, const char *path)
{
    return json_array_size(at(value, path));
}

static json_t *entry(json_t *report, const char *list, const char *key, const char *text)
{
    json_t *found = entry_with(at(report, list), key, text);
    if (!found)
        FAIL("no %s among the %s: %s", text, list, json_dumps(report, JSON_INDENT(1)));
    return found;
}

static void assert_only_advice(const char *vendors, const char *scenario, const char *kind, const char *evidence)
{
    json_t *report = report_on(vendors, scenario);
    ASSERT_CONTAINS(TEXT_AT(entry(report, "advice", "kind", kind), "evidence.0"), evidence);
    assert_int_equal(length_at(report, "advice"), 1);
}

HOST_TEST(records_by_either_hook_however_the_program_finds_opencl)
{
    for (int way = 0; way < (HAS_POCL ? 8 : 4); way++) {
        struct outcome outcome = PROFILE(way & 4 ? POCL_ICD : OWN_ICD, "--hook", way & 1 ? "preload" : "layer", "--",
                                         way & 2 ? WORKLOAD "-dlopen" : WORKLOAD, "tidy");
        ASSERT_EXIT(outcome, 0);
        json_t *kernel = entry(outcome.json, "kernels", "name", "add");
        assert_int_equal(NUMBER_AT(kernel, "count"), 50);
        assert_int_equal(NUMBER_AT(kernel, "global_size.0"), 65536);
        assert_int_equal(NUMBER_AT(kernel, "argument_bytes"), 2 << 20);
        assert_in_range(NUMBER_AT(kernel, "total_ns"), 1, NUMBER_AT(outcome.json, "duration_ns"));
        assert_int_equal(NUMBER_AT(entry(outcome.json, "transfers", "function", "clEnqueueReadBuffer"), "bytes"), 4);
        assert_int_equal(NUMBER_AT(entry(outcome.json, "builds", "function", "clBuildProgram"), "count"), 1);
        const char *const empty[] = {"advice", "failures", "leaks", "unfinished", "notes"};
        for (size_t i = 0; i < COUNT_OF(empty); i++)
            assert_int_equal(length_at(outcome.json, empty[i]), 0);
    }
}

HOST_TEST(records_a_plug_in_that_has_a_loader_inside)
{
    const char *const plug_ins[] = {TEST_BUILD_DIR "/tests/cli/libold-loader.so",
                                    TEST_BUILD_DIR "/tests/cli/libnew-loader.so"};
    for (size_t i = 0; i < COUNT_OF(plug_ins); i++) {
        struct outcome outcome =
            PROFILE(OWN_ICD, "-d", "clarion", "--", TEST_BUILD_DIR "/tests/cli/plug-in-host", plug_ins[i], "tidy");
        ASSERT_EXIT(outcome, 0);
        assert_int_equal(NUMBER_AT(entry(outcome.json, "kernels", "name", "add"), "count"), 50);
    }
}

HOST_TEST(preloads_when_the_system_library_has_no_layers)
{
    size_t size;
    const char *library = read_bytes(DRIVERS "/libembedded.so", &size);
    write_bytes("board/libOpenCL.so.1", library, size);
    struct outcome outcome = RUN(formatted("LD_LIBRARY_PATH=%s", scratch("board")), COMMAND_PATH, "profile", "--json",
                                 "--", WORKLOAD "-dlopen");
    /* The board lacks most of the API, so the program gets no further than its context. */
    ASSERT_CONTAINS(TEXT_AT(outcome.json, "devices.0.name"), "Tiny");
    assert_int_equal(NUMBER_AT(entry(outcome.json, "calls", "function", "clCreateContext"), "count"), 1);
}

HOST_TEST(the_program_sees_no_difference)
{
    struct outcome alone = WITH(OWN_ICD, WORKLOAD, "observe");
    ASSERT_CONTAINS(alone.out, "flags 0, list of 0 bytes with 0, profiling gives -7");
    assert_string_equal(PROFILE(OWN_ICD, "--hook", "layer", "--", WORKLOAD, "observe").err, alone.out);
    assert_string_equal(PROFILE(OWN_ICD, "--hook", "preload", "--", WORKLOAD, "observe").err, alone.out);
}

HOST_TEST(explains_the_strided_byte_copy_unless_the_driver_mends_it)
{
    assert_int_equal(length_at(report_on(OWN_ICD, "strided"), "advice"), 0);
    if (!HAS_POCL)
        return;
    json_t *report = report_on(POCL_ICD, "strided");
    json_t *advice = entry(report, "advice", "kind", "uncoalesced-access");
    assert_int_equal(length_at(advice, "places"), 2);
    assert_int_equal(NUMBER_AT(advice, "places.0.line"), 4);
    ASSERT_CONTAINS(TEXT_AT(advice, "places.0.what"), "strided load of 1 byte");
    ASSERT_CONTAINS(TEXT_AT(advice, "fix"), "get_global_id(0) with get_global_id(1)");
    assert_int_equal(length_at(report, "advice"), 1);

    assert_true(json_equal(CLARION("profile", "--from", "clarion-profile.recording", "--json").json, report));
    ASSERT_CONTAINS(CLARION("profile", "--from", "clarion-profile.recording").out, "to[row * columns + column] =");
    const char *page = read_bytes(scratch("clarion-profile.html"), NULL);
    ASSERT_CONTAINS(page, "// \\u003c/script>\\u003cb>");
    assert_null(strstr(page, "<b>"));
    assert_int_equal(length_at(report_on(POCL_ICD, "strided_mended"), "advice"), 0);
}

HOST_TEST(no_swap_is_advised_for_work_that_a_group_shares)
{
    json_t *advice =
        entry(report_on(HAS_POCL ? POCL_ICD : OWN_ICD, "shared_rows"), "advice", "kind", "uncoalesced-access");
    ASSERT_CONTAINS(TEXT_AT(advice, "fix"), "Give consecutive elements to consecutive work-items");
}

HOST_TEST(advice_that_could_save_little_is_left_out)
{
    assert_only_advice(OWN_ICD, "fields", "uncoalesced-access", "neighbours in dimension 0");
    json_t *report = PROFILE(OWN_ICD, "--", WORKLOAD, "long_run", "fields").json;
    if (NUMBER_AT(entry(report, "kernels", "name", "fields"), "total_ns") <
        NUMBER_AT(report, "totals_ns.kernels") / 100)
        assert_int_equal(length_at(report, "advice"), 0);
}

HOST_TEST(compiling_at_a_launch_counts_as_building)
{
    json_t *report = PROFILE(OWN_ICD, "--", "env", "CLARION_CACHE=0", WORKLOAD, "tidy").json;
    json_t *build = entry(report, "builds", "program", "kernel add, at a launch");
    assert_int_equal(NUMBER_AT(build, "count"), 1);
    assert_true(NUMBER_AT(build, "total_ns") > 0);
    /* The same time is not counted twice. */
    assert_true(NUMBER_AT(report, "totals_ns.builds") + NUMBER_AT(report, "totals_ns.calls") <
                NUMBER_AT(report, "duration_ns"));
}

HOST_TEST(tells_kernels_of_one_name_apart_and_saves_their_source)
{
    json_t *report = PROFILE(OWN_ICD, "--sources", "saved here", "--", WORKLOAD, "namesakes").json;
    assert_string_equal(TEXT_AT(report, "kernels.0.label"), "add #1");
    assert_string_equal(TEXT_AT(report, "kernels.1.label"), "add #2");
    assert_int_equal(NUMBER_AT(entry(report, "kernels", "own_options", "-DOTHER"), "count"), 3);
    assert_string_equal(TEXT_AT(entry(report, "kernels", "own_options", ""), "options"), "-DSHARED");
    ASSERT_CONTAINS(read_bytes(scratch(formatted("saved here/%s", TEXT_AT(report, "kernels.0.source"))), NULL),
                    "kernel void add(");
}

HOST_TEST(compares_two_recordings)
{
    ASSERT_EXIT(PROFILE(OWN_ICD, "-o", "run", "--", WORKLOAD, "tidy", "strided"), 0);
    struct outcome outcome = PROFILE(OWN_ICD, "-o", "run", "--against", "run.recording", "--", WORKLOAD, "lockstep");
    json_t *add = entry(outcome.json, "against.changes", "name", "add"),
           *copy = entry(outcome.json, "against.changes", "name", "copy");
    assert_int_equal(NUMBER_AT(add, "old_count"), 50);
    assert_int_equal(NUMBER_AT(add, "count"), 20);
    assert_int_equal(NUMBER_AT(add, "total_ns"), NUMBER_AT(outcome.json, "kernels.0.total_ns"));
    assert_int_equal(NUMBER_AT(copy, "count"), 0);
    ASSERT_CONTAINS(CLARION("profile", "--from", "run.recording", "--against", "run.recording").out, "+0%");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "--against", "absent", "--", WORKLOAD), 2, "absent");
}

HOST_TEST(samples_find_the_slow_line)
{
    json_t *lines = at(report_on(OWN_ICD, "churn"), "kernels.0.lines"), *line, *slowest = NULL;
    double sum = 0;
    size_t i;
    json_array_foreach (lines, i, line) {
        sum += json_number_value(at(line, "share"));
        slowest = !slowest || NUMBER_AT(line, "total_ns") > NUMBER_AT(slowest, "total_ns") ? line : slowest;
    }
    assert_true(sum > 0.999 && sum < 1.001);
    assert_string_equal(TEXT_AT(slowest, "file"), "source");
    assert_int_equal(NUMBER_AT(slowest, "line"), 22);
    assert_string_equal(TEXT_AT(slowest, "code"), "        x = (x * x + 1) * (x >> 3) * (x ^ 5) * (x + 9);");
    ASSERT_CONTAINS(CLARION("profile", "--from", "clarion-profile.recording").out, "source:22   x = (x * x + 1)");

    json_t *plain = PROFILE(OWN_ICD, "--no-lines", "--", WORKLOAD, "churn").json;
    assert_int_equal(length_at(plain, "kernels.0.lines"), 0);
    assert_null(strchr(TEXT_AT(plain, "devices.0.driver_version"), '+'));
}

static bool holds_all_of(json_t *new, json_t *old)
{
    const char *key;
    json_t *part;
    size_t i;
    if (!json_is_object(old) && !json_is_array(old))
        return json_equal(new, old);
    json_object_foreach (old, key, part)
        if (!holds_all_of(json_object_get(new, key), part))
            return false;
    json_array_foreach (old, i, part)
        if (!holds_all_of(json_array_get(new, i), part))
            return false;
    return json_array_size(new) == json_array_size(old);
}

/* Both files were made by the first release, from "tidy strided copies mistakes" on PoCL. Never make them again. */
HOST_TEST(a_recording_of_version_1_gives_all_that_it_gave)
{
    json_t *old = json_load_file(DATA "/version1.json", 0, NULL);
    json_t *new = CLARION("profile", "--json", "-o", "again", "--from", DATA "/version1.recording").json;
    const char *const members[] = {"format",    "version",  "command",    "exit",   "duration_ns", "processes",
                                   "devices",   "kernels",  "transfers",  "builds", "waits",       "calls",
                                   "totals_ns", "failures", "unfinished", "leaks"};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (!holds_all_of(at(new, members[i]), at(old, members[i])))
            FAIL("%s has changed: %s", members[i], json_dumps(at(new, members[i]), JSON_INDENT(1)));
    assert_true(
        json_equal(at(entry(new, "advice", "kind", "uncoalesced-access"), "places"), at(old, "advice.0.places")));
    json_decref(old);
}

HOST_TEST(a_gpu_is_also_advised_against_a_byte_for_each_work_item)
{
    size_t size;
    char *bytes = (char *)read_bytes(DATA "/version1.recording", &size);
    struct record_header *header = (void *)(bytes + 2 * CHUNK_ALIGNMENT + sizeof(struct chunk_header));
    while (header->type != RECORD_DEVICE)
        header = (void *)((char *)header + header->size);
    ((struct device_record *)(header + 1))->type = CL_DEVICE_TYPE_GPU;
    header->checksum = record_checksum(header, header->size);
    json_t *report = CLARION("profile", "--json", "--from", write_bytes("gpu.recording", bytes, size)).json;
    assert_string_equal(TEXT_AT(entry(report, "advice", "kind", "byte-per-work-item"), "kernel"), "copy");
    for (size_t i = 1; i < length_at(report, "advice"); i++)
        assert_true(NUMBER_AT(report, formatted("advice.%zu.saving_ns", i)) <=
                    NUMBER_AT(report, formatted("advice.%zu.saving_ns", i - 1)));
}

HOST_TEST(each_queue_has_a_track)
{
    report_on(OWN_ICD, "many_queues");
    json_t *timeline = json_load_file(scratch("clarion-profile.perfetto.json"), 0, NULL), *event;
    size_t tracks = 0, i;
    json_array_foreach (at(timeline, "traceEvents"), i, event)
        tracks += strcmp(TEXT_AT(event, "name"), "thread_name") == 0;
    assert_int_equal(tracks, 1 + 300);
    json_decref(timeline);
}

HOST_TEST(each_habit_gets_its_advice_and_no_other)
{
    assert_only_advice(OWN_ICD, "lockstep", "wait-after-launch", "19 of 20 launches");
    assert_int_equal(length_at(report_on(OWN_ICD, "reads_each_result"), "advice"), 0);
    assert_int_equal(length_at(report_on(OWN_ICD, "small_groups"), "advice"), 0);
    if (HAS_POCL) {
        assert_only_advice(POCL_ICD, "small_groups", "local-size", "The local size is 1,");
        assert_only_advice(POCL_ICD, "prime_range", "local-size", "65521");
    }
    assert_only_advice(OWN_ICD, "copies", "zero-copy", "5 reads or writes");
    assert_only_advice(OWN_ICD, "shared_queue", "shared-queue", "2 threads");
    setenv("CLARION_CACHE", "0", 1); /* or the repeats would cost too little to mention */
    assert_only_advice(OWN_ICD, "rebuilds", "rebuilt-program", "program with add was built 2 times");
    assert_only_advice(OWN_ICD, "own_contexts", "context-per-thread", "built 3 times");
    unsetenv("CLARION_CACHE");
}

HOST_TEST(records_functions_that_are_fetched_by_address)
{
    for (int way = 0; way < 2; way++) {
        struct outcome outcome = PROFILE(OWN_ICD, "--hook", way ? "preload" : "layer", "--", WORKLOAD, "by_address");
        ASSERT_EXIT(outcome, 0);
        assert_int_equal(NUMBER_AT(entry(outcome.json, "transfers", "function", "clEnqueueMemcpyINTEL"), "bytes"),
                         1 << 20);
        assert_int_equal(NUMBER_AT(entry(outcome.json, "kernels", "name", "clEnqueueCommandBufferKHR"), "count"), 1);
        assert_int_equal(NUMBER_AT(outcome.json, "leaks.0.bytes"), 1 << 20);
    }
}

HOST_TEST(a_launch_lasts_as_long_as_its_children)
{
    assert_true(NUMBER_AT(entry(report_on(OWN_ICD, "slow_child"), "kernels", "name", "parent"), "total_ns") >= 50e6);
}

HOST_TEST(names_failed_calls_and_leaks)
{
    json_t *report = report_on(OWN_ICD, "mistakes");
    ASSERT_CONTAINS(TEXT_AT(entry(report, "failures", "error_name", "CL_BUILD_PROGRAM_FAILURE"), "log"),
                    "no_such_name");
    assert_int_equal(NUMBER_AT(entry(report, "failures", "function", "clSetKernelArg"), "count"), 2);
    assert_string_equal(TEXT_AT(entry(report, "failures", "error_name", "CL_INVALID_WORK_DIMENSION"), "subject"),
                        "add");
    assert_string_equal(TEXT_AT(entry(report, "failures", "function", "clSetKernelArg"), "subject"), "argument 9");
    assert_string_equal(TEXT_AT(entry(report, "failures", "function", "clGetDeviceInfo"), "subject"), "CL_DEVICE_NAME");
    assert_string_equal(TEXT_AT(entry(report, "failures", "function", "clGetMemObjectInfo"), "subject"), "CL_MEM_SIZE");
    assert_int_equal(NUMBER_AT(report, "kernels.0.count"), 1);
    assert_int_equal(length_at(report, "leaks"), 2);
    assert_int_equal(NUMBER_AT(entry(report, "leaks", "kind", "memory object"), "bytes"), 4096);
    assert_int_equal(NUMBER_AT(entry(report, "leaks", "kind", "event"), "count"), 1);
}

HOST_TEST(keeps_what_it_recorded_when_the_program_is_killed)
{
    struct outcome outcome = PROFILE(OWN_ICD, "--", WORKLOAD, "crash");
    ASSERT_EXIT(outcome, 128 + SIGKILL);
    assert_int_equal(NUMBER_AT(outcome.json, "kernels.0.count"), 8);
    assert_true(NUMBER_AT(outcome.json, "kernels.0.total_ns") > 0);
    assert_int_equal(NUMBER_AT(entry(outcome.json, "unfinished", "name", "add"), "count"), 1);
    assert_int_equal(length_at(outcome.json, "leaks"), 0);
}

HOST_TEST(follows_child_processes_onto_one_timeline)
{
    struct outcome outcome = PROFILE(OWN_ICD, "-o", "with space", "--", "sh", "-c",
                                     "cd /; \"$0\" long_run & \"$0\" forks; wait; exit 5", WORKLOAD);
    ASSERT_EXIT(outcome, 5);
    assert_in_range(length_at(outcome.json, "processes"), 2, 3); /* A loader may answer the fork's call itself. */
    assert_int_equal(NUMBER_AT(outcome.json, "kernels.0.count"), 4004);

    json_t *timeline = json_load_file(scratch("with space.perfetto.json"), 0, NULL), *event;
    size_t kernels = 0, i;
    json_array_foreach (at(timeline, "traceEvents"), i, event) {
        if (strcmp(TEXT_AT(event, "name"), "add") != 0 || strcmp(TEXT_AT(event, "cat"), "kernel") != 0)
            continue;
        kernels++;
        double end = json_number_value(at(event, "ts")) + json_number_value(at(event, "dur"));
        assert_in_range((long long)(end * 1000), 1, NUMBER_AT(outcome.json, "duration_ns"));
    }
    assert_int_equal(kernels, 4004);
    json_decref(timeline);
}

HOST_TEST(the_program_outlives_a_full_recording)
{
    struct outcome outcome = PROFILE(OWN_ICD, "--max-size", "0.5", "--", WORKLOAD, "long_run");
    ASSERT_EXIT(outcome, 0);
    assert_in_range(NUMBER_AT(outcome.json, "kernels.0.count"), 1, 3999);
    ASSERT_CONTAINS(TEXT_AT(outcome.json, "notes.0"), "stopped early");
}

HOST_TEST(checks_a_recording_as_it_reads_it)
{
    report_on(OWN_ICD, "tidy");
    size_t size;
    char *bytes = (char *)read_bytes(scratch("clarion-profile.recording"), &size);
    struct outcome cut = CLARION("profile", "--json", "--from", write_bytes("cut", bytes, 2 * CHUNK_ALIGNMENT + 5001));
    assert_in_range(NUMBER_AT(cut.json, "kernels.0.count"), 1, 49);
    ASSERT_CONTAINS(TEXT_AT(cut.json, "notes.0"), "cut short");

    bytes[2 * CHUNK_ALIGNMENT + 5001] ^= 1;
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "--from", write_bytes("flipped", bytes, size)), 2, "damaged at byte");
    bytes[offsetof(struct recording_header, version)]++;
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "--from", write_bytes("newer", bytes, size)), 2, "version 2");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "--from", write_text("other", "{}")), 2, "not a recording");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "--from", "absent"), 2, "absent");
}

/* Zeros are chunks that were claimed and never used. The sanitisers would need several times the memory. */
HOST_TEST(reads_a_recording_larger_than_the_usual_limit)
{
    if (IS_SANITISED)
        skip();
    ASSERT_EXIT(PROFILE(OWN_ICD, "--max-size", "2048", "-o", "large", "--", WORKLOAD, "tidy"), 0);
    assert_int_equal(truncate(scratch("large.recording"), (1 << 30) + CHUNK_ALIGNMENT), 0);
    struct outcome outcome = CLARION("profile", "--json", "--from", "large.recording");
    ASSERT_EXIT(outcome, 0);
    assert_int_equal(NUMBER_AT(outcome.json, "kernels.0.count"), 50);
}

HOST_TEST(a_mistake_loses_no_earlier_recording)
{
    const char *earlier = write_text("kept.recording", "earlier");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "-o", "kept", "--", "./absent"), 127, "./absent");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "-o", "kept", "--hook", "magic", "--", "true"), 2, "magic");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "-o", "kept", "--", "true"), 1, "no OpenCL call was recorded");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "-o", "kept", "--", "sh", "-c", "exit 7"), 7, "no OpenCL call");
    assert_string_equal(read_bytes(earlier, NULL), "earlier");
    ASSERT_ONE_LINE_ERROR(CLARION("profile", "-o", "absent/name", "--", "true"), 2, "cannot write");
}
