/* Moving bytes between the host's memory and the device's. */
#include "cli/bench/benchmarks.h"

#include <string.h>

enum { PAGE = 4096 };

struct transfer {
    int choice;
    size_t size;
    uint32_t *source, *arrived; /* On the host. */
};

static bool is_to_host(int choice)
{
    return choice == COPY_FROM_DEVICE || choice == MAP_FROM_DEVICE || choice == MAP_HOST_POINTER;
}

static void *map(struct trial *trial, cl_mem buffer, cl_map_flags flags)
{
    cl_int error;
    void *mapped = cl.EnqueueMapBuffer(trial->bench->session->queue, buffer, CL_TRUE, flags, 0, trial->output_size, 0,
                                       NULL, NULL, &error);
    child_check(error, "clEnqueueMapBuffer");
    return mapped;
}

/* A kernel that adds 0 to the buffer comes between transfers, or a driver could leave the bytes on the host throughout.
 * Mapping is timed with a memcpy through the pointer, so that it does the same job as a copy. */
static void run(struct trial *trial)
{
    const struct transfer *transfer = trial->context;
    struct session *session = trial->bench->session;
    cl_command_queue queue = session->queue;
    void *mapped = NULL;
    switch (transfer->choice) {
    case COPY_TO_DEVICE:
        CHECKED(EnqueueWriteBuffer, queue, trial->output, CL_TRUE, 0, transfer->size, transfer->source, 0, NULL, NULL);
        break;
    case COPY_FROM_DEVICE: session_read(session, trial->input, transfer->size, transfer->arrived); break;
    case COPY_ON_DEVICE:
        CHECKED(EnqueueCopyBuffer, queue, trial->input, trial->output, 0, 0, transfer->size, 0, NULL, NULL);
        break;
    case MAP_TO_DEVICE:
        mapped = map(trial, trial->output, session->version >= 120 ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE);
        memcpy(mapped, transfer->source, transfer->size);
        break;
    default: mapped = map(trial, trial->input, CL_MAP_READ); memcpy(transfer->arrived, mapped, transfer->size);
    }
    if (mapped)
        CHECKED(EnqueueUnmapMemObject, queue, trial->output ? trial->output : trial->input, mapped, 0, NULL, NULL);
    enqueue(queue, &trial->launch);
}

static void reset(struct trial *trial)
{
    const struct transfer *transfer = trial->context;
    memset(transfer->arrived, 0, transfer->size);
    if (trial->output)
        zero_output(trial);
}

static void check(struct trial *trial)
{
    const struct transfer *transfer = trial->context;
    if (trial->output)
        session_read(trial->bench->session, trial->output, transfer->size, transfer->arrived);
    for (size_t i = 0; i < transfer->size / sizeof(uint32_t); i++)
        if (!expect(trial, i, transfer->arrived[i], pattern(i)))
            return;
}

/* No query tells. But if a kernel's write shows through a mapping made before it, the two are the same memory. */
static bool is_zero_copy(struct trial *trial, cl_mem buffer)
{
    cl_command_queue queue = trial->bench->session->queue;
    volatile uint32_t *mapped = map(trial, buffer, CL_MAP_READ);
    uint32_t before = *mapped;
    set_arguments(trial->launch.kernel, MEMORY(buffer), VALUES(1));
    enqueue(queue, &trial->launch);
    CHECKED(Finish, queue);
    bool shared = *mapped == before + 1;
    CHECKED(EnqueueUnmapMemObject, queue, buffer, (void *)mapped, 0, NULL, NULL);
    return shared;
}

static uint32_t *allocate_pages(struct session *session, size_t size)
{
    return (uint32_t *)round_up((uintptr_t)session_allocate(session, size + PAGE, 1), PAGE);
}

void bench_transfer(struct bench *bench, int choice)
{
    struct session *session = bench->session;
    size_t room = min_size(size_property(bench, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                           size_property(bench, CL_DEVICE_GLOBAL_MEM_SIZE) / 8);
    size_t size = bench->quick ? MIB : power_of_two_below(min_size(128 * MIB, max_size(room, MIB)));
    struct transfer transfer = {choice, size, allocate_pages(session, size), allocate_pages(session, size)};
    for (size_t i = 0; i < size / sizeof(uint32_t); i++)
        transfer.source[i] = pattern(i);

    bool maps = choice >= MAP_TO_DEVICE;
    cl_mem_flags flags = CL_MEM_READ_WRITE;
    if (maps)
        flags |= choice == MAP_HOST_POINTER ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR;
    struct trial trial = {.bench = bench,
                          .work = (double)size,
                          .run = run,
                          .reset = reset,
                          .check = check,
                          .output_size = size,
                          .context = &transfer};
    if (is_to_host(choice) || choice == COPY_ON_DEVICE)
        trial.input = session_buffer(session, flags, size, transfer.source);
    if (!is_to_host(choice))
        trial.output = session_buffer(session, flags, size, NULL);
    cl_mem buffer = trial.output ? trial.output : trial.input;
    trial.launch =
        (struct launch){session_kernel(session, bench_build(bench, "count.cl", "-DWIDTH=1"), "count"), {1}, 1};
    set_arguments(trial.launch.kernel, MEMORY(buffer), VALUES(0));
    trial_measure(&trial, "%zu MiB", size / MIB);
    if (maps)
        bench->sharing = is_zero_copy(&trial, buffer) ? SHARING_ZERO_COPY : SHARING_COPIED;
}
