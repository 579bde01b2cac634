/* The fake's streams and events. */
#include "parts.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct operation {
    struct operation *next;
    cuda_result (*function)(void *data);
    alignas(max_align_t) char data[];
};

struct cuda_stream {
    cuda_context context;
    pthread_mutex_t mutex;
    pthread_cond_t has_work;
    struct operation *first, *last; /* the first stays until it is over */
};

struct cuda_event {
    cuda_context context;
    bool is_timed;
    _Atomic unsigned pending;
    _Atomic double milliseconds;
};

static void *run_stream(void *argument)
{
    cuda_stream stream = argument;
    for (;;) {
        pthread_mutex_lock(&stream->mutex);
        while (!stream->first)
            pthread_cond_wait(&stream->has_work, &stream->mutex);
        struct operation *operation = stream->first;
        pthread_mutex_unlock(&stream->mutex);
        while (fake.is_paused)
            usleep(100);
        cuda_result result = stream->context->fault ? CUDA_SUCCESS : operation->function(operation->data);
        if (result != CUDA_SUCCESS)
            stream->context->fault = result;
        pthread_mutex_lock(&stream->mutex);
        stream->first = operation->next;
        pthread_mutex_unlock(&stream->mutex);
        free(operation);
    }
    return NULL;
}

cuda_result stream_add(cuda_stream stream, cuda_result (*function)(void *data), const void *data, size_t size)
{
    insist(stream && stream->context == current_context(), "a stream is used in its own context");
    struct operation *operation = malloc(sizeof *operation + size);
    *operation = (struct operation){.function = function};
    memcpy(operation->data, data, size);
    pthread_mutex_lock(&stream->mutex);
    *(stream->first ? &stream->last->next : &stream->first) = operation;
    stream->last = operation;
    pthread_cond_signal(&stream->has_work);
    pthread_mutex_unlock(&stream->mutex);
    return CUDA_SUCCESS;
}

cuda_result cuStreamCreate(cuda_stream *stream, unsigned flags)
{
    BEGIN(cuStreamCreate);
    insist(flags == CUDA_STREAM_NON_BLOCKING, "a stream ignores the application's default one");
    *stream = malloc(sizeof **stream);
    **stream = (struct cuda_stream){current_context(), PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, NULL};
    pthread_t thread;
    insist(pthread_create(&thread, NULL, run_stream, *stream) == 0, "a thread can be started");
    pthread_detach(thread);
    return CUDA_SUCCESS;
}

/* A real GPU does not need the core that is asking. */
static cuda_result answer_query(bool is_over)
{
    if (!is_over)
        sched_yield();
    if (current_context()->fault)
        return current_context()->fault;
    return is_over ? CUDA_SUCCESS : CUDA_NOT_READY;
}

cuda_result cuStreamQuery(cuda_stream stream)
{
    BEGIN(cuStreamQuery);
    insist(stream, "the default stream is left to the application");
    pthread_mutex_lock(&stream->mutex);
    bool is_over = !stream->first;
    pthread_mutex_unlock(&stream->mutex);
    return answer_query(is_over);
}

struct word_write {
    _Atomic unsigned *word;
    unsigned value;
};

static cuda_result write_word(void *data)
{
    const struct word_write *write = data;
    *write->word = write->value;
    return CUDA_SUCCESS;
}

cuda_result cuStreamWriteValue32_v2(cuda_stream stream, void *word, unsigned value, unsigned flags)
{
    BEGIN(cuStreamWriteValue32_v2);
    insist(!flags, "a word is written after a fence");
    return stream_add(stream, write_word, &(struct word_write){word, value}, sizeof(struct word_write));
}

cuda_result cuEventCreate(cuda_event *event, unsigned flags)
{
    BEGIN(cuEventCreate);
    *event = malloc(sizeof **event);
    **event = (struct cuda_event){.context = current_context(), .is_timed = !(flags & CUDA_EVENT_DISABLE_TIMING)};
    return CUDA_SUCCESS;
}

static cuda_result reach_event(void *data)
{
    cuda_event event = *(cuda_event *)data;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    event->pending--;
    return CUDA_SUCCESS;
}

cuda_result cuEventRecord(cuda_event event, cuda_stream stream)
{
    BEGIN(cuEventRecord);
    insist(event->context == current_context(), "an event is used in its own context");
    event->pending++;
    return stream_add(stream, reach_event, (const void *)&event, sizeof(cuda_event));
}

cuda_result cuEventDestroy_v2(cuda_event event)
{
    insist(!event->pending || current_context()->fault, "an event has been reached when it goes");
    free(event);
    return begin_call(FAKE_cuEventDestroy_v2);
}

static cuda_result wait_for_event(void *data)
{
    cuda_event event = *(cuda_event *)data;
    while (event->pending && !event->context->fault)
        usleep(100);
    return CUDA_SUCCESS;
}

cuda_result cuStreamWaitEvent(cuda_stream stream, cuda_event event, unsigned flags)
{
    BEGIN(cuStreamWaitEvent);
    insist(!flags, "a wait is an ordinary one");
    return stream_add(stream, wait_for_event, (const void *)&event, sizeof(cuda_event));
}

cuda_result cuEventQuery(cuda_event event)
{
    BEGIN(cuEventQuery);
    return answer_query(!event->pending);
}

cuda_result cuEventElapsedTime(float *milliseconds, cuda_event start, cuda_event end)
{
    BEGIN(cuEventElapsedTime);
    insist(start->is_timed && end->is_timed && !start->pending && !end->pending, "both events have a time");
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return CUDA_SUCCESS;
}
