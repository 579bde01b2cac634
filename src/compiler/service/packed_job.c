/* A packed job is its job_request, and then each input's size as a uint64_t, its bytes and a NUL. */
#include "compiler/service/service.h"

#include "compiler/support/arena.h"
#include "compiler/support/fail.h"

#include <string.h>

struct bytes pack_job(const struct job *job)
{
    size_t size = sizeof job->request;
    for (size_t i = 0; i < job->request.input_count; i++)
        size += sizeof(uint64_t) + job->inputs[i].size + 1;
    char *packed = arena_allocate(size);
    char *end = mempcpy(packed, &job->request, sizeof job->request);
    for (size_t i = 0; i < job->request.input_count; i++) {
        end = mempcpy(end, &(uint64_t){job->inputs[i].size}, sizeof(uint64_t));
        end = mempcpy(end, job->inputs[i].data, job->inputs[i].size + 1);
    }
    return (struct bytes){packed, size};
}

/* The copy is aligned. */
static void *take(struct bytes *rest, size_t size)
{
    if (size > rest->size)
        fail("the saved job is cut short");
    void *copy = memcpy(arena_allocate(size), rest->data, size);
    *rest = (struct bytes){rest->data + size, rest->size - size};
    return copy;
}

struct job unpack_job(struct bytes packed)
{
    struct job job = {*(struct job_request *)take(&packed, sizeof job.request), NULL};
    job.inputs = NEW(struct bytes, job.request.input_count);
    for (size_t i = 0; i < job.request.input_count; i++) {
        job.inputs[i].size = *(uint64_t *)take(&packed, sizeof(uint64_t));
        job.inputs[i].data = take(&packed, job.inputs[i].size + 1);
    }
    return job;
}
