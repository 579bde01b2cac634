#include "device/gpu/program.h"

#include "device/gpu/images.h"
#include "device/gpu/memory.h"
#include "device/gpu/work.h"

#include <stdlib.h>
#include <string.h>

struct gpu_program {
    struct gpu *gpu;
    struct variant_loader loader;
    struct kernel_request base; /* the target, the module and the width */
    struct slow_lock initialising;
    void *_Atomic variables; /* once they have their first values */
    struct variant_set kernels[];
};

static const struct kernel_metadata *metadata_of(const struct kernel_request *request)
{
    const struct kernel_metadata *kernels = module_kernels(request->module);
    for (uint32_t index = 0; index < module_kernel_total(request->module); index++)
        if (request->name == metadata_at(request->module, kernels[index].name))
            return &kernels[index];
    return NULL;
}

static bool load_variant(const struct device *device, struct loaded_variant *base, struct text *log)
{
    struct gpu_variant *variant = (struct gpu_variant *)base;
    struct text product = {0}, path = {0};
    variant->gpu = gpu_of(device);
    variant->metadata = metadata_of(&base->request);
    if (variant->gpu->base.fault)
        text_print(log, "error: %s\n", variant->gpu->base.fault);
    bool is_loaded =
        !variant->gpu->base.fault && kernel_compile(&base->request, &product, &path, log) == BUILD_SUCCEEDED;
    if (is_loaded) {
        memcpy(&variant->kernel, product.data, sizeof variant->kernel);
        is_loaded = variant->gpu->backend->loader->load(variant, product.data, log);
    }
    if (is_loaded)
        explain_kernel(product.data + variant->kernel.explanation);
    text_free(&product);
    text_free(&path);
    return is_loaded;
}

static void unload_variant(const struct device *device, struct loaded_variant *variant)
{
    gpu_release_code(gpu_of(device), ((struct gpu_variant *)variant)->code);
}

struct device_program *gpu_open_program(const struct device *device, const struct module *module)
{
    uint32_t count = module_kernel_total(module);
    struct gpu_program *program = calloc(1, sizeof *program + count * sizeof *program->kernels);
    if (!program)
        return NULL;
    program->gpu = gpu_of(device);
    program->loader =
        (struct variant_loader){program->gpu->backend->loader->variant_size, load_variant, unload_variant};
    program->base = (struct kernel_request){
        .target = device->description.target, .module = module, .variant.width = forced_width()};
    for (uint32_t index = 0; index < count; index++)
        variant_set_init(&program->kernels[index], device, &program->loader, &program->base,
                         &module_kernels(module)[index]);
    return (struct device_program *)program;
}

void gpu_close_program(struct device_program *handle)
{
    struct gpu_program *program = (struct gpu_program *)handle;
    for (uint32_t index = 0; index < module_kernel_total(program->base.module); index++)
        variant_set_free(&program->kernels[index]);
    if (program->variables)
        gpu_release(&program->gpu->base.device, program->variables);
    free(program);
}

static uint64_t dynamic_shared_bytes(const struct gpu_variant *variant, const struct launch_work *launch)
{
    const struct gpu_kernel *kernel = &variant->kernel;
    uint64_t total = kernel->shared_bytes + kernel->shared_bytes_per_item * size_product(launch->range.local_size);
    const struct kernel_request *request = &variant->base.request;
    for (uint32_t index = 0; launch->local_argument_bytes && index < variant->metadata->argument_count; index++) {
        const struct argument_metadata *parameters = metadata_at(request->module, variant->metadata->arguments);
        if (!known_local_bytes(&request->variant, index))
            total += padded_local_bytes(launch, &parameters[index]);
    }
    for (int axis = 0; axis < 3; axis++)
        total *= kernel->further_groups[axis] + 1;
    return total;
}

/* For a launch that has its code. */
static bool complete_launch(struct launch_work *launch, bool uses_groups, struct text *log)
{
    const struct gpu_variant *variant = launch->code;
    struct launch *range = &launch->range;
    for (int dimension = 0; dimension < 3; dimension++) {
        if (!uses_groups)
            range->local_size[dimension] = max_size(variant->kernel.tile[dimension], 1);
        range->group_count[dimension] = divide_up(range->global_size[dimension], range->local_size[dimension]);
    }
    launch->shared_bytes = (uint32_t)dynamic_shared_bytes(variant, launch);
    return variant->gpu->backend->loader->prepare(launch, log);
}

