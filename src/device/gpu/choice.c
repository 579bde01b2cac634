/* Which GPUs are offered, and why others are not. */
#include "device/gpu/backend.h"
#include "toolchain/inspection.h"
#include "util/environment.h"

#include <stdio.h>
#include <string.h>

static struct text left_out; /* words: a name, then its reason */

unsigned gpu_drivers(void)
{
    const char *choice = environment_text("CLARION_GPU");
    if (sizeof(void *) != sizeof(uint64_t) || !environment_flag("CLARION_GPU", !chosen_inspections()))
        return 0;
    if (choice && strcmp(choice, "vulkan") == 0)
        return GPU_DRIVER_VULKAN;
    return choice && strcmp(choice, "cuda") == 0 ? GPU_DRIVER_CUDA : GPU_DRIVER_CUDA | GPU_DRIVER_VULKAN;
}

void gpu_leave_out(const char *name, const char *reason)
{
    if (environment_flag("CLARION_LOG", false))
        fprintf(stderr, "clarion: the GPU %s is left out: %s\n", name, reason);
    text_add_word(&left_out, "%s", name);
    text_add_word(&left_out, "%s", reason);
}

const char *gpu_left_out(unsigned index, const char **name)
{
    unsigned place = 0;
    FOR_EACH_WORD (word, &left_out) {
        if (place++ == 2 * index + 1)
            return word;
        *name = word;
    }
    return NULL;
}
