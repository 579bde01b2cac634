#include "compiler/gpu/nvptx/ptx.h"

#include "compiler/gpu/nvptx/passes.h"
#include "compiler/support/fail.h"
#include "compiler/support/internals.h"
#include "compiler/support/outputs.h"
#include "compiler/support/retype.h"

#include <ctype.h>
#include <string.h>

/* Parameters beyond this size need a later PTX, and so a later driver. */
enum { CLASSIC_PARAMETER_BYTES = 4096, LARGE_PARAMETER_PTX_VERSION = 81 };

static const char triple[] = "nvptx64-nvidia-cuda";

const char *gpu_name(const struct variant *variant)
{
    return arena_format("sm_%u", variant->gpu);
}

static unsigned usual_ptx_version(const struct variant *variant)
{
#define VERSION_ROW(name, capability, ptx_version) [capability] = (ptx_version),
    static const uint8_t versions[] = {GPU_TARGETS(VERSION_ROW)};
    return versions[variant->gpu];
}

LLVMTargetMachineRef create_gpu_machine(const struct variant *variant, const struct kernel_metadata *kernel)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        fail("%s", message);
    size_t first_bytes = sizeof(struct gpu_launch) + (variant->textured_images ? MAX_TEXTURES * sizeof(uint64_t) : 0);
    bool is_large = align_up(first_bytes, ROUND_MULTIPLE) + kernel->argument_block_size > CLASSIC_PARAMETER_BYTES;
    const char *features = arena_format("+ptx%u", is_large ? LARGE_PARAMETER_PTX_VERSION : usual_ptx_version(variant));
    return LLVMCreateTargetMachine(target, triple, gpu_name(variant), features, LLVMCodeGenLevelAggressive,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

const char *entry_name(const char *kernel)
{
    static const char *const reserved[] = {"_", "WARP_SZ", "function_name", "inlined_at"};
    bool is_valid = true;
    for (const char *character = kernel; *character; character++)
        is_valid &= isalnum((unsigned char)*character) || *character == '_';
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        is_valid &= strcmp(kernel, reserved[i]) != 0;
    return is_valid && !isdigit((unsigned char)*kernel) ? kernel : "kernel";
}

/* Constant and generic pointers both become NVPTX's generic ones, and LLVM later infers what it can. */
static LLVMTypeRef in_nvptx_space(LLVMTypeRef type)
{
    bool is_generic = type == pointer_type(SPACE_CONSTANT) || type == pointer_type(SPACE_GENERIC);
    return is_generic ? pointer_type(SPACE_PRIVATE) : type;
}

/* PTX allows fewer characters in a name than C does, and the entry's must be its own. */
static void name_symbols(LLVMModuleRef module, LLVMValueRef entry, const char *name)
{
    unsigned number = 0;
    FOR_EACH_GLOBAL (global, module)
        set_name(global, arena_format("data$%u", number++));
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            set_name(function, arena_format("%s$%u", entry_name(name_of(function)), number++));
    set_name(entry, name);
}

void retarget_to_gpu(LLVMValueRef entry, const char *name, const struct gpu_kernel *header, enum range_scale scale,
                     LLVMTargetMachineRef machine)
{
    LLVMModuleRef module = LLVMGetGlobalParent(entry);
    name_symbols(module, entry, name);
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    const uint32_t *block = header->block;
    if (block[0])
        LLVMAddTargetDependentFunctionAttr(entry, "nvvm.reqntid",
                                           arena_format("%u,%u,%u", block[0], block[1], block[2]));
    else /* Told nothing, ptxas may take more registers than a large block can have. */
        LLVMAddTargetDependentFunctionAttr(entry, "nvvm.maxntid", arena_format("%u,1,1", MAX_GPU_GROUP_SIZE));
    /* With few threads to hide the latency, ptxas should spend registers on loading far ahead. */
    if (leaves_gpu_idle(scale))
        LLVMAddTargetDependentFunctionAttr(entry, "nvvm.minctasm", "1");
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
    /* Full debug information would turn ptxas's optimiser off, and it cannot read embedded source. */
    keep_only_line_directives(module);
    retype_module(module, in_nvptx_space);
}

static void write_kernel(struct gpu_kernel header, const char *const texts[3])
{
    uint32_t *offsets[] = {&header.ptx, &header.entry_name, &header.explanation}, size = sizeof header;
    for (unsigned i = 0; i < COUNT_OF(offsets); i++) {
        *offsets[i] = size;
        size += (uint32_t)strlen(texts[i]) + 1;
    }
    char *bytes = arena_allocate(size), *next = mempcpy(bytes, &header, sizeof header);
    for (unsigned i = 0; i < COUNT_OF(offsets); i++)
        next = stpcpy(next, texts[i]) + 1;
    write_output(JOB_PRODUCT, bytes, size);
}

void write_gpu_code(LLVMModuleRef module, LLVMTargetMachineRef machine, const struct variant *variant, const char *name,
                    struct gpu_kernel header, const char *explanation)
{
    char *message;
    LLVMMemoryBufferRef buffer;
    if (variant->output == OUTPUT_IR) {
        write_text(LLVMPrintModuleToString(module));
        return;
    }
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &buffer))
        fail("cannot make PTX: %s", message);
    const char *ptx =
        work_around_assembler(arena_format("%.*s", (int)LLVMGetBufferSize(buffer), LLVMGetBufferStart(buffer)));
    LLVMDisposeMemoryBuffer(buffer);
    if (variant->output == OUTPUT_ASSEMBLY)
        write_text(ptx);
    else
        write_kernel(header, (const char *[]){ptx, entry_name(name), explanation});
}
