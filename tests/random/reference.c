#include "reference.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "generator/text.h"
#include "support/settings.h"

#define STACK_BYTES (1 << 20)
#define TIME_LIMIT_SECONDS 120
#define RETURNED (-1)

__asm__(".pushsection .rodata\nhost_prelude: .incbin \"" HOST_PRELUDE_PATH "\"\n.byte 0\n.popsection");
extern const char host_prelude[] __attribute__((visibility("hidden")));

/* As in host_prelude.h. */
struct work_item {
    size_t global_size[3], global_offset[3], group_count[3], group_id[3], local_size[3], local_id[3], global_id[3];
    size_t member, member_count;
    void (*wait)(int place);
};

struct coroutine {
    struct work_item item;
    ucontext_t context;
    int waiting_at;
};

struct job {
    struct kernel *const *kernels;
    struct results *results;
    size_t count;
    bool quiet, flushes;
};

/* makecontext cannot pass pointers. */
static struct {
    void (*enter)(void **arguments);
    void **arguments;
    struct work_item **current_item;
    struct coroutine *running;
    ucontext_t context;
} scheduler;

static void write_types(FILE *file)
{
    static const unsigned lane_counts[] = {1, 2, 3, 4, 8, 16};
    for (size_t i = 0; i < sizeof lane_counts / sizeof *lane_counts; i++) {
        unsigned lanes = lane_counts[i];
        fprintf(file, "#define vload%u(...) VECTOR_LOAD(%u, __VA_ARGS__)\n", lanes, lanes);
        fprintf(file, "#define vstore%u(...) VECTOR_STORE(%u, __VA_ARGS__)\n", lanes, lanes);
        for (enum scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
            const char *name = type_name((struct type){scalar, lanes}), *component = type_name(SCALAR_TYPE(scalar));
            if (lanes > 1)
                fprintf(file, "typedef VECTOR_OF(%s, %u) %s;\n", component, lanes, name);
            fprintf(file, "#define as_%s(value) REINTERPRET(%s, value)\n", name, name);
            fprintf(file, "#define convert_%s(value) __builtin_convertvector(value, %s)\n", name, name);
            if (!is_real(scalar))
                fprintf(file, "DEFINE_INTEGER_FUNCTIONS(%s, %s, %s, %u)\n", name, component,
                        type_name(SCALAR_TYPE(integer_of_size(scalar_size(scalar), false))), lanes);
        }
    }
}

static void write_kernel(FILE *file, const struct kernel *kernel)
{
    fprintf(file, "#line 1 \"%s\"\n%s\n", kernel->name, render(kernel->source));
    fprintf(file, "void enter_%s(void **arguments) { %s(", kernel->name, kernel->name);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        const char *cast = parameter->kind == PARAMETER_VALUE ? text("*(%s *)", parameter->declared_type) : "";
        fprintf(file, "%s%sarguments[%u]", i ? ", " : "", cast, i);
    }
    fprintf(file, "); }\n");
}

static bool run_clang(const char *source_path, const char *library_path)
{
    const char *arguments[] = {
        CLANG_PATH,
#ifdef __aarch64__
        "--target=aarch64-linux-gnu", /* under emulation, clang is the host's */
        "-mno-outline-atomics",
#endif
        "-x",
        "c",
        source_path,
        "-o",
        library_path,
        "-O0",
        "-w",
        "-fPIC",
        "-shared",
        "-nostdlib",
        "-l:libm.so.6",
        "-fsigned-char",
        "-ffp-contract=off",
        "-fsanitize=undefined",
        "-fno-sanitize=function,alignment,float-cast-overflow",
        "-fno-strict-float-cast-overflow",
        "-fsanitize-trap=all",
        NULL,
    };
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) != 0)
        errx(EXIT_FAILURE, "cannot run %s", arguments[0]);
    return waitpid(child, &status, 0) == child && status == 0;
}

static void *compile(const struct job *job)
{
    const char *folder = getenv("TMPDIR");
    char *scratch = (char *)text("%s/random-kernels-XXXXXX", folder ? folder : "/tmp");
    if (!mkdtemp(scratch))
        err(EXIT_FAILURE, "cannot create %s", scratch);
    const char *source_path = text("%s/kernels.c", scratch), *library_path = text("%s/kernels.so", scratch);
    FILE *file = fopen(source_path, "w");
    if (!file)
        err(EXIT_FAILURE, "cannot write %s", source_path);
    fputs(host_prelude, file);
    write_types(file);
    for (size_t i = 0; i < job->count; i++)
        write_kernel(file, job->kernels[i]);
    fclose(file);

    void *library = NULL;
    if (run_clang(source_path, library_path) && !(library = dlopen(library_path, RTLD_NOW)))
        warnx("%s", dlerror());
    unlink(source_path);
    unlink(library_path);
    rmdir(scratch);
    return library;
}

