/* clarion bench: what each device can do, side by side. */
#include "cli/bench/benchmarks.h"
#include "cli/commands.h"
#include "cli/support/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REPORT_VERSION = 1,
    /* A full run makes some 60 trials, and building, filling and checking take about as long as they do. */
    TRIALS_IN_BUDGET = 150,
    STEP_SECONDS = 120,
};

static double seconds = 30;
static bool quick, list_names;
static const char *only;

struct plan {
    const struct benchmark **chosen;
    size_t count;
    const struct device *device;
};

static bool is_named(const struct benchmark *benchmark, const char *word)
{
    const char *name = benchmark->name, *dot = strchr(name, '.');
    return strcmp(name, word) == 0 || (strlen(word) == (size_t)(dot - name) && string_starts_with(name, word));
}

static struct plan make_plan(void)
{
    bool *wanted = allocate(benchmark_count, sizeof *wanted);
    char *words = only ? string_format("%s", only) : NULL;
    for (char *rest = words, *word; (word = strsep(&rest, ","));) {
        bool known = false;
        for (size_t i = 0; i < benchmark_count; i++)
            if (is_named(&benchmarks[i], word))
                known = wanted[i] = true;
        if (!known)
            fail(STATUS_USAGE, "there is no benchmark or group '%s'; `clarion bench --list` shows them", word);
    }
    struct plan plan = {.chosen = allocate(benchmark_count, sizeof(void *))};
    for (size_t i = 0; i < benchmark_count; i++)
        if (wanted[i] || !only)
            plan.chosen[plan.count++] = &benchmarks[i];
    free(words);
    free(wanted);
    return plan;
}

static double in_units(const struct benchmark *benchmark, double rate)
{
    return benchmark->scale > 0 ? rate / benchmark->scale : 1e6 / rate;
}

static json_t *outcome(const struct benchmark *benchmark, const struct bench *bench)
{
    if (bench->skipped)
        return json_pack("{s:s, s:s}", "status", "skipped", "reason", bench->skipped);
    if (bench->wrong)
        return json_pack("{s:s, s:s, s:s}", "status", "wrong", "reason", bench->wrong, "method", bench->method);
    double slowest = in_units(benchmark, bench->best.lowest), fastest = in_units(benchmark, bench->best.highest);
    json_t *result = json_pack("{s:s, s:f, s:f, s:f, s:i, s:s}", "status", "ok", "median",
                               in_units(benchmark, bench->best.median), "min", fmin(slowest, fastest), "max",
                               fmax(slowest, fastest), "samples", (int)bench->best.samples, "method", bench->method);
    if (bench->sharing != SHARING_UNKNOWN)
        json_object_set_new(result, "zero_copy", json_boolean(bench->sharing == SHARING_ZERO_COPY));
    return result;
}

static void carry_plan(struct parcel *parcel, void *value)
{
    struct plan *plan = value;
    CARRY(parcel, quick);
    CARRY(parcel, seconds);
    CARRY(parcel, plan->count);
    if (parcel->is_delivered)
        plan->chosen = allocate(plan->count, sizeof(void *));
    for (size_t i = 0; i < plan->count; i++)
        carry_static(parcel, (void *)&plan->chosen[i]);
}

static json_t *run_step(struct session *session, size_t step, void *context)
{
    const struct benchmark *benchmark = ((const struct plan *)context)->chosen[step];
    struct bench bench = {
        .session = session, .quick = quick, .trial_seconds = quick ? 0.002 : seconds / TRIALS_IN_BUDGET};
    if (require(&bench, property(&bench, CL_DEVICE_COMPILER_AVAILABLE), "the device has no compiler"))
        benchmark->run(&bench, benchmark->choice);
    json_t *result = outcome(benchmark, &bench);
    free(bench.method);
    free(bench.wrong);
    free(bench.skipped);
    return result;
}

static void show_progress(const struct plan *plan, size_t step)
{
    if (step < plan->count)
        progress("%s: %s (%zu of %zu)", plan->device->label, plan->chosen[step]->name, step + 1, plan->count);
}

static void step_done(size_t step, json_t *result, void *context)
{
    const struct plan *plan = context;
    json_object_set_new(result, "name", json_text(plan->chosen[step]->name));
    json_object_set_new(result, "unit", json_text(plan->chosen[step]->unit));
    show_progress(plan, step + 1);
}

static json_t *measure_device(struct plan *plan, const struct device *device)
{
    plan->device = device;
    show_progress(plan, 0);
    json_t *entry = json_copy(device->summary);
    struct steps steps = {.count = plan->count,
                          .run = run_step,
                          .done = step_done,
                          .context = CARGO(*plan, carry_plan),
                          .seconds = STEP_SECONDS + seconds / 10};
    json_object_set_new(entry, "results", session_run(device, &steps));
    progress_clear();
    return entry;
}

