#include "device/vulkan/self_test.h"

#include "device/gpu/memory.h"
#include "device/gpu/program.h"
#include "device/gpu/work.h"
#include "device/second_copy.h"
#include "device/vulkan/probes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
#include "probes_source.h"
    ;

struct bench {
    struct gpu *gpu;
    struct module module;
    struct device_program *program;
    char *memory; /* on the GPU, for a union probe_data */
    struct second_copies second_copies;
    struct text log;
};

static gpu_result issue(struct gpu *gpu, void *timeline, void *launch)
{
    return launch_issue(gpu, timeline, launch);
}

static uint32_t kernel_index(const struct module *module, const char *name)
{
    uint32_t index = 0;
    while (strcmp(metadata_at(module, module_kernels(module)[index].name), name) != 0)
        index++;
    return index;
}

/* Each kernel takes the data, and may take their start as an image too. */
enum { MOST_ARGUMENT_BYTES = 128 };
static void write_arguments(const struct bench *bench, uint32_t kernel, char block[MOST_ARGUMENT_BYTES])
{
    const struct kernel_metadata *metadata = &module_kernels(&bench->module)[kernel];
    const struct argument_metadata *parameters = metadata_at(&bench->module, metadata->arguments);
    struct image_descriptor image = {.address = memory_address(vulkan_gpu_of(bench->gpu), bench->memory),
                                     .row_pitch = PROBE_IMAGE_SIDE * sizeof(cl_uchar4),
                                     .width = PROBE_IMAGE_SIDE,
                                     .height = PROBE_IMAGE_SIDE,
                                     .depth = 1,
                                     .layers = 1,
                                     .format = IMAGE_FORMAT(CL_RGBA, CL_UNORM_INT8),
                                     .levels = 1};
    memcpy(block + parameters[0].offset, &image.address, sizeof image.address);
    if (metadata->argument_count > 1)
        memcpy(block + parameters[1].offset, &image, sizeof image);
}

static bool run(struct bench *bench, const struct probe *probe, union probe_data *data)
{
    struct device *device = &bench->gpu->base.device;
    char arguments[MOST_ARGUMENT_BYTES] = {0};
    struct memory_range memory[] = {{0}, {.start = bench->memory, .second_copies = &bench->second_copies}};
    struct launch_work launch = {
        .program = bench->program,
        .kernel_index = kernel_index(&bench->module, probe->kernel),
        .range = {.global_size = {probe->items, 1, 1}, .local_size = {PROBE_GROUP, 1, 1}, .work_dim = 1},
        .arguments = arguments,
        .argument_memory = memory};
    write_arguments(bench, launch.kernel_index, arguments);
    if (!gpu_prepare_launch(device, &launch, &bench->log))
        return false;
    struct region region = {sizeof *data, 1, 1};
    struct placement on_gpu = packed(bench->memory, region), on_host = packed((char *)data, region);
    gpu_result result = copy_and_wait(bench->gpu, (struct copy_work){on_gpu, on_host, region});
    if (result == GPU_SUCCESS)
        result = issue_and_wait(bench->gpu, issue, &launch);
    if (result == GPU_SUCCESS)
        result = copy_and_wait(bench->gpu, (struct copy_work){on_host, on_gpu, region});
    if (result != GPU_SUCCESS)
        text_print(&bench->log, "%s", vulkan_describe(result).text);
    return result == GPU_SUCCESS;
}

static bool run_probes(struct bench *bench, struct verdict *verdict)
{
    union probe_data *data = malloc(sizeof *data);
    bool has_run = data != NULL;
    for (const struct probe *probe = probes; has_run && probe->kernel && !*verdict->obstacle.text; probe++) {
        if ((verdict->traits & probe->trait) != probe->trait)
            continue;
        memset(data, 0, sizeof *data);
        if (probe->prepare)
            probe->prepare(data);
        has_run = run(bench, probe, data);
        const char *fault = has_run ? probe->judge(data, bench->gpu->base.device.description.target, verdict) : NULL;
        if (fault && probe->trait)
            verdict->traits &= ~probe->trait;
        else if (fault)
            snprintf(verdict->obstacle.text, sizeof verdict->obstacle.text, "it failed the self-test: %s", fault);
    }
    free(data);
    return has_run;
}

static bool set_up(struct bench *bench)
{
    struct device *device = &bench->gpu->base.device;
    struct compile_request request = {.target = device->description.target,
                                      .options = "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt",
                                      .source = {NULL, source, sizeof source - 1}};
    const char *fault = gpu_common_operations.start(device);
    if (fault)
        text_print(&bench->log, "%s", fault);
    return !fault && module_build(&request, &bench->module, &bench->log) == BUILD_SUCCEEDED &&
           (bench->program = gpu_open_program(device, &bench->module)) &&
           (bench->memory = gpu_allocate(device, sizeof(union probe_data), false));
}

struct verdict self_test(struct vulkan_gpu *gpu)
{
    struct verdict verdict = {.traits = gpu->target.target.vulkan.bits};
    struct bench bench = {.gpu = &gpu->common};
    verdict.is_final = set_up(&bench) && run_probes(&bench, &verdict);
    const char *reason = bench.log.size ? text_string(&bench.log) : "a lack of memory";
    if (!verdict.is_final)
        snprintf(verdict.obstacle.text, sizeof verdict.obstacle.text, "its self-test could not run: %.*s",
                 (int)strcspn(reason, "\n"), reason);
    second_copies_destroy(&bench.second_copies);
    if (bench.memory)
        gpu_release(&gpu->common.base.device, bench.memory);
    if (bench.program)
        gpu_close_program(bench.program);
    module_free(&bench.module);
    text_free(&bench.log);
    return verdict;
}
