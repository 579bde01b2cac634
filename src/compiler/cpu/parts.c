#include "compiler/cpu/parts.h"

#include "compiler/support/fail.h"
#include "compiler/support/internals.h"
#include "compiler/support/map.h"
#include "compiler/support/outputs.h"
#include "os/machine.h"
#include "os/program.h"
#include "os/worker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_PART_SIZE = 1000, /* in instructions: a process costs as much as a hundred */
    MOST_WORKERS = 8,
    POLL_MILLISECONDS = 1,
};

struct part {
    value_list functions;
    unsigned size;
};

typedef ARRAY(struct part) part_list;

struct task {
    LLVMModuleRef module;
    const struct machine *machine;
    void (*finish)(const void *context);
    const void *context;
    const struct part *part;
    int file_number; /* It gets the bound on the stack as a uint64_t, and then the object. */
};

static int compare_sizes(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : strcmp(name_of(a->functions.items[0]), name_of(b->functions.items[0]));
}

/* The largest come first, so that the cores end together. */
static part_list divide(LLVMModuleRef module, LLVMValueRef kept)
{
    part_list parts = {0};
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function) || function == kept)
            continue;
        if (!parts.count || parts.items[parts.count - 1].size >= LEAST_PART_SIZE)
            PUSH(parts, {0});
        PUSH(parts.items[parts.count - 1].functions, function);
        parts.items[parts.count - 1].size += count_instructions(function);
    }
    if (parts.count)
        qsort(parts.items, parts.count, sizeof *parts.items, compare_sizes);
    return parts;
}

static void share(LLVMValueRef symbol)
{
    if (LLVMIsDeclaration(symbol))
        return;
    if (!*name_of(symbol))
        set_name(symbol, "clarion.shared");
    LLVMSetLinkage(symbol, LLVMExternalLinkage);
    LLVMSetVisibility(symbol, LLVMHiddenVisibility);
}

static void keep_only(LLVMModuleRef module, value_list functions)
{
    struct map kept = {0};
    FOR_EACH (function, functions)
        set_add(&kept, *function);
    FOR_EACH_FUNCTION (function, module)
        if (!map_get(&kept, function) && !LLVMIsDeclaration(function))
            delete_body(function);
}

static void compile_part(const void *argument, __attribute__((unused)) size_t size)
{
    const struct task *task = argument;
    keep_only(task->module, task->part->functions);
    FOR_EACH_GLOBAL (global, task->module)
        if (!LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMAvailableExternallyLinkage);
    task->finish(task->context);
    uint64_t stack_bytes = bound_stack(task->module);
    struct bytes object = emit_object(task->module, task->machine);
    if (!os_file_append(task->file_number, &stack_bytes, sizeof stack_bytes) ||
        !os_file_append(task->file_number, object.data, object.size))
        fail("the compiler cannot keep its files in memory: %s", strerror(errno));
}

/* A worker with the part that it is busy with, if any. */
struct seat {
    struct os_worker worker;
    struct task task;
};

static void start(struct seat *seat, const struct part *part)
{
    seat->task.part = part;
    seat->worker = (struct os_worker){0};
    if (!os_file_create(seat->task.file_number) ||
        !os_worker_start(&seat->worker, compile_part, &seat->task, sizeof seat->task))
        fail("cannot start a process for the compiler: %s", strerror(errno));
}

/* Returns the object. */
static const char *collect(struct seat *seat, uint64_t *stack_bytes)
{
    os_worker_stop(&seat->worker);
    if (seat->worker.status < 0)
        fail("the compiler crashed: signal %d, %s", -seat->worker.status, os_signal_meaning(-seat->worker.status));
    if (seat->worker.status > 0) /* It has said why. */
        _Exit(EXIT_FAILURE);
    const uint64_t *result = os_file_contents(seat->task.file_number, &(size_t){0});
    if (!result)
        fail("the compiler cannot keep its files in memory: %s", strerror(errno));
    *stack_bytes += *result;
    seat->task.part = NULL;
    return (const char *)(result + 1);
}

struct parts compile_apart(LLVMValueRef kept, const struct machine *machine, void (*finish)(const void *context),
                           const void *context)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kept);
    FOR_EACH_FUNCTION (function, module)
        share(function);
    FOR_EACH_GLOBAL (global, module)
        share(global);
    part_list parts = divide(module, kept);
    struct parts result = {{NEW(const char *, parts.count), parts.count, parts.count}, 0};
    struct seat seats[MOST_WORKERS];
    unsigned seat_count = smaller(MOST_WORKERS, os_allowance().core_count);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        seats[i].task = (struct task){module, machine, finish, context, NULL, FIRST_FREE_FILE_NUMBER + (int)i};
    for (unsigned started = 0, finished = 0, turn = 0; finished < parts.count;) {
        struct seat *seat = &seats[turn];
        turn = turn + 1 < seat_count ? turn + 1 : 0;
        if (seat->task.part && os_worker_wait(&seat->worker, POLL_MILLISECONDS)) {
            const char **object = &result.objects.items[seat->task.part - parts.items];
            *object = collect(seat, &result.stack_bytes);
            finished++;
        }
        if (!seat->task.part && started < parts.count)
            start(seat, &parts.items[started++]);
    }
    keep_only(module, (value_list){&kept, 1, 1});
    return result;
}
