/* The calls of abi/enqueue.h, on NVIDIA's GPUs. A thread may wait here for any other that has started, even one of its
 * own warp, since each makes progress. */
#include "abi/switchboard.h"

#include "abi/primitives.h"
#include "builtins/types.h"

#define NAP_NANOSECONDS 2000

void fence_for_host(void) __asm__("llvm.nvvm.membar.sys");
void nap(uint nanoseconds) __asm__("llvm.nvvm.nanosleep");

struct line {
    volatile global struct mailbox *mailbox;
    uint used;
};

HELPER void await_answer(volatile global struct mailbox *mailbox)
{
    fence_for_host();
    mailbox->is_full = 1;
    while (mailbox->is_full) {
    }
    fence_for_host();
}

/* The last word is filled up with zeros. */
HELPER void send(private struct line *line, const uchar *bytes, ulong size)
{
#pragma nounroll
    for (ulong start = 0; start < size; start += sizeof(ulong)) {
        ulong word = 0;
        for (uint i = 0; i < sizeof(ulong); i++)
            word |= start + i < size ? (ulong)bytes[start + i] << 8 * i : 0;
        if (line->used == MAILBOX_WORDS) {
            await_answer(line->mailbox);
            line->used = 0;
        }
        line->mailbox->words[line->used++] = word;
    }
}

struct part {
    const void *bytes;
    ulong size;
};

__attribute__((noinline)) static ulong make_call(global struct switchboard *board, const struct part *parts, uint count)
{
    ulong number = atom_inc(&board->call_count);
    volatile global ulong *ended_calls = &board->ended_calls[number % MAILBOX_COUNT];
    while (*ended_calls != number / MAILBOX_COUNT)
        nap(NAP_NANOSECONDS);
    struct line line = {(global struct mailbox *)board->mailboxes + number % MAILBOX_COUNT, 0};
    fence_for_host();
#pragma nounroll
    for (uint i = 0; i < count; i++)
        send(&line, parts[i].bytes, parts[i].size);
    await_answer(line.mailbox);
    ulong result = line.mailbox->result;
    fence_for_host();
    *ended_calls = number / MAILBOX_COUNT + 1;
    return result;
}

/* A constructor of program-scope variables has none. */
HELPER global struct switchboard *find_board(void)
{
    return (global struct switchboard *)__clarion_switchboard();
}

HELPER ulong make_short_call(private struct driver_call *call)
{
    call->word_count = sizeof *call / sizeof(ulong);
    struct part whole = {call, sizeof *call};
    return find_board() ? make_call(find_board(), &whole, 1) : 0;
}

HELPER void set_range(private struct driver_call *call, const struct child_range *range)
{
    call->has_range = range != 0;
    if (range)
        call->range = *range;
}

long __gpu_clarion_enqueue(const struct child_request *request)
{
    global struct switchboard *board = find_board();
    if (!board)
        return CLK_ENQUEUE_FAILURE;
    struct driver_call call = {.function = CALL_ENQUEUE,
                               .handle = request->queue,
                               .block = request->block,
                               .has_wait_list = request->wait_list != 0,
                               .wait_count = request->wait_count,
                               .wants_event = request->wants_event};
    set_range(&call, request->range);
    struct block_shape shape = {0, 0};
    if (request->range)
        shape = ((global struct block_shape *)(board + 1))[request->block];
    struct part parts[] = {{&call, sizeof call},
                           {request->wait_list, request->wait_list ? request->wait_count * sizeof(ulong) : 0},
                           {request->local_sizes, shape.local_count * sizeof(ulong)},
                           {request->captures, shape.capture_bytes}};
    uint count = sizeof parts / sizeof *parts;
    for (uint i = 0; i < count; i++)
        call.word_count += (parts[i].size + sizeof(ulong) - 1) / sizeof(ulong);
    return make_call(board, parts, count);
}

ulong __gpu_clarion_default_queue(void)
{
    return find_board() ? find_board()->default_queue : 0;
}

uint __gpu_clarion_query_block(enum block_query query, ulong block, const struct child_range *range)
{
    struct driver_call call = {.function = CALL_QUERY_BLOCK, .question = query, .block = block};
    set_range(&call, range);
    return make_short_call(&call);
}

ulong __gpu_clarion_act_on_event(enum event_action action, ulong event, int status, ulong *times)
{
    struct driver_call call = {
        .function = CALL_ACT_ON_EVENT, .question = action, .handle = event, .status = status, .times = (ulong)times};
    return make_short_call(&call);
}
