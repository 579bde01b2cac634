#include "device/gpu/end_signal.h"

#include "os/clock.h"

/* A timeline that has faulted never writes it, and under Windows one may not start until it is asked. */
#define NANOSECONDS_BETWEEN_QUESTIONS 20000

static bool provide_word(struct end_signal *signal, struct gpu *gpu)
{
    void *word;
    if (!signal->word && gpu->backend->allocate(gpu, MEMORY_PINNED, sizeof *signal->word, &word) == GPU_SUCCESS) {
        signal->word = word;
        *signal->word = 0;
    }
    return signal->word != NULL;
}

uint32_t end_signal_arm(struct end_signal *signal, struct gpu *gpu, void *timeline)
{
    if (signal->is_broken || !gpu->backend->write_word)
        return 0;
    signal->last_ticket = signal->last_ticket % UINT32_MAX + 1;
    signal->is_broken = !provide_word(signal, gpu) || gpu->backend->write_word(gpu, timeline, (void *)signal->word,
                                                                               signal->last_ticket) != GPU_SUCCESS;
    signal->last_question = clock_nanoseconds();
    return signal->is_broken ? 0 : signal->last_ticket;
}

gpu_result end_signal_poll(struct end_signal *signal, uint32_t ticket, struct gpu *gpu, void *timeline)
{
    if (*signal->word == ticket)
        return GPU_SUCCESS;
    uint64_t now = clock_nanoseconds();
    if (now - signal->last_question < NANOSECONDS_BETWEEN_QUESTIONS)
        return GPU_NOT_READY;
    signal->last_question = now;
    return gpu_poll(gpu, timeline, NULL);
}
