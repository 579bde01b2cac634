#include "device/cuda/program.h"

#include "abi/gpu_launch.h"
#include "device/cuda/module.h"
#include "device/cuda/textures.h"
#include "device/gpu/memory.h"
#include "device/gpu/program.h"

struct cuda_variant {
    struct gpu_variant common; /* whose code is a module */
    cuda_function function;
    size_t static_shared_bytes;
    _Atomic bool has_all_shared_memory;
};

static const struct cuda_gpu *owner_of(const struct gpu_variant *variant)
{
    return (const struct cuda_gpu *)variant->gpu;
}

static bool load(struct gpu_variant *variant, const char *code, struct text *log)
{
    struct cuda_variant *loaded = (struct cuda_variant *)variant;
    struct load_log messages;
    cuda_module module = NULL;
    int shared_bytes = 0;
    cuda_enter(variant->gpu);
    cuda_result result = load_ptx(owner_of(variant), code + variant->kernel.ptx, &module, &messages);
    bool has_module = result == CUDA_SUCCESS;
    if (has_module)
        result = cuda.find_function(&loaded->function, module, code + variant->kernel.entry_name);
    if (result == CUDA_SUCCESS)
        result = cuda.function_attribute(&shared_bytes, CUDA_STATIC_SHARED_BYTES, loaded->function);
    loaded->static_shared_bytes = (size_t)shared_bytes;
    variant->code = module;
    if (cuda_leave(result) == GPU_SUCCESS)
        return true;
    if (has_module)
        gpu_release_code(variant->gpu, module);
    text_print(log, "error: cannot load kernel %s: %s%s%s\n", variant->base.request.name, cuda_describe(result).text,
               *messages.text ? ": " : "", messages.text);
    return false;
}

static uint64_t groups_per_block(const struct gpu_variant *variant, int axis)
{
    return variant->kernel.further_groups[axis] + 1;
}

/* Moves on to the next grid of a range that is beyond CUDA's limits. False after the last. */
static bool next_grid(const struct gpu_variant *variant, struct gpu_launch *header)
{
    for (int axis = 0; axis < 3; axis++) {
        uint32_t dimension = variant->kernel.axis[axis];
        header->first_group[dimension] += owner_of(variant)->max_grid[axis] * groups_per_block(variant, axis);
        if (header->first_group[dimension] < header->range.group_count[dimension])
            return true;
        header->first_group[dimension] = 0;
    }
    return false;
}

cuda_result for_each_grid(const struct launch_work *launch,
                          cuda_result (*take)(const struct cuda_grid *grid, void *data), void *data)
{
    const struct gpu_variant *variant = launch->code;
    const uint32_t whole_group[3] = {(uint32_t)size_product(launch->range.local_size), 1, 1};
    const uint32_t *block = variant->kernel.block[0] ? variant->kernel.block : whole_group;
    struct {
        struct gpu_launch header;
        uint64_t textures[MAX_TEXTURES];
    } first = {.header = {.range = launch->range, .switchboard = launch->switchboard}};
    textures_find(launch, first.textures);
    void *parameters[] = {&first, (void *)launch->arguments};
    struct cuda_grid grid = {((const struct cuda_variant *)variant)->function,
                             .threads = {block[0], block[1], block[2]}, launch->shared_bytes, parameters};
    cuda_result result;
    do {
        for (int axis = 0; axis < 3; axis++) {
            uint32_t dimension = variant->kernel.axis[axis];
            uint64_t groups = launch->range.group_count[dimension] - first.header.first_group[dimension];
            grid.blocks[axis] = (unsigned)min_size(divide_up(groups, groups_per_block(variant, axis)),
                                                   owner_of(variant)->max_grid[axis]);
        }
        result = take(&grid, data);
    } while (result == CUDA_SUCCESS && next_grid(variant, &first.header));
    return result;
}

static cuda_result launch_grid(const struct cuda_grid *grid, void *stream)
{
    const unsigned *blocks = grid->blocks, *threads = grid->threads;
    return cuda.launch(grid->function, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2],
                       grid->shared_bytes, stream, grid->parameters, NULL);
}

gpu_result cuda_launch(struct gpu *gpu, void *timeline, const struct launch_work *launch)
{
    cuda_enter(gpu);
    cuda_result result = textures_before_launch(launch, timeline);
    return cuda_leave(result == CUDA_SUCCESS ? for_each_grid(launch, launch_grid, timeline) : result);
}

/* Padding and the compiler's own needs can take a kernel beyond the local memory that the device reports. */
static bool provide_shared_memory(const struct launch_work *launch, struct text *log)
{
    struct cuda_variant *variant = launch->code;
    size_t total = launch->shared_bytes + variant->static_shared_bytes;
    size_t most = owner_of(&variant->common)->max_shared_bytes;
    if (total <= USUAL_SHARED_BYTES)
        return true;
    if (total <= most && !variant->has_all_shared_memory) {
        cuda_enter(variant->common.gpu);
        variant->has_all_shared_memory =
            cuda_leave(cuda.set_function_attribute(variant->function, CUDA_MAX_DYNAMIC_SHARED_BYTES,
                                                   (int)(most - variant->static_shared_bytes))) == GPU_SUCCESS;
    }
    if (total <= most && variant->has_all_shared_memory)
        return true;
    text_print(log, "error: kernel %s needs %zu bytes of shared memory, which the GPU cannot give a block\n",
               variant->common.base.request.name, total);
    return false;
}

const struct gpu_loader cuda_loader = {sizeof(struct cuda_variant), load, provide_shared_memory, cuda_texture_suits,
                                       textures_provide};
