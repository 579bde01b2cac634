/* The job's product: see abi/vulkan_launch.h. */
#include "compiler/gpu/vulkan/emit/emit.h"
#include "compiler/gpu/vulkan/passes.h"
#include "compiler/support/outputs.h"

#include <string.h>

enum { PART_ALIGNMENT = 8 };

static struct vulkan_part reserve_part(uint32_t *size, size_t bytes)
{
    struct vulkan_part part = {(uint32_t)align_up(*size, PART_ALIGNMENT), (uint32_t)bytes};
    *size = part.offset + part.bytes;
    return part;
}

static void fill_part(char *product, struct vulkan_part part, const void *data)
{
    if (part.bytes)
        memcpy(product + part.offset, data, part.bytes);
}

void write_shader(struct shader *shader, const char *explanation)
{
    if (shader->variant->output == OUTPUT_IR) {
        write_text(LLVMPrintModuleToString(shader->module));
        return;
    }
    word_list spirv = emit_spirv(shader);
    if (shader->variant->output == OUTPUT_ASSEMBLY) {
        write_output(JOB_PRODUCT, spirv.items, spirv.count * sizeof *spirv.items);
        return;
    }
    struct vulkan_kernel *header = &shader->header;
    uint32_t size = sizeof *header;
    header->spirv = reserve_part(&size, spirv.count * sizeof *spirv.items);
    header->tables = reserve_part(&size, shader->tables.count);
    header->relocations = reserve_part(&size, shader->relocations.count * sizeof *shader->relocations.items);
    struct vulkan_part text = reserve_part(&size, strlen(explanation) + 1);
    header->common.explanation = text.offset;
    char *product = memcpy(arena_allocate(size), header, sizeof *header);
    fill_part(product, header->spirv, spirv.items);
    fill_part(product, header->tables, shader->tables.items);
    fill_part(product, header->relocations, shader->relocations.items);
    fill_part(product, text, explanation);
    write_output(JOB_PRODUCT, product, size);
}
