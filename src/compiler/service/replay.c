#include "compiler/service/service.h"
#include "compiler/support/arena.h"
#include "compiler/support/fail.h"
#include "compiler/support/outputs.h"
#include "os/file.h"
#include "util/environment.h"

#include <errno.h>
#include <string.h>

void save_if_asked(const struct job *job)
{
    const char *folder = environment_text("CLARION_CC_SAVE");
    if (!folder)
        return;
    const char *name = job->request.kind == JOB_COMPILE_KERNEL ? job->inputs[0].data : "program";
    struct os_file file;
    bool is_open = os_file_open(&file, arena_format("%s/%s.job", folder, name), OS_FILE_WRITE_NEW);
    for (unsigned number = 2; !is_open && errno == EEXIST; number++)
        is_open = os_file_open(&file, arena_format("%s/%s-%u.job", folder, name, number), OS_FILE_WRITE_NEW);
    struct bytes packed = pack_job(job);
    if (!is_open || !os_file_write(file, packed.data, packed.size) || !os_file_close(file))
        fail("cannot save the job in %s: %s", folder, strerror(errno));
}

void replay(const char *path)
{
    struct job job = unpack_job(read_file(path));
    os_file_create(output_file_number(JOB_METADATA));
    os_file_create(output_file_number(JOB_INCLUDES));
    run_job(&job);
}
