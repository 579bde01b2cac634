#include "device/cuda/program.h"

#include "abi/gpu_launch.h"
#include "device/cuda/module.h"
#include "device/gpu/memory.h"
#include "device/gpu/staging.h"
#include "device/gpu/work.h"
#include "device/variants.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct gpu_variant {
    struct loaded_variant base;
    struct cuda_gpu *gpu;
    struct gpu_kernel kernel; /* without its texts */
    cuda_module module;
    cuda_function function;
    size_t static_shared_bytes;
    _Atomic bool has_all_shared_memory;
};

struct gpu_program {
    struct cuda_gpu *gpu;
    struct kernel_request base; /* the target, the module and the width */
    struct slow_lock initialising;
    void *_Atomic variables; /* once they have their first values */
    struct variant_set kernels[];
};

static bool load_code(struct gpu_variant *loaded, const char *code, struct text *log)
{
    memcpy(&loaded->kernel, code, sizeof loaded->kernel);
    struct load_log messages;
    int shared_bytes = 0;
    cuda_enter(&loaded->gpu->common);
    cuda_result result = load_ptx(loaded->gpu, code + loaded->kernel.ptx, &loaded->module, &messages);
    bool has_module = result == CUDA_SUCCESS;
    if (has_module)
        result = cuda.find_function(&loaded->function, loaded->module, code + loaded->kernel.entry_name);
    if (result == CUDA_SUCCESS)
        result = cuda.function_attribute(&shared_bytes, CUDA_STATIC_SHARED_BYTES, loaded->function);
    loaded->static_shared_bytes = (size_t)shared_bytes;
    if (cuda_leave(result) == GPU_SUCCESS)
        return true;
    if (has_module)
        gpu_release_code(&loaded->gpu->common, loaded->module);
    text_print(log, "error: cannot load kernel %s: %s%s%s\n", loaded->base.request.name, cuda_describe(result).text,
               *messages.text ? ": " : "", messages.text);
    return false;
}

static bool load_variant(const struct device *device, struct loaded_variant *variant, struct text *log)
{
    struct gpu_variant *loaded = (struct gpu_variant *)variant;
    struct text code = {0}, path = {0};
    loaded->gpu = cuda_gpu_of(device);
    bool is_loaded =
        kernel_compile(&variant->request, &code, &path, log) == BUILD_SUCCEEDED && load_code(loaded, code.data, log);
    if (is_loaded)
        explain_kernel(code.data + loaded->kernel.explanation);
    text_free(&code);
    text_free(&path);
    return is_loaded;
}

static void unload_variant(const struct device *device, struct loaded_variant *variant)
{
    gpu_release_code(gpu_of(device), ((struct gpu_variant *)variant)->module);
}

static const struct variant_loader loader = {sizeof(struct gpu_variant), load_variant, unload_variant};

struct device_program *cuda_open_program(const struct device *device, const struct module *module)
{
    uint32_t count = module_metadata(module)->kernel_count;
    struct gpu_program *program = calloc(1, sizeof *program + count * sizeof *program->kernels);
    if (!program)
        return NULL;
    program->gpu = cuda_gpu_of(device);
    program->base = (struct kernel_request){
        .target = target_find(device->description.target), .module = module, .variant.width = forced_width()};
    for (uint32_t index = 0; index < count; index++)
        variant_set_init(&program->kernels[index], device, &loader, &program->base, &module_kernels(module)[index]);
    return (struct device_program *)program;
}

void cuda_close_program(struct device_program *handle)
{
    struct gpu_program *program = (struct gpu_program *)handle;
    for (uint32_t index = 0; index < module_metadata(program->base.module)->kernel_count; index++)
        variant_set_free(&program->kernels[index]);
    if (program->variables)
        gpu_release(&program->gpu->common.base.device, program->variables);
    free(program);
}

