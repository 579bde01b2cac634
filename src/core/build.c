#include "core/build.h"

#include <stdlib.h>
#include <string.h>

struct build *build_create(cl_device_id device, const char *options)
{
    struct build *build = calloc(1, sizeof *build);
    if (!build)
        return NULL;
    atomic_init(&build->references, 1);
    build->status = CL_BUILD_NONE;
    build->device = device;
    object_hold(device);
    if (options)
        text_append(&build->options, options, strlen(options));
    if (!build->options.failed)
        return build;
    build_release(build);
    return NULL;
}

/* The linker serves every device, and so allows any size that some device has. */
static bool check_sub_group_sizes(struct build *build)
{
    const struct module *module = &build->module;
    for (uint32_t index = 0; index < module_metadata(module)->kernel_count; index++) {
        const struct kernel_metadata *kernel = &module_kernels(module)[index];
        if (kernel->required_sub_group_size & ~device_capabilities(build->device)->sub_group_sizes) {
            text_print(&build->log, "error: kernel %s requires sub-groups of %u, but this device's have at most %u\n",
                       (const char *)metadata_at(module, kernel->name), kernel->required_sub_group_size,
                       device_description(build->device)->sub_group_size);
            return false;
        }
    }
    return true;
}

enum build_result build_conclude(struct build *build, enum build_result result)
{
    if (result == BUILD_SUCCEEDED && build->module.kind == MODULE_EXECUTABLE && !check_sub_group_sizes(build))
        result = BUILD_FAILED;
    if (result == BUILD_SUCCEEDED && build->module.kind == MODULE_EXECUTABLE) {
        const struct device *backend = build->device->backend;
        build->code = backend->operations->open_program(backend, &build->module);
        if (!build->code)
            result = BUILD_NO_MEMORY;
    }
    if (result != BUILD_SUCCEEDED)
        module_free(&build->module);
    build->status = result == BUILD_SUCCEEDED ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    return result;
}

struct build *build_retain(struct build *build)
{
    if (build)
        atomic_fetch_add_explicit(&build->references, 1, memory_order_relaxed);
    return build;
}

void build_release(struct build *build)
{
    if (!build || atomic_fetch_sub(&build->references, 1) != 1)
        return;
    if (build->code)
        build->device->backend->operations->close_program(build->code);
    module_free(&build->module);
    text_free(&build->options);
    text_free(&build->log);
    object_drop(build->device);
    free(build);
}

const struct kernel_metadata *build_find_kernel(const struct build *build, const char *name)
{
    const struct module *module = &build->module;
    for (uint32_t index = 0; index < module_metadata(module)->kernel_count; index++)
        if (strcmp(metadata_at(module, module_kernels(module)[index].name), name) == 0)
            return &module_kernels(module)[index];
    return NULL;
}
