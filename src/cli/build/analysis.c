#include "cli/build/analysis.h"

#include "abi/launch.h"
#include "abi/metadata.h"
#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "device/cpu/level.h"
#include "toolchain/cache_folder.h"
#include "toolchain/toolchain.h"
#include "toolchain/tools.h"

#include <stdlib.h>
#include <string.h>

char *compiler_targets(void)
{
    char *names = NULL;
    for (size_t i = 0; target_at(i); i++)
        string_append(&names, "%s%s", i ? " " : "", target_at(i)->name);
    return names;
}

char *compiler_missing_parts(void)
{
    struct text path = {0}, log = {0};
    find_compiler(&path, &(struct digest){0}, &log);
    char *lines = string_format("%s", text_string(&log));
    text_free(&path);
    text_free(&log);
    return lines;
}

json_t *examine_cache(void)
{
    static const char *const statuses[] = {
        [CACHE_USABLE] = "usable", [CACHE_TURNED_OFF] = "off", [CACHE_UNUSABLE] = "unusable"};
    struct text folder = {0}, reason = {0};
    const char *status = statuses[cache_examine(&folder, &reason)];
    json_t *result = json_pack("{s:s, s:o, s:o}", "status", status, "folder", json_text(text_string(&folder)), "reason",
                               json_text(text_string(&reason)));
    text_free(&folder);
    text_free(&reason);
    return result;
}

static void describe_sizes(struct variant *variant, const struct kernel_metadata *kernel,
                           const struct offline_build *request)
{
    bool has_local_size = request->dimensions && request->local_size[0];
    variant->knows_local_size =
        kernel->flags & KERNEL_USES_GROUPS && (has_local_size || kernel->required_local_size[0]);
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        bool is_used = dimension < request->dimensions;
        if (variant->knows_local_size && has_local_size)
            variant->extent[dimension] =
                is_used ? (uint32_t)min_size(saturating_size(request->local_size[dimension]), MAX_WORK_GROUP_SIZE) : 1;
        else if (variant->knows_local_size)
            variant->extent[dimension] = (uint32_t)kernel->required_local_size[dimension];
        else if (request->dimensions)
            variant->extent[dimension] = is_used && request->global_size[dimension] > 1 ? MAX_PACKET_WIDTH : 1;
    }
}

static enum output_kind output_named(const char *name)
{
    if (strcmp(name, "report") == 0)
        return OUTPUT_REPORT;
    return strcmp(name, "ir") == 0 ? OUTPUT_IR : OUTPUT_ASSEMBLY;
}

static bool emits_spirv(const struct offline_build *request)
{
    return request->emit && strcmp(request->emit, "spirv") == 0;
}

/* Describes the usual launch: one with fewer than 2^31 work-items, no offset, and short buffers. */
static bool add_code(json_t *entry, struct kernel_request request, const struct kernel_metadata *kernel,
                     const struct offline_build *build, struct text *log)
{
    enum output_kind kind = output_named(build->emit);
    request.variant.small_ids = request.variant.no_offset = request.variant.short_buffers = true;
    describe_sizes(&request.variant, kernel, build);
    struct text code = {0};
    if (kernel_emit(&request, kind, &code, log) != BUILD_SUCCEEDED)
        return false;
    if (emits_spirv(build)) {
        save_file(build->binary_path, code.data, code.size);
        text_free(&code);
        return true;
    }
    json_t *text = json_text(text_string(&code));
    text_free(&code);
    if (kind != OUTPUT_REPORT)
        return json_object_set_new(entry, "code", text) == 0;
    json_t *report = json_loads(json_string_value(text), 0, NULL);
    json_decref(text);
    return json_object_update_new(entry, report) == 0;
}

static json_t *describe_kernels(struct kernel_request code, const struct offline_build *request, struct text *log)
{
    const char *block = code.module->metadata.data;
    const struct program_metadata *program = (const void *)block;
    const struct kernel_metadata *kernel = (const void *)(block + program->kernels);
    if (emits_spirv(request) && !request->kernel && program->kernel_count != 1)
        fail(STATUS_USAGE, "a module for Vulkan holds one kernel, and the program has %u; choose one with --kernel",
             program->kernel_count);
    json_t *kernels = json_array();
    for (uint32_t i = 0; i < program->kernel_count + program->block_count; i++, kernel++) {
        const char *name = block + kernel->name;
        if (request->kernel && strcmp(request->kernel, name) != 0)
            continue;
        json_t *entry =
            json_pack("{s:o, s:i, s:I, s:I, s:b}", "kernel", json_text(name), "arguments", (int)kernel->argument_count,
                      "local_bytes", (json_int_t)kernel->local_bytes, "private_bytes",
                      (json_int_t)kernel->private_bytes, "uses_groups", (kernel->flags & KERNEL_USES_GROUPS) != 0);
        json_array_append_new(kernels, entry);
        code.name = name;
        if (request->emit && !add_code(entry, code, kernel, request, log)) {
            json_decref(kernels);
            return NULL;
        }
    }
    return kernels;
}

static void save_binary(const struct module *module, const char *path)
{
    size_t size = module_binary_size(module);
    void *binary = allocate(size, 1);
    module_pack(module, binary);
    save_file(path, binary, size);
    free(binary);
}

json_t *build_offline(const struct source *source, const struct offline_build *request)
{
    const struct target *target = request->target ? target_find(request->target) : target_at(processor_level());
    struct compile_request compile = {
        .target = target, .options = source->options, .source = {source->name, source->text, source->size}};
    struct module module;
    struct text log = {0};
    json_t *kernels = NULL;
    if (module_build(&compile, &module, &log) == BUILD_SUCCEEDED) {
        struct kernel_request code = {.target = target, .module = &module};
        /* In a range of one row, the compiler has no other dimension to choose. */
        if (source->for_other_driver)
            memcpy(code.variant.extent, (uint32_t[]){MAX_PACKET_WIDTH, 1, 1}, sizeof code.variant.extent);
        kernels = describe_kernels(code, request, &log);
        if (kernels && request->binary_path && !emits_spirv(request))
            save_binary(&module, request->binary_path);
        module_free(&module);
    }
    json_t *result = json_pack("{s:s, s:s, s:o, s:o}", "status", kernels ? "built" : "failed", "target", target->name,
                               "log", json_text(text_string(&log)), "kernels", kernels ? kernels : json_array());
    text_free(&log);
    return result;
}

json_t *analyse_source(const struct source *source, const char *target)
{
    struct source with_lines = *source;
    char *options = string_format("%s -g", source->options ? source->options : "");
    with_lines.options = options;
    json_t *result = build_offline(&with_lines, &(struct offline_build){.target = target, .emit = "report"});
    free(options);
    return result;
}
