#include "device/cuda/module.h"

#include "toolchain/text.h"
#include "util/numbers.h"

#include <string.h>

/* CUDA 12.4 has PTX 8.4, and so on, though the minor version of PTX may lag. */
#define CUDA_MAJOR_BEYOND_PTX 4

/* From this capability on, a target that ends in "a" has instructions that later GPUs may lack. */
#define FIRST_MAJOR_WITH_OWN_INSTRUCTIONS 9
#define FIRST_CUDA_WITH_OWN_INSTRUCTIONS 12000

static cuda_result load_as_it_is(const char *ptx, cuda_module *module, struct load_log *log)
{
    enum cuda_load_option options[] = {CUDA_ERROR_LOG, CUDA_ERROR_LOG_SIZE};
    void *values[] = {log->text, (void *)(sizeof log->text - 1)};
    *log = (struct load_log){""};
    return cuda.load_module(module, ptx, ARRAY_LENGTH(options), options, values);
}

/* The compiler names the oldest version and target that its own code needs. Inline PTX may need all that the driver
 * and the GPU have. */
static cuda_result load_as_newest(const struct cuda_gpu *gpu, const char *ptx, cuda_module *module,
                                  struct load_log *log)
{
    const struct gpu_description *hardware = &gpu->common.base.description;
    const char *head = strstr(ptx, "\n.version "), *body = head ? strstr(head, "\n.address_size") : NULL;
    int version;
    if (!body || cuda.driver_version(&version) != CUDA_SUCCESS)
        return CUDA_INVALID_PTX;
    cuda_result result = CUDA_UNKNOWN_PTX_VERSION;
    for (int minor = version % 1000 / 10; minor >= 0 && result == CUDA_UNKNOWN_PTX_VERSION; minor--) {
        struct text newer = {0};
        text_print(&newer, "%.*s\n.version %d.%d\n.target sm_%u%u%s%s", (int)(head - ptx), ptx,
                   version / 1000 - CUDA_MAJOR_BEYOND_PTX, minor, hardware->capability_major,
                   hardware->capability_minor,
                   hardware->capability_major >= FIRST_MAJOR_WITH_OWN_INSTRUCTIONS &&
                           version >= FIRST_CUDA_WITH_OWN_INSTRUCTIONS
                       ? "a"
                       : "",
                   body);
        result = newer.failed ? CUDA_OUT_OF_MEMORY : load_as_it_is(text_string(&newer), module, log);
        text_free(&newer);
    }
    return result;
}

cuda_result load_ptx(const struct cuda_gpu *gpu, const char *ptx, cuda_module *module, struct load_log *log)
{
    cuda_result result = load_as_it_is(ptx, module, log);
    return result == CUDA_INVALID_PTX ? load_as_newest(gpu, ptx, module, log) : result;
}
