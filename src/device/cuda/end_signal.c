#include "device/cuda/end_signal.h"

#include "os/clock.h"

/* A stream that has faulted never rings, and under Windows one may not start until it is asked. */
#define NANOSECONDS_BETWEEN_QUESTIONS 20000

static bool provide_word(struct end_signal *signal)
{
    void *word;
    if (!signal->word && cuda.allocate_pinned(&word, sizeof *signal->word, CUDA_PINNED_MAPPED) == CUDA_SUCCESS) {
        signal->word = word;
        *signal->word = 0;
    }
    return signal->word != NULL;
}

uint32_t end_signal_arm(struct end_signal *signal, const struct gpu *gpu, cuda_stream stream)
{
    if (signal->is_broken)
        return 0;
    signal->last_ticket = signal->last_ticket % UINT32_MAX + 1;
    gpu_enter(gpu);
    signal->is_broken =
        !provide_word(signal) || cuda.write_word(stream, (void *)signal->word, signal->last_ticket, 0) != CUDA_SUCCESS;
    gpu_leave(CUDA_SUCCESS);
    signal->last_question = clock_nanoseconds();
    return signal->is_broken ? 0 : signal->last_ticket;
}

cuda_result end_signal_query(struct end_signal *signal, uint32_t ticket, struct gpu *gpu, cuda_stream stream)
{
    if (*signal->word == ticket)
        return CUDA_SUCCESS;
    uint64_t now = clock_nanoseconds();
    if (now - signal->last_question < NANOSECONDS_BETWEEN_QUESTIONS)
        return CUDA_NOT_READY;
    signal->last_question = now;
    return gpu_query(gpu, stream, NULL);
}
