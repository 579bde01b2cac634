#include "device/cpu/observers.h"

#include "toolchain/files.h"
#include "toolchain/text.h"
#include "util/environment.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void show_to_profiler(const struct shown_code *code, const char *kernel_name)
{
    if (!environment_flag("CLARION_PERF_MAP", false))
        return;
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    /* The application's own JIT may write there too, and anybody may have made an entry of that name. */
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    struct text line = {0};
    text_print(&line, "%" PRIxPTR " %" PRIx64 " kernel.%s\n", (uintptr_t)code->start, code->size, kernel_name);
    struct stat status;
    if (!line.failed && fstat(file, &status) == 0 && status.st_uid == geteuid() && status.st_nlink == 1)
        write_all(file, line.data, line.size);
    text_free(&line);
    close(file);
}
