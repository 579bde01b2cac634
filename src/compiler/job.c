#include "compiler/job.h"

#include "compiler/clang/source.h"
#include "compiler/cpu/cpu.h"
#include "compiler/gpu/nvptx/nvptx.h"
#include "compiler/gpu/vulkan/vulkan.h"
#include "compiler/link/link.h"
#include "compiler/spir/spir.h"
#include "compiler/spirv/translate.h"
#include "compiler/support/notes.h"
#include "compiler/support/outputs.h"

#include <llvm-c/BitWriter.h>

static void compile_kernel(struct variant variant, const char *name, struct bytes program)
{
    for (unsigned dimension = 0; dimension < 3; dimension++)
        if (!variant.extent[dimension])
            variant.extent[dimension] = MAX_PACKET_WIDTH;
    struct extracted_kernel kernel = extract_kernel(program, name, &variant);
    if (variant.gpu) {
        (variant.gpu == VULKAN_GPU ? compile_for_vulkan : compile_for_nvptx)(kernel, &variant);
    } else if (!compile_for_cpu(kernel, &variant, false)) {
        forget_notes();
        compile_for_cpu(extract_kernel(program, name, &variant), &variant, true);
    }
}

static LLVMModuleRef make_module(const struct job *job)
{
    if (job->request.kind == JOB_READ_SPIRV)
        return spirv_translate(job->inputs[0].data, job->inputs[0].size);
    if (job->request.kind == JOB_READ_SPIR)
        return read_spir(job->inputs[0]);
    if (job->request.kind == JOB_COMPILE_SOURCE)
        return compile_source(job->inputs[0], job->inputs + 1, job->request.input_count / 2);
    return parse_bitcode(job->inputs[0]);
}

static void make_program(const struct job *job)
{
    uint32_t flags = job->request.link_flags;
    module_list modules = {0};
    PUSH(modules, make_module(job));
    for (size_t i = 1; job->request.kind == JOB_LINK && i < job->request.input_count; i++)
        PUSH(modules, parse_bitcode(job->inputs[i]));
    LLVMModuleRef program = modules.items[0];
    if (flags & (LINK_LIBRARY | LINK_EXECUTABLE | LINK_METADATA_ONLY))
        program = link_modules(modules, flags);
    if (flags & (LINK_EXECUTABLE | LINK_METADATA_ONLY))
        write_metadata(program);
    if (program && !(flags & LINK_METADATA_ONLY))
        write_buffer(LLVMWriteBitcodeToMemoryBuffer(program));
}

void run_job(const struct job *job)
{
    if (job->request.kind == JOB_COMPILE_KERNEL)
        compile_kernel(job->request.variant, job->inputs[0].data, job->inputs[1]);
    else
        make_program(job);
}
