#include "device/gpu/switchboard.h"

#include "abi/switchboard.h"
#include "device/children/family.h"
#include "device/gpu/backoff.h"
#include "device/gpu/memory.h"
#include "device/gpu/staging.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

enum answerer_state { ANSWERING, STOPPING, STOPPED };

struct answerer {
    struct gpu *gpu;
    struct mailbox *mailboxes;
    struct switchboard *on_gpu;
    struct lock lock; /* held while a call is answered */
    const struct launch_work *caller;
    _Atomic enum answerer_state state;

    /* The thread's own. */
    uint64_t call_count, awaited_words;
    struct text call; /* the bytes so far */

    struct switchboard first_values; /* last, since the shapes of the blocks follow */
};

static struct block_shape *shapes_of(struct answerer *answerer)
{
    return (struct block_shape *)(answerer + 1);
}

static struct block_shape shape_of(const struct module *module, const struct kernel_metadata *block)
{
    const struct argument_metadata *parameters = metadata_at(module, block->arguments);
    struct block_shape shape = {0};
    for (const struct argument_metadata *parameter = parameters; parameter < parameters + block->argument_count;
         parameter++) {
        size_t size = parameter->kind == ARGUMENT_IMAGE ? sizeof(uint64_t) : parameter->size; /* a handle */
        if (parameter->kind == ARGUMENT_LOCAL)
            shape.local_count++;
        else
            shape.capture_bytes = (unsigned)max_size(shape.capture_bytes, parameter->capture_offset + size);
    }
    return shape;
}

static int64_t enqueue(struct answerer *answerer, const struct driver_call *call)
{
    const uint64_t *wait_list = (const uint64_t *)(call + 1);
    const uint64_t *local_sizes = wait_list + (call->has_wait_list ? call->wait_count : 0);
    struct child_request request = {
        .queue = call->handle,
        .block = call->block,
        .range = call->has_range ? &call->range : NULL,
        .captures = call->has_range ? local_sizes + shapes_of(answerer)[call->block].local_count : NULL,
        .local_sizes = local_sizes,
        .wait_list = call->has_wait_list ? wait_list : NULL,
        .wait_count = call->wait_count,
        .wants_event = call->wants_event};
    return enqueue_child(answerer->caller, &request);
}

static uint64_t answer_caller(struct answerer *answerer, const struct driver_call *call)
{
    struct family *family = answerer->caller->family;
    switch (call->function) {
    case CALL_ENQUEUE: return (uint64_t)enqueue(answerer, call);
    case CALL_QUERY_BLOCK:
        return query_block(family, call->question, call->block, call->has_range ? &call->range : NULL);
    default: return act_on_event(family, call->question, call->handle, call->status, (uint64_t *)call->times);
    }
}

/* A kernel that faulted may have left a call behind. */
static uint64_t answer(struct answerer *answerer, const struct driver_call *call)
{
    lock_acquire(&answerer->lock);
    uint64_t result = answerer->caller ? answer_caller(answerer, call) : 0;
    lock_release(&answerer->lock);
    return result;
}

/* Only an enqueue can be too long for a mailbox, and so for the host's memory. */
static void empty_mailbox(struct answerer *answerer, struct mailbox *mailbox)
{
    if (!answerer->awaited_words && mailbox->words[0] <= MAILBOX_WORDS) {
        struct mailbox copy = *mailbox;
        mailbox->result = answer(answerer, (const struct driver_call *)copy.words);
        answerer->call_count++;
        return;
    }
    if (!answerer->awaited_words)
        answerer->awaited_words = mailbox->words[0];
    size_t count = min_size(answerer->awaited_words, MAILBOX_WORDS);
    text_append(&answerer->call, mailbox->words, count * sizeof *mailbox->words);
    answerer->awaited_words -= count;
    if (answerer->awaited_words)
        return;
    mailbox->result = answerer->call.failed ? (uint64_t)CLK_ENQUEUE_FAILURE
                                            : answer(answerer, (const struct driver_call *)answerer->call.data);
    text_free(&answerer->call);
    answerer->call_count++;
}

static void *answer_calls(void *data)
{
    struct answerer *answerer = data;
    os_thread_set_name("clarion-answers");
    for (struct backoff backoff = {0}; answerer->state == ANSWERING;) {
        struct mailbox *mailbox = &answerer->mailboxes[answerer->call_count % MAILBOX_COUNT];
        if (!__atomic_load_n(&mailbox->is_full, __ATOMIC_ACQUIRE)) {
            backoff_pause(&backoff);
            continue;
        }
        empty_mailbox(answerer, mailbox);
        __atomic_store_n(&mailbox->is_full, 0, __ATOMIC_RELEASE);
        backoff = (struct backoff){0};
    }
    answerer->state = STOPPED;
    return NULL;
}

static void free_answerer(struct answerer *answerer)
{
    if (answerer->mailboxes)
        gpu_release(&answerer->gpu->base.device, answerer->mailboxes);
    if (answerer->on_gpu)
        gpu_release(&answerer->gpu->base.device, answerer->on_gpu);
    text_free(&answerer->call);
    free(answerer);
}

static gpu_result set_up(struct answerer *answerer, const struct module *module)
{
    const struct program_metadata *program = module_metadata(module);
    struct region region = {sizeof(struct switchboard) + program->block_count * sizeof(struct block_shape), 1, 1};
    answerer->mailboxes = gpu_allocate_kind(answerer->gpu, MEMORY_PINNED, MAILBOX_COUNT * sizeof *answerer->mailboxes);
    answerer->on_gpu = gpu_allocate_kind(answerer->gpu, MEMORY_DEVICE, region.row_bytes);
    if (!answerer->mailboxes || !answerer->on_gpu)
        return GPU_OUT_OF_MEMORY;
    for (size_t index = 0; index < MAILBOX_COUNT; index++)
        answerer->mailboxes[index].is_full = 0;
    answerer->first_values.mailboxes = (uintptr_t)answerer->mailboxes;
    for (uint32_t block = 0; block < program->block_count; block++)
        shapes_of(answerer)[block] = shape_of(module, &module_kernels(module)[program->kernel_count + block]);
    return copy_and_wait(answerer->gpu, (struct copy_work){packed((char *)answerer->on_gpu, region),
                                                           packed((char *)&answerer->first_values, region), region});
}

gpu_result answerer_start(struct gpu *gpu, const struct module *module, uint64_t default_queue,
                          struct answerer **result)
{
    *result = NULL;
    struct answerer *answerer =
        calloc(1, sizeof *answerer + module_metadata(module)->block_count * sizeof(struct block_shape));
    if (!answerer)
        return GPU_OUT_OF_MEMORY;
    answerer->gpu = gpu;
    answerer->first_values.default_queue = default_queue;
    gpu_result outcome = set_up(answerer, module);
    if (outcome == GPU_SUCCESS && !os_thread_start(answer_calls, answerer, NULL))
        outcome = GPU_OUT_OF_MEMORY;
    if (outcome == GPU_SUCCESS)
        *result = answerer;
    else
        free_answerer(answerer);
    return outcome;
}

void answerer_connect(struct answerer *answerer, struct launch_work *launch)
{
    if (launch)
        launch->switchboard = answerer->on_gpu;
    lock_acquire(&answerer->lock);
    answerer->caller = launch;
    lock_release(&answerer->lock);
}

void answerer_stop(struct answerer *answerer)
{
    answerer->state = STOPPING;
    while (answerer->state != STOPPED)
        os_thread_yield();
    free_answerer(answerer);
}
