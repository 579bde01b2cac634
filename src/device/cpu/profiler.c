#include "device/cpu/observers.h"

#include "os/file.h"
#include "os/process.h"
#include "toolchain/text.h"
#include "util/environment.h"

#include <inttypes.h>
#include <stdio.h>

void show_to_profiler(const struct shown_code *code, const char *kernel_name)
{
    if (!environment_flag("CLARION_PERF_MAP", false))
        return;
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%" PRIu32 ".map", os_process_id());
    /* The application's own JIT may write there too, and anybody may have made an entry of that name. */
    struct os_file file;
    if (!os_file_open(&file, path, OS_FILE_APPEND_TO_OWN))
        return;
    struct text line = {0};
    text_print(&line, "%" PRIxPTR " %" PRIx64 " kernel.%s\n", (uintptr_t)code->start, code->size, kernel_name);
    if (!line.failed)
        os_file_write(file, line.data, line.size);
    text_free(&line);
    os_file_close(file);
}
