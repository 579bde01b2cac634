#include "device/cuda/bell.h"

#include "os/clock.h"

/* A stream that has faulted never rings, and under Windows one may not start until it is asked. */
#define NANOSECONDS_BETWEEN_QUESTIONS 20000

static bool provide_word(struct bell *bell)
{
    void *word;
    if (!bell->word && cuda.allocate_pinned(&word, sizeof *bell->word, CUDA_PINNED_MAPPED) == CUDA_SUCCESS) {
        bell->word = word;
        *bell->word = 0;
    }
    return bell->word != NULL;
}

uint32_t bell_arm(struct bell *bell, const struct gpu *gpu, cuda_stream stream)
{
    if (bell->is_broken)
        return 0;
    bell->last_ticket = bell->last_ticket % UINT32_MAX + 1;
    gpu_enter(gpu);
    bell->is_broken =
        !provide_word(bell) || cuda.write_word(stream, (void *)bell->word, bell->last_ticket, 0) != CUDA_SUCCESS;
    gpu_leave(CUDA_SUCCESS);
    bell->last_question = clock_nanoseconds();
    return bell->is_broken ? 0 : bell->last_ticket;
}

cuda_result bell_query(struct bell *bell, uint32_t ticket, struct gpu *gpu, cuda_stream stream)
{
    if (*bell->word == ticket)
        return CUDA_SUCCESS;
    uint64_t now = clock_nanoseconds();
    if (now - bell->last_question < NANOSECONDS_BETWEEN_QUESTIONS)
        return CUDA_NOT_READY;
    bell->last_question = now;
    return gpu_query(gpu, stream, NULL);
}
