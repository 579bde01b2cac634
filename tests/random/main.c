/* Checks random kernels against the same code compiled as host C. See docs/contributors/testing.md. */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "generator/chance.h"
#include "generator/text.h"
#include "reduce.h"
#include "reference.h"

static const char usage[] = "usage: random-kernels [OPTION...] FIRST[-LAST]\n"
                            "\n"
                            "Runs each seed's kernel at every width, and saves one that fails as random-SEED.cl.\n"
                            "\n"
                            "  --device TYPE  cpu, the default, or gpu, which has no levels\n"
                            "  --width N      only this width; 0 is the compiler's choice\n"
                            "  --level NAME   only this CPU level; without it, each width gets another level\n"
                            "  --all-levels   each width at every CPU level of this machine\n"
                            "  --rotate       only one width and level for each kernel, changing with the seed\n"
                            "  --jobs N       processes side by side\n"
                            "  --reduce       shrink a kernel that fails before saving it\n"
                            "  --print        print the kernels, and run nothing\n"
                            "  --source FILE  run this edited source with the seed's launch and data\n";

static const unsigned all_widths[] = {DEFAULT_WIDTH, 1, 4, 8, 16, 32};

struct options {
    uint64_t first, last;
    cl_device_type device_type;
    unsigned widths[COUNT_OF(all_widths)], width_count;
    enum cpu_level levels[CPU_LEVEL_COUNT];
    unsigned level_count, jobs;
    bool all_levels, rotate, reduce, print;
    const char *source_path;
};

struct tally {
    _Atomic uint64_t programs_taken, kernels, runs, failures, open;
};

static const char *describe_sizes(const char *name, const size_t sizes[3], unsigned dimensions)
{
    const char *written = text("%s %zu", name, sizes[0]);
    for (unsigned i = 1; i < dimensions; i++)
        append(&written, ",%zu", sizes[i]);
    return written;
}

static void print_kernel(FILE *file, const struct kernel *kernel)
{
    const struct range *range = &kernel->range;
    fprintf(file, "/* Seed %" PRIu64 ": %s; %s; %s\n * Options: %s\n", kernel->seed,
            describe_sizes("global size", range->global, range->dimensions),
            range->has_local_size ? describe_sizes("local size", range->local, range->dimensions) : "no local size",
            describe_sizes("offset", range->offset, range->dimensions), kernel->options);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        if (parameter->kind != PARAMETER_VALUE || parameter->size > sizeof(uint64_t))
            continue;
        uint64_t bits = 0;
        memcpy(&bits, parameter->contents, parameter->size);
        fprintf(file, " * %s = %#" PRIx64 "\n", parameter->name, bits);
    }
    fprintf(file, " */\n%s", render(kernel->source));
}

static void report_failure(const struct options *options, struct kernel *kernel, struct settings settings,
                           struct verdict verdict)
{
    const char *where =
        settings.device_type == CL_DEVICE_TYPE_GPU
            ? text("--width %u --device gpu %" PRIu64, settings.width, kernel->seed)
            : text("--width %u --level %s %" PRIu64, settings.width, cpu_level_name(settings.level), kernel->seed);
    printf("FAILED %s: %s\n", where, verdict.reason);
    if (options->source_path)
        return;
    if (options->reduce)
        reduce_kernel(kernel, settings, &verdict);
    const char *path = text("random-%" PRIu64 ".cl", kernel->seed);
    FILE *file = fopen(path, "w");
    if (!file)
        err(EXIT_FAILURE, "cannot write %s", path);
    fprintf(file, "// random-kernels --source %s %s\n// %.*s\n", path, where, (int)strcspn(verdict.reason, "\n"),
            verdict.reason);
    print_kernel(file, kernel);
    fclose(file);
}

static size_t choose_settings(const struct options *options, uint64_t program, struct settings *settings)
{
    size_t count = 0;
    /* Options alternate between programs, so each pair gets the same settings. */
    uint64_t turn = program / 2;
    for (unsigned width = 0; width < options->width_count; width++) {
        if (options->rotate && width != turn % options->width_count)
            continue;
        unsigned chosen_level = (unsigned)((turn / options->width_count + width) % options->level_count);
        for (unsigned level = 0; level < options->level_count; level++)
            if (options->all_levels || level == chosen_level)
                settings[count++] =
                    (struct settings){options->levels[level], options->widths[width], options->device_type};
    }
    return count;
}

static void check_kernels(const struct options *options, struct kernel **kernels, size_t count,
                          struct results *expected, struct tally *tally)
{
    struct settings settings[COUNT_OF(all_widths) * CPU_LEVEL_COUNT];
    size_t setting_count = choose_settings(options, kernels[0]->seed / SEEDS_PER_PROGRAM, settings);
    bool has_failed[SEEDS_PER_PROGRAM] = {0};
    for (size_t setting = 0; setting < setting_count; setting++) {
        struct verdict verdicts[SEEDS_PER_PROGRAM];
        run_trial(settings[setting], kernels, expected, count, verdicts);
        tally->runs += count;
        for (size_t i = 0; i < count; i++) {
            tally->open += verdicts[i].outcome == OUTCOME_OPEN;
            if (verdicts[i].outcome < OUTCOME_WRONG || has_failed[i])
                continue;
            struct kernel copy = *kernels[i];
            report_failure(options, &copy, settings[setting], verdicts[i]);
            has_failed[i] = true;
            tally->failures++;
        }
    }
}

