/* A saved job is its job_request, and then each input's size as a uint64_t, its bytes and a NUL. */
#include "compiler/service/service.h"
#include "compiler/support/arena.h"
#include "compiler/support/fail.h"
#include "compiler/support/outputs.h"
#include "util/environment.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void save_if_asked(const struct job *job)
{
    const char *folder = environment_text("CLARION_CC_SAVE");
    if (!folder)
        return;
    const char *name = job->request.kind == JOB_COMPILE_KERNEL ? job->inputs[0].data : "program";
    FILE *file = fopen(arena_format("%s/%s.job", folder, name), "wbx");
    for (unsigned number = 2; !file && errno == EEXIST; number++)
        file = fopen(arena_format("%s/%s-%u.job", folder, name, number), "wbx");
    if (!file)
        fail("cannot save the job in %s: %m", folder);
    fwrite(&job->request, sizeof job->request, 1, file);
    for (size_t i = 0; i < job->request.input_count; i++) {
        fwrite(&(uint64_t){job->inputs[i].size}, sizeof(uint64_t), 1, file);
        fwrite(job->inputs[i].data, job->inputs[i].size + 1, 1, file);
    }
    fclose(file);
}

static void *take(struct bytes *rest, size_t size)
{
    if (size > rest->size)
        fail("the saved job is cut short");
    void *copy = memcpy(arena_allocate(size), rest->data, size);
    *rest = (struct bytes){rest->data + size, rest->size - size};
    return copy;
}

void replay(const char *path)
{
    struct bytes rest = read_file(path);
    struct job job = {*(struct job_request *)take(&rest, sizeof job.request), NULL};
    job.inputs = NEW(struct bytes, job.request.input_count);
    for (size_t i = 0; i < job.request.input_count; i++) {
        job.inputs[i].size = *(uint64_t *)take(&rest, sizeof(uint64_t));
        job.inputs[i].data = take(&rest, job.inputs[i].size + 1);
    }
    os_file_create(output_file_number(JOB_METADATA));
    os_file_create(output_file_number(JOB_INCLUDES));
    run_job(&job);
}