/* Moves on to the next grid of a range that is beyond CUDA's limits. False after the last. */
static bool next_grid(const struct gpu_variant *variant, struct gpu_launch *header)
{
    for (int axis = 0; axis < 3; axis++) {
        uint32_t dimension = variant->kernel.axis[axis];
        header->first_group[dimension] += variant->gpu->max_grid[axis];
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
    struct gpu_launch header = {.range = launch->range};
    void *parameters[] = {&header, (void *)launch->arguments};
    struct cuda_grid grid = {variant->function, .threads = {block[0], block[1], block[2]}, launch->shared_bytes,
                             parameters};
    cuda_result result;
    do {
        for (int axis = 0; axis < 3; axis++) {
            uint32_t dimension = variant->kernel.axis[axis];
            grid.blocks[axis] = (unsigned)min_size(header.range.group_count[dimension] - header.first_group[dimension],
                                                   variant->gpu->max_grid[axis]);
        }
        result = take(&grid, data);
    } while (result == CUDA_SUCCESS && next_grid(variant, &header));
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
    return cuda_leave(for_each_grid(launch, launch_grid, timeline));
}

static void count_groups(const struct gpu_variant *variant, bool uses_groups, struct launch *range)
{
    for (int dimension = 0; dimension < 3; dimension++) {
        if (!uses_groups)
            range->local_size[dimension] = max_size(variant->kernel.tile[dimension], 1);
        range->group_count[dimension] = divide_up(range->global_size[dimension], range->local_size[dimension]);
    }
}

static gpu_result issue_initialiser(struct gpu *gpu, void *timeline, void *data)
{
    struct launch_work *launch = data;
    const struct module *module = ((const struct gpu_variant *)launch->code)->base.request.module;
    cuda_enter(gpu);
    gpu_result result =
        cuda_leave(cuda.set_8(launch->range.variables, 0, module_metadata(module)->variable_bytes, timeline));
    return result == GPU_SUCCESS ? launch_issue(gpu, timeline, launch) : result;
}

static void initialise_variables(struct gpu_program *program, uint64_t size, struct text *log)
{
    struct device *device = &program->gpu->common.base.device;
    struct gpu_variant initialiser = {.base.request = program->base};
    initialiser.base.request.name = VARIABLE_INITIALISER_KERNEL;
    initialiser.base.request.variant.width = 1;
    if (!load_variant(device, &initialiser.base, log))
        return;
    struct launch_work launch = {.range = {.global_size = {1, 1, 1}, .work_dim = 1},
                                 .code = &initialiser,
                                 .shared_bytes = initialiser.kernel.shared_bytes,
                                 .prints = true}; /* A constructor, in C++ for OpenCL, may. */
    count_groups(&initialiser, false, &launch.range);
    void *variables = launch.range.variables = gpu_allocate(device, size, false);
    gpu_result result = variables ? issue_and_wait(gpu_of(device), issue_initialiser, &launch) : GPU_OUT_OF_MEMORY;
    gpu_result printed = launch_conclude(gpu_of(device), &launch, result == GPU_SUCCESS);
    result = result == GPU_SUCCESS ? printed : result;
    unload_variant(device, &initialiser.base);
    if (result == GPU_SUCCESS) {
        program->variables = variables;
        return;
    }
    text_print(log, "error: cannot give the program's variables their first values: %s\n",
               cuda_backend.describe(result).text);
    if (variables)
        gpu_release(device, variables);
}

static bool provide_variables(struct gpu_program *program, struct text *log)
{
    uint64_t size = module_metadata(program->base.module)->variable_bytes;
    if (size && !program->variables) {
        slow_lock_take(&program->initialising);
        if (!program->variables)
            initialise_variables(program, size, log);
        slow_lock_give(&program->initialising);
    }
    return !size || program->variables;
}

static uint64_t dynamic_shared_bytes(const struct variant_set *set, const struct launch_work *launch)
{
    const struct gpu_kernel *kernel = &((const struct gpu_variant *)launch->code)->kernel;
    const struct argument_metadata *parameters = metadata_at(set->general.module, set->metadata->arguments);
    uint64_t total = kernel->shared_bytes + kernel->shared_bytes_per_item * size_product(launch->range.local_size);
    for (uint32_t index = 0; launch->local_argument_bytes && index < set->metadata->argument_count; index++) {
        uint64_t size = 0;
        if (parameters[index].kind == ARGUMENT_LOCAL)
            memcpy(&size, launch->arguments + parameters[index].offset, sizeof size);
        total += round_up(size, MAX_TYPE_ALIGNMENT);
    }
    return total;
}

/* Padding and the compiler's own needs can take a kernel beyond the local memory that the device reports. */
static bool provide_shared_memory(const struct variant_set *set, struct launch_work *launch, struct text *log)
{
    struct gpu_variant *variant = launch->code;
    uint64_t dynamic = dynamic_shared_bytes(set, launch), total = dynamic + variant->static_shared_bytes;
    size_t most = variant->gpu->max_shared_bytes;
    launch->shared_bytes = (uint32_t)dynamic;
    if (total <= USUAL_SHARED_BYTES)
        return true;
    if (total <= most && !variant->has_all_shared_memory) {
        cuda_enter(&variant->gpu->common);
        variant->has_all_shared_memory =
            cuda_leave(cuda.set_function_attribute(variant->function, CUDA_MAX_DYNAMIC_SHARED_BYTES,
                                                   (int)(most - variant->static_shared_bytes))) == GPU_SUCCESS;
    }
    if (total <= most && variant->has_all_shared_memory)
        return true;
    text_print(log, "error: kernel %s needs %" PRIu64 " bytes of shared memory, which the GPU cannot give a block\n",
               set->general.name, total);
    return false;
}

bool cuda_prepare_launch(const struct device *device, struct launch_work *launch, struct text *log)
{
    (void)device;
    struct gpu_program *program = (struct gpu_program *)launch->program;
    struct variant_set *set = &program->kernels[launch->kernel_index];
    launch->code = variant_for_launch(set, launch, log);
    if (!launch->code || !provide_variables(program, log))
        return false;
    count_groups(launch->code, set->metadata->flags & KERNEL_USES_GROUPS, &launch->range);
    launch->range.variables = program->variables;
    launch->prints = set->metadata->flags & KERNEL_USES_PRINTF;
    return provide_shared_memory(set, launch, log);
}
