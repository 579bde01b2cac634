/* A program's code and variables, and getting a launch ready. */
#include "device/cpu/launch.h"
#include "device/cpu/loader.h"
#include "device/cpu/processor.h"
#include "device/cpu/stack.h"
#include "device/cpu/tiling.h"
#include "device/observer.h"
#include "device/printf.h"
#include "toolchain/inspection.h"
#include "util/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

struct device_program {
    struct kernel_request base; /* the target, the module, the width and the inspections */
    struct slow_lock initialising;
    void *variable_block;
    void *_Atomic variables; /* in that block, once they have their first values */
    struct variant_set kernels[];
};

static bool load_variant(const struct device *device, struct loaded_variant *base, struct text *log)
{
    (void)device;
    struct cpu_variant *variant = (struct cpu_variant *)base;
    variant->loaded = kernel_load(&base->request, log);
    return variant->loaded != NULL;
}

static void unload_variant(const struct device *device, struct loaded_variant *base)
{
    (void)device;
    kernel_unload(((struct cpu_variant *)base)->loaded);
}

static const struct variant_loader cpu_loader = {sizeof(struct cpu_variant), load_variant, unload_variant};

struct device_program *cpu_open_program(const struct device *device, const struct module *module)
{
    uint32_t count = module_kernel_total(module);
    struct device_program *program = calloc(1, sizeof *program + count * sizeof *program->kernels);
    if (!program)
        return NULL;
    program->base = (struct kernel_request){.target = device->description.target,
                                            .module = module,
                                            .variant = {.design = (uint8_t)processor_design(),
                                                        .has_late_avx512 = processor_has_late_avx512(),
                                                        .width = chosen_inspections() ? 1 : forced_width(),
                                                        .check = chosen_inspections() & INSPECTION_CHECK,
                                                        .debug = chosen_inspections() & INSPECTION_DEBUG,
                                                        .keeps_lines = keeps_lines()}};
    for (uint32_t index = 0; index < count; index++)
        variant_set_init(&program->kernels[index], device, &cpu_loader, &program->base, &module_kernels(module)[index]);
    return program;
}

void cpu_close_program(struct device_program *program)
{
    for (uint32_t index = 0; index < module_kernel_total(program->base.module); index++)
        variant_set_free(&program->kernels[index]);
    free(program->variable_block);
    free(program);
}

/* A constructor, in C++ for OpenCL, may print. */
static bool run_initialiser(const struct cpu_kernel *kernel, struct launch_work launch)
{
    struct printf_output output;
    if (!printf_output_open(&output, PRINTF_BUFFER_SIZE))
        return false;
    launch.range.printf_buffer = output.buffer;
    bool ran = run_groups(kernel, &launch, 0, 1);
    printf_output_close(&output, VARIABLE_INITIALISER_KERNEL);
    return ran;
}

static void initialise_variables(struct device_program *program, uint64_t size, struct text *log)
{
    struct kernel_request request = program->base;
    request.name = VARIABLE_INITIALISER_KERNEL;
    request.variant.width = 1;
    request.variant.check = request.variant.debug = false;
    if (!program->variable_block && !(program->variable_block = calloc(1, size + MAX_TYPE_ALIGNMENT)))
        return;
    struct loaded_kernel *initialiser = kernel_load(&request, log);
    if (!initialiser)
        return;
    const struct cpu_kernel *kernel = initialiser->kernel;
    struct launch_work launch = {
        .range = {.global_size = {1, 1, 1}, .local_size = {1, 1, 1}, .group_count = {1, 1, 1}, .work_dim = 1}};
    launch.stack_bytes = stack_bytes_for_launch(kernel, &(struct kernel_metadata){0}, &launch);
    launch.range.variables = (void *)round_up((uintptr_t)program->variable_block, MAX_TYPE_ALIGNMENT);
    if (run_initialiser(kernel, launch))
        program->variables = launch.range.variables;
    kernel_unload(initialiser);
}

static bool prepare_variables(struct device_program *program, struct text *log)
{
    uint64_t size = module_metadata(program->base.module)->variable_bytes;
    if (!size || program->variables)
        return true;
    slow_lock_take(&program->initialising);
    if (!program->variables)
        initialise_variables(program, size, log);
    slow_lock_give(&program->initialising);
    return program->variables != NULL;
}

/* Linux lends address space freely and kills the process that uses too much, so refuse what cannot fit. */
static bool check_stack(const struct device *device, const struct launch_work *launch, const char *name,
                        struct text *log)
{
    uint64_t threads = min_size(device->description.compute_units, size_product(launch->range.group_count));
    if (launch->stack_bytes <= device->description.global_memory_size &&
        launch->stack_bytes * threads <= device->description.global_memory_size / 2)
        return true;
    text_print(log, "error: kernel %s needs %" PRIu64 " MB of private memory on each of %" PRIu64 " threads\n", name,
               launch->stack_bytes / MIB, threads);
    return false;
}

bool cpu_prepare_launch(const struct device *device, struct launch_work *launch, struct text *log)
{
    struct variant_set *set = &launch->program->kernels[launch->kernel_index];
    struct cpu_variant *variant = (struct cpu_variant *)variant_for_launch(set, launch, log);
    if (!variant || !prepare_variables(launch->program, log))
        return false;
    fit_launch(launch, variant->loaded->kernel, set->metadata, device->description.compute_units);
    launch->range.variables = launch->program->variables;
    launch->code = variant;
    if (observer && !launch->family) /* A child counts as part of the host's command. */
        launch->command = observer->current_command();
    launch->enqueues = set->metadata->flags & KERNEL_ENQUEUES;
    launch->prints = set->metadata->flags & KERNEL_USES_PRINTF;
    return check_stack(device, launch, set->general.name, log);
}