static void wait_at(int place)
{
    scheduler.running->waiting_at = place;
    swapcontext(&scheduler.running->context, &scheduler.context);
}

static void run_item(void)
{
    scheduler.enter(scheduler.arguments);
    wait_at(RETURNED);
}

static void start_item(struct coroutine *coroutine, const struct range *range, struct work_item group, size_t member,
                       void *stack)
{
    coroutine->item = group;
    coroutine->item.member = member;
    for (int i = 0; i < 3; i++) {
        coroutine->item.local_id[i] = member % group.local_size[i];
        coroutine->item.global_id[i] =
            range->offset[i] + group.group_id[i] * range->local[i] + coroutine->item.local_id[i];
        member /= group.local_size[i];
    }
    getcontext(&coroutine->context);
    coroutine->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(&coroutine->context, run_item, 0);
}

/* Runs each member up to its next barrier, again and again. */
static bool run_members(struct coroutine *members, size_t count)
{
    do {
        for (size_t i = 0; i < count; i++) {
            scheduler.running = &members[i];
            *scheduler.current_item = &members[i].item;
            swapcontext(&scheduler.context, &members[i].context);
            if (members[i].waiting_at != members[0].waiting_at)
                return false;
        }
    } while (members[0].waiting_at != RETURNED);
    return true;
}

/* Returns false for a number past the last group. */
static bool describe_group(const struct range *range, size_t number, struct work_item *group)
{
    *group = (struct work_item){.member_count = 1, .wait = wait_at};
    for (int i = 0; i < 3; i++) {
        group->global_size[i] = range->global[i];
        group->global_offset[i] = range->offset[i];
        group->group_count[i] = (range->global[i] + range->local[i] - 1) / range->local[i];
        group->group_id[i] = number % group->group_count[i];
        number /= group->group_count[i];
        size_t left = range->global[i] - group->group_id[i] * range->local[i];
        group->local_size[i] = left < range->local[i] ? left : range->local[i];
        group->member_count *= group->local_size[i];
    }
    return number == 0;
}

static bool run_range(const struct range *range, char *stacks)
{
    static struct coroutine members[MAX_GROUP_ITEMS];
    struct work_item group;
    for (size_t number = 0; describe_group(range, number, &group); number++) {
        for (size_t i = 0; i < group.member_count; i++)
            start_item(&members[i], range, group, i, stacks + i * STACK_BYTES);
        if (!run_members(members, group.member_count))
            return false;
    }
    return true;
}

static void flush_denormals(void)
{
#ifdef __aarch64__
    __asm__ volatile("msr fpcr, %0" : : "r"(1UL << 24));
#else
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

static bool run_job(void *argument)
{
    const struct job *job = argument;
    if (job->quiet && !freopen("/dev/null", "w", stderr))
        return false;
    alarm(TIME_LIMIT_SECONDS);
    void *library = compile(job);
    if (!library)
        return false;
    if (job->flushes)
        flush_denormals();
    char *stacks = map_shared((size_t)MAX_GROUP_ITEMS * STACK_BYTES);
    scheduler.current_item = dlsym(library, "current_item");
    for (size_t i = 0; i < job->count; i++) {
        scheduler.enter = (void (*)(void **))dlsym(library, text("enter_%s", job->kernels[i]->name));
        scheduler.arguments = job->results[i].memory;
        if (!run_range(&job->kernels[i]->range, stacks)) {
            warnx("only some work-items of a group reach a barrier");
            return false;
        }
    }
    return true;
}

bool run_reference(struct kernel *const *kernels, struct results *results, size_t count, bool quiet)
{
    struct job job = {kernels, results, count, quiet, false};
    return run_with_settings(CPU_SETTINGS(DEFAULT_CPU_LEVEL, DEFAULT_WIDTH), run_job, &job);
}

bool run_flushing_reference(struct kernel *kernel, struct results *results)
{
    struct job job = {&kernel, results, 1, true, true};
    return run_with_settings(CPU_SETTINGS(DEFAULT_CPU_LEVEL, DEFAULT_WIDTH), run_job, &job);
}