static void check_program(const struct options *options, struct kernel **kernels, size_t count, struct tally *tally)
{
    struct results expected[SEEDS_PER_PROGRAM];
    for (size_t i = 0; i < count; i++)
        expected[i] = map_results(kernels[i]);
    if (run_reference(kernels, expected, count, count > 1)) {
        check_kernels(options, kernels, count, expected, tally);
    } else if (count > 1) {
        for (size_t i = 0; i < count; i++)
            check_program(options, &kernels[i], 1, tally);
    } else {
        printf("FAILED %" PRIu64 ": the kernel is not valid as host C\n", kernels[0]->seed);
        tally->failures++;
    }
    for (size_t i = 0; i < count; i++)
        unmap_results(kernels[i], &expected[i]);
}

static const char *read_source(const char *path)
{
    char *contents = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&contents, &capacity, '\0', file) < 0)
        err(EXIT_FAILURE, "cannot read %s", path);
    fclose(file);
    const char *source = text("%s", contents);
    free(contents);
    return source;
}

static void work(const struct options *options, struct tally *tally)
{
    for (;;) {
        uint64_t first = (options->first / SEEDS_PER_PROGRAM + tally->programs_taken++) * SEEDS_PER_PROGRAM;
        if (first > options->last)
            return;
        struct kernel *kernels[SEEDS_PER_PROGRAM];
        size_t count = 0;
        for (uint64_t seed = first; seed < first + SEEDS_PER_PROGRAM; seed++)
            if (seed >= options->first && seed <= options->last)
                kernels[count++] = generate_kernel(seed, options->device_type == CL_DEVICE_TYPE_CPU);
        if (count > 0 && options->source_path)
            kernels[0]->source = read_source(options->source_path);
        if (count > 0)
            check_program(options, kernels, count, tally);
        tally->kernels += count;
        release_pool();
    }
}

__attribute__((noreturn)) static void reject(const char *argument)
{
    fprintf(stderr, "random-kernels: cannot use '%s'\n%s", argument, usage);
    exit(2);
}

/* Without `rest`, nothing may follow the number. */
static uint64_t parse_number(const char *digits, const char **rest)
{
    char *end = NULL;
    uint64_t number = strtoull(digits, &end, 10);
    if (end == digits || number > INT64_MAX || (*end && !rest))
        reject(digits);
    if (rest)
        *rest = end;
    return number;
}

static void choose_levels(struct options *options, const char *name)
{
    options->level_count = 0;
    for (enum cpu_level level = 0; level < CPU_LEVEL_COUNT; level++)
        if (cpu_level_is_available(level) && (!name || strcmp(name, cpu_level_name(level)) == 0))
            options->levels[options->level_count++] = level;
    if (options->level_count == 0)
        errx(2, "this processor has no level '%s'", name);
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'}, {"width", required_argument, NULL, 'w'},
        {"level", required_argument, NULL, 'l'},  {"all-levels", no_argument, NULL, 'a'},
        {"rotate", no_argument, NULL, 'o'},       {"jobs", required_argument, NULL, 'j'},
        {"reduce", no_argument, NULL, 'r'},       {"print", no_argument, NULL, 'p'},
        {"source", required_argument, NULL, 's'}, {0},
    };
    struct options options = {.device_type = CL_DEVICE_TYPE_CPU, .width_count = COUNT_OF(all_widths), .jobs = 1};
    memcpy(options.widths, all_widths, sizeof all_widths);
    choose_levels(&options, NULL);
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 'd': options.device_type = device_type_named(optarg); break;
        case 'w':
            options.widths[0] = (unsigned)parse_number(optarg, NULL);
            options.width_count = 1;
            break;
        case 'l': choose_levels(&options, optarg); break;
        case 'a': options.all_levels = true; break;
        case 'o': options.rotate = true; break;
        case 'j': options.jobs = (unsigned)parse_number(optarg, NULL); break;
        case 'r': options.reduce = true; break;
        case 'p': options.print = true; break;
        case 's': options.source_path = optarg; break;
        default: reject(argv[optind - 1]);
        }
    }
    if (options.device_type == CL_DEVICE_TYPE_GPU) {
        options.levels[0] = DEFAULT_CPU_LEVEL;
        options.level_count = 1;
    }
    if (optind != argc - 1) {
        fputs(usage, stderr);
        exit(2);
    }
    const char *rest = NULL;
    options.first = parse_number(argv[optind], &rest);
    options.last = *rest == '-' ? parse_number(rest + 1, NULL) : parse_number(argv[optind], NULL);
    if (options.last < options.first || (options.source_path && options.last != options.first))
        reject(argv[optind]);
    return options;
}

static bool has_gpu(void *unused)
{
    (void)unused;
    cl_device_id devices[MAX_TEST_DEVICES];
    return find_test_devices(CL_DEVICE_TYPE_GPU, devices) > 0;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (options.print) {
        for (uint64_t seed = options.first; seed <= options.last; seed++) {
            print_kernel(stdout, generate_kernel(seed, options.device_type == CL_DEVICE_TYPE_CPU));
            release_pool();
        }
        return EXIT_SUCCESS;
    }

    if (options.device_type == CL_DEVICE_TYPE_GPU && !run_with_settings(GPU_SETTINGS(DEFAULT_WIDTH), has_gpu, NULL))
        return EXIT_SKIPPED;

    struct tally *tally = map_shared(sizeof *tally);
    for (unsigned job = 0; job < options.jobs; job++) {
        if (fork() == 0) {
            work(&options, tally);
            return EXIT_SUCCESS;
        }
    }
    while (wait(NULL) > 0)
        continue;
    uint64_t wanted = options.last - options.first + 1;
    printf("%" PRIu64 " of %" PRIu64 " kernels were checked, in %" PRIu64 " runs: %" PRIu64 " failed\n", tally->kernels,
           wanted, tally->runs, tally->failures);
    if (tally->open)
        printf("%" PRIu64 " runs could not be judged, since the device does not keep denormals\n", tally->open);
    return tally->kernels == wanted && tally->failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
