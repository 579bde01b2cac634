#include "device/cuda/cuda.h"

#include "os/library.h"
#include "os/thread.h"
#include "util/environment.h"

#include <stdio.h>

struct cuda_library cuda;
static bool is_installed;

static void *find_symbol(void *library, const char *name)
{
    void *symbol = os_library_symbol(library, name);
    if (!symbol && is_installed && environment_flag("CLARION_LOG", false))
        fprintf(stderr, "clarion: no GPU device: NVIDIA's driver is too old to have %s\n", name);
    is_installed &= symbol != NULL;
    return symbol;
}

static void load_library(void)
{
    if (!(gpu_drivers() & GPU_DRIVER_CUDA))
        return;
    void *library = os_library_open(os_cuda_library, OS_LIBRARY_INSTALLED, NULL);
    if (!library)
        return;
    is_installed = true;
#define FIND(name, symbol, ...) cuda.name = (__typeof__(cuda.name))find_symbol(library, #symbol);
    CUDA_FUNCTIONS(FIND)
}

bool cuda_is_installed(void)
{
    static struct os_once once;
    os_once(&once, load_library);
    return is_installed;
}

struct gpu_message cuda_describe(cuda_result error)
{
    struct gpu_message message;
    const char *name, *text;
    if (cuda.error_name(error, &name) == CUDA_SUCCESS && cuda.error_text(error, &text) == CUDA_SUCCESS)
        snprintf(message.text, sizeof message.text, "%s (%s)", name, text);
    else
        snprintf(message.text, sizeof message.text, "CUDA's error %d", error);
    return message;
}