static gpu_result issue_initialiser(struct gpu *gpu, void *timeline, void *data)
{
    struct launch_work *launch = data;
    const struct module *module = ((const struct gpu_variant *)launch->code)->base.request.module;
    gpu_result result =
        issue_fill(gpu, timeline, launch->range.variables, module_metadata(module)->variable_bytes, &(char){0}, 1);
    return result == GPU_SUCCESS ? launch_issue(gpu, timeline, launch) : result;
}

static void run_initialiser(struct gpu_program *program, struct gpu_variant *initialiser, struct text *log)
{
    struct gpu *gpu = program->gpu;
    struct launch_work launch = {.range = {.global_size = {1, 1, 1}, .work_dim = 1},
                                 .code = initialiser,
                                 .prints = true}; /* A constructor, in C++ for OpenCL, may. */
    if (!complete_launch(&launch, false, log))
        return;
    void *variables = launch.range.variables =
        gpu_allocate(&gpu->base.device, module_metadata(program->base.module)->variable_bytes, false);
    gpu_result result = variables ? issue_and_wait(gpu, issue_initialiser, &launch) : GPU_OUT_OF_MEMORY;
    gpu_result printed = launch_conclude(gpu, &launch, result == GPU_SUCCESS);
    result = result == GPU_SUCCESS ? printed : result;
    if (result == GPU_SUCCESS) {
        program->variables = variables;
        return;
    }
    text_print(log, "error: cannot give the program's variables their first values: %s\n",
               gpu->backend->describe(result).text);
    if (variables)
        gpu_release(&gpu->base.device, variables);
}

static void initialise_variables(struct gpu_program *program, struct text *log)
{
    struct gpu_variant *initialiser = calloc(1, program->loader.size);
    if (!initialiser)
        return;
    initialiser->base.request = program->base;
    initialiser->base.request.name = VARIABLE_INITIALISER_KERNEL;
    initialiser->base.request.variant.width = 1;
    if (load_variant(&program->gpu->base.device, &initialiser->base, log)) {
        run_initialiser(program, initialiser, log);
        unload_variant(&program->gpu->base.device, &initialiser->base);
    }
    free(initialiser);
}

static bool provide_variables(struct gpu_program *program, struct text *log)
{
    bool has_any = module_metadata(program->base.module)->variable_bytes;
    if (has_any && !program->variables) {
        slow_lock_take(&program->initialising);
        if (!program->variables)
            initialise_variables(program, log);
        slow_lock_give(&program->initialising);
    }
    return !has_any || program->variables;
}

/* Textures that cannot be made leave a variant that needs none. A child has none, as its family may write the image. */
static struct loaded_variant *choose_variant(struct gpu *gpu, struct variant_set *set, struct launch_work *launch,
                                             struct text *log)
{
    const struct gpu_loader *loader = gpu->backend->loader;
    if (set->has_images && !launch->family)
        launch->textured_images = offer_textures(gpu, set, launch);
    const struct gpu_variant *variant = launch->code = variant_for_launch(set, launch, log);
    if (!variant || !variant->kernel.texture_count || loader->provide_textures(launch))
        return launch->code;
    launch->textured_images = 0;
    return variant_for_launch(set, launch, log);
}

bool gpu_prepare_launch(const struct device *device, struct launch_work *launch, struct text *log)
{
    (void)device;
    struct gpu_program *program = (struct gpu_program *)launch->program;
    struct variant_set *set = &program->kernels[launch->kernel_index];
    launch->enqueues = set->metadata->flags & KERNEL_ENQUEUES;
    launch->code = choose_variant(program->gpu, set, launch, log);
    if (!launch->code || !provide_variables(program, log))
        return false;
    launch->range.variables = program->variables;
    launch->prints = set->metadata->flags & KERNEL_USES_PRINTF;
    return complete_launch(launch, set->metadata->flags & KERNEL_USES_GROUPS, log);
}
