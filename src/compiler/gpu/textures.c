#include "compiler/gpu/passes.h"

#include "abi/image.h"
#include "compiler/analysis/cfg.h"
#include "compiler/passes/pipeline.h"

#include <CL/cl.h>

enum {
    TEXTURE_SAMPLER_BITS = SAMPLER_NORMALIZED | SAMPLER_ADDRESS_MASK | SAMPLER_FILTER_NEAREST | SAMPLER_FILTER_LINEAR
};

/* One that ends at a constant may be unrolled. */
static bool stays_in_loop(const struct cfg *cfg, LLVMValueRef instruction)
{
    const struct block *block = block_holding(cfg, instruction);
    const struct loop *loop = block ? block->loop : NULL;
    for (unsigned i = loop ? loop->header->index : 0; loop && i < loop->header->subtree_end; i++) {
        const struct block *member = cfg->order.items[i];
        if (!member->ref || member->loop != loop || !leaves_loop(member))
            continue;
        LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(member->ref));
        if (LLVMIsAICmpInst(test) && LLVMIsAConstantInt(LLVMGetOperand(test, 1)))
            return false;
    }
    return loop;
}

static bool suits_texture(const struct item *item, struct texture_use use, const struct cfg *cfg, LLVMValueRef query)
{
    const struct block *block = block_holding(cfg, query);
    uint32_t format = item->variant->constant_words[use.argument], addressing = use.sampler & SAMPLER_ADDRESS_MASK;
    unsigned order = IMAGE_FORMAT_ORDER(format);
    bool is_plane = item->kernel->arguments[use.argument].image_type == CL_MEM_OBJECT_IMAGE2D;
    bool has_four = order == CL_RGBA || order == CL_BGRA || order == CL_ARGB;
    /* Plain loads bring those faster. But a loop of filters is held up by its arithmetic, and not by memory. */
    if (is_plane && has_four && IMAGE_FORMAT_TYPE(format) == CL_FLOAT &&
        !(use.sampler & SAMPLER_FILTER_LINEAR && block && block->loop))
        return false;
    /* Without a filter, a texture only converts channels, and outside loops a thread's work-items share plain loads. */
    if (!(use.sampler & SAMPLER_FILTER_LINEAR))
        return use.sampler & SAMPLER_FILTER_NEAREST && is_plane && has_four && stays_in_loop(cfg, query);
    /* At a mirror, or between signs, the roundings of eight weights add up to more than the Khronos tests allow. */
    bool is_signed = IMAGE_FORMAT_TYPE(format) == CL_SNORM_INT8 || IMAGE_FORMAT_TYPE(format) == CL_SNORM_INT16;
    if (!is_plane && (is_signed || addressing == SAMPLER_ADDRESS_MIRRORED_REPEAT))
        return false;
    return use.sampler & SAMPLER_NORMALIZED || addressing < SAMPLER_ADDRESS_REPEAT;
}

static unsigned number_of(struct gpu_kernel *header, struct texture_use use)
{
    for (unsigned i = 0; i < header->texture_count; i++)
        if (header->textures[i].argument == use.argument && header->textures[i].sampler == use.sampler)
            return i + 1;
    if (header->texture_count == MAX_TEXTURES)
        return 0;
    header->textures[header->texture_count] = use;
    return ++header->texture_count;
}

static unsigned find_texture(const struct item *item, struct gpu_kernel *header, const struct cfg *cfg,
                             LLVMValueRef query)
{
    LLVMValueRef image = LLVMGetOperand(query, 0), sampler = LLVMGetOperand(query, 1);
    if (!LLVMIsAConstantInt(image) || !LLVMIsAConstantInt(sampler))
        return 0;
    for (unsigned i = 0; i < smaller(item->kernel->metadata.argument_count, MAX_SPECIALISED_ARGUMENTS); i++) {
        struct texture_use use = {i, (uint32_t)LLVMConstIntGetZExtValue(sampler) & TEXTURE_SAMPLER_BITS};
        if (item->variant->textured_images >> i & 1 &&
            item->kernel->arguments[i].offset == (uint32_t)LLVMConstIntGetZExtValue(image))
            return suits_texture(item, use, cfg, query) ? number_of(header, use) : 0;
    }
    return 0;
}

void choose_textures(const struct item *item, struct gpu_kernel *header)
{
    LLVMModuleRef module = item->kernel->module;
    if (!calls_to(module, "__clarion_find_texture").count)
        return;
    run_traced(module, NULL, "function(sroa,sccp,simplifycfg)");
    /* A read that is filtered by a texture needs none for its single pixels. */
    for (int filters = 1; filters >= 0; filters--) {
        run_traced(module, NULL, "function(" SIMPLE_LOOPS ")");
        const struct cfg *cfg = build_cfg(item->function);
        value_list queries = calls_to(module, "__clarion_find_texture");
        FOR_EACH (query, queries) {
            LLVMValueRef sampler = LLVMGetOperand(*query, 1);
            if (!filters || (LLVMIsAConstantInt(sampler) && LLVMConstIntGetZExtValue(sampler) & SAMPLER_FILTER_LINEAR))
                replace_instruction(*query, const_i32(find_texture(item, header, cfg, *query)));
        }
        run_traced(module, NULL, "function(sccp,simplifycfg)");
    }
    value_list reads = calls_to(module, "__clarion_read_texture");
    FOR_EACH (read, reads) /* so that each keeps its constant */
        add_attribute(*read, WHOLE_FUNCTION, "nomerge", 0);
}