static json_t *result_at(const json_t *device, size_t step)
{
    return json_array_get(json_object_get(device, "results"), step);
}

static json_t *cell(const json_t *result)
{
    if (!has_status(result, "ok"))
        return json_text(member_text(result, "status"));
    double median = json_real_value(json_object_get(result, "median"));
    double least = json_real_value(json_object_get(result, "min")),
           most = json_real_value(json_object_get(result, "max"));
    const json_t *zero_copy = json_object_get(result, "zero_copy");
    const char *sharing = json_is_true(zero_copy) ? " zero-copy" : " copied";
    return json_format("%7.*f ±%.0f%%%s", (median < 100) + (median < 10) + (median < 1), median,
                       100 * (most - least) / (most + least), zero_copy ? sharing : "");
}

static void print_results(const struct plan *plan, const json_t *devices)
{
    size_t i;
    json_t *device, *heading = json_pack("[s, s]", "Benchmark", "Unit"), *rows = json_pack("[o]", heading);
    json_array_foreach (devices, i, device) {
        printf("Device %lld: %s (%s)\n", member_integer(device, "index"), member_text(device, "name"),
               member_text(device, "platform"));
        json_array_append_new(heading, json_format("Device %lld", member_integer(device, "index")));
    }
    for (size_t step = 0; step < plan->count; step++) {
        json_t *row = json_pack("[s, s]", plan->chosen[step]->name, plan->chosen[step]->unit);
        json_array_foreach (devices, i, device)
            json_array_append_new(row, cell(result_at(device, step)));
        json_array_append_new(rows, row);
    }
    putchar('\n');
    print_table(rows);
    json_decref(rows);
    print_coloured(COLOUR_DIM, "\n%s\n",
                   quick ? "A quick run checks results. Its sizes are too small for its figures to mean anything."
                         : "Each figure is a median, with the spread of its samples. Every result was checked.");
}

static bool is_fault(const json_t *result)
{
    return !has_status(result, "ok skipped");
}

static void print_reason(const json_t *device, const json_t *result)
{
    printf("Device %lld, %s: ", member_integer(device, "index"), member_text(result, "name"));
    print_coloured(is_fault(result) ? COLOUR_RED : COLOUR_YELLOW, "%s", member_text(result, "status"));
    printf(": %s\n", member_text(result, "reason"));
    if (*member_text(result, "details"))
        print_indented(4, member_text(result, "details"));
}

static int run_plan(struct plan *plan)
{
    struct device_list list = devices_choose();
    json_t *devices = json_array(), *report = report_new("bench", REPORT_VERSION), *device;
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(devices, measure_device(plan, &list.devices[i]));
    json_object_set_new(report, "quick", json_boolean(quick));
    json_object_set_new(report, "devices", devices);
    if (shared_options.json)
        report_print(report);
    else
        print_results(plan, devices);

    bool faults = false;
    size_t i;
    json_array_foreach (devices, i, device) {
        for (size_t step = 0; step < plan->count; step++) {
            faults |= is_fault(result_at(device, step));
            if (!shared_options.json && json_object_get(result_at(device, step), "reason"))
                print_reason(device, result_at(device, step));
        }
    }
    json_decref(report);
    devices_free(&list);
    return faults ? STATUS_FAULT : STATUS_OK;
}

static int bench(int count, char **operands)
{
    (void)count;
    (void)operands;
    struct plan plan = make_plan();
    for (size_t i = 0; list_names && i < plan.count; i++)
        puts(plan.chosen[i]->name);
    int status = list_names ? STATUS_OK : run_plan(&plan);
    free((void *)plan.chosen);
    return status;
}

static const struct option options[] = {
    OPTION_DEVICE,
    {"only", 0, "NAMES", "these benchmarks or groups, separated by commas", .text = &only},
    {"list", 0, NULL, "print the benchmarks' names, and run nothing", .flag = &list_names},
    {"seconds", 0, "SECONDS", "about how long all the benchmarks take on one device (30)", .number = &seconds},
    {"quick", 0, NULL, "tiny sizes: check the results, without useful figures", .flag = &quick},
    OPTION_JSON,
    OPTION_TIMEOUT,
    {0},
};

static const struct example examples[] = {
    {"clarion bench", "every device, side by side"},
    {"clarion bench -d gpu --only memory,arithmetic.float", "one group and one benchmark, on the GPUs"},
    {"clarion bench --seconds 120 --json", "steadier figures, to keep"},
    {0},
};

const struct command bench_command = {
    .name = "bench",
    .summary = "measure what each device can do",
    .description = "Measures bandwidth, arithmetic, maths functions, atomics, transfers, launches, host threads and "
                   "small applications, and checks every result. The exit status is 1 if a result was wrong, or a "
                   "driver failed, crashed or hung.",
    .options = options,
    .examples = examples,
    .run = bench,
};
