#include "compiler/gpu/ptx.h"

#include "compiler/gpu/passes.h"
#include "compiler/support/fail.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Parameters beyond this size need a later PTX, and so a later driver. */
enum { CLASSIC_PARAMETER_BYTES = 4096, LARGE_PARAMETER_PTX_VERSION = 81 };

static const char triple[] = "nvptx64-nvidia-cuda";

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
    bool is_large =
        align_up(sizeof(struct gpu_launch), ROUND_MULTIPLE) + kernel->argument_block_size > CLASSIC_PARAMETER_BYTES;
    const char *features = arena_format("+ptx%u", is_large ? LARGE_PARAMETER_PTX_VERSION : variant->gpu->ptx_version);
    return LLVMCreateTargetMachine(target, triple, variant->gpu->name, features, LLVMCodeGenLevelAggressive,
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

static bool skip_prefix(const char **text, const char *prefix)
{
    bool found = starts_with(*text, prefix);
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool stays_generic(const char *type)
{
    const char *space = strstr(type, "ptr") + strlen("ptr");
    return !starts_with(space, " addrspace(1)") && !starts_with(space, " addrspace(3)");
}

/* Whether a cast, as an instruction or a constant, is between two of the spaces that NVPTX calls generic. */
static bool casts_within_generic(const char *operand)
{
    const char *next = operand + (*operand == '(');
    for (int depth = 0; depth > 0 || !starts_with(next, " to "); next++)
        depth += (*next == '(') - (*next == ')');
    return stays_generic(operand) && stays_generic(next);
}

/* LLVM cannot change a value's type, so this edits the module's text. Constant and generic pointers both become
 * NVPTX's generic ones, and LLVM later infers what it can. Full debug information would turn ptxas's optimiser off,
 * and it cannot read embedded source. */
static void rewrite(const char *text, FILE *out)
{
    for (bool is_quoted = false; *text;) {
        if (is_quoted || *text == '"') {
            is_quoted ^= *text == '"';
            fputc(*text++, out);
        } else if (skip_prefix(&text, "    #dbg_")) {
            text = strchr(text, '\n');
        } else if (skip_prefix(&text, ", source: \"")) { /* of a binary that was saved in checked mode */
            text = strchr(text, '"') + 1;
        } else if (skip_prefix(&text, " addrspacecast ")) {
            fputs(casts_within_generic(text) ? " bitcast " : " addrspacecast ", out);
        } else if (skip_prefix(&text, "emissionKind: FullDebug") ||
                   skip_prefix(&text, "emissionKind: LineTablesOnly")) {
            fputs("emissionKind: DebugDirectivesOnly", out);
        } else if (!skip_prefix(&text, " addrspace(2)") && !skip_prefix(&text, " addrspace(4)")) {
            fputc(*text++, out);
        }
    }
}

static void annotate(LLVMValueRef entry, const char *key, unsigned value)
{
    LLVMValueRef parts[] = {entry, LLVMMDString(key, (unsigned)strlen(key)), const_i32(value)};
    LLVMAddNamedMetadataOperand(LLVMGetGlobalParent(entry), "nvvm.annotations", LLVMMDNode(parts, COUNT_OF(parts)));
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

LLVMModuleRef retarget_to_gpu(LLVMValueRef entry, const char *name, const struct gpu_kernel *header,
                              enum range_scale scale, LLVMTargetMachineRef machine)
{
    LLVMModuleRef module = LLVMGetGlobalParent(entry);
    name_symbols(module, entry, name);
    annotate(entry, "kernel", 1);
    /* Told nothing, ptxas may take more registers than a large block can have. */
    if (!header->block[0])
        annotate(entry, "maxntidx", MAX_GPU_GROUP_SIZE);
    for (unsigned axis = 0; header->block[0] && axis < 3; axis++)
        annotate(entry, arena_format("reqntid%c", "xyz"[axis]), header->block[axis]);
    /* With few threads to hide the latency, ptxas should spend registers on loading far ahead. */
    if (scale == SCALE_SMALL)
        annotate(entry, "minctasm", 1);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));

    char *text = LLVMPrintModuleToString(module), *rewritten = NULL;
    size_t size;
    FILE *out = open_memstream(&rewritten, &size);
    if (!out)
        fail("out of memory");
    rewrite(text, out);
    if (fclose(out))
        fail("out of memory");
    LLVMDisposeMessage(text);
    LLVMDisposeModule(module);
    return reparse_module(rewritten);
}

static void write_kernel(const char *path, struct gpu_kernel header, const char *const texts[3])
{
    uint32_t *offsets[] = {&header.ptx, &header.entry_name, &header.explanation}, size = sizeof header;
    for (unsigned i = 0; i < COUNT_OF(offsets); i++) {
        *offsets[i] = size;
        size += (uint32_t)strlen(texts[i]) + 1;
    }
    char *bytes = arena_allocate(size), *next = mempcpy(bytes, &header, sizeof header);
    for (unsigned i = 0; i < COUNT_OF(offsets); i++)
        next = stpcpy(next, texts[i]) + 1;
    write_file(path, bytes, size);
}

void write_gpu_code(LLVMModuleRef module, LLVMTargetMachineRef machine, const struct variant *variant,
                    struct gpu_kernel header, const char *explanation)
{
    char *message;
    LLVMMemoryBufferRef buffer;
    if (variant->output == OUTPUT_IR) {
        write_text(variant->output_path, LLVMPrintModuleToString(module));
        return;
    }
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &buffer))
        fail("cannot make PTX: %s", message);
    const char *ptx =
        work_around_assembler(arena_format("%.*s", (int)LLVMGetBufferSize(buffer), LLVMGetBufferStart(buffer)));
    LLVMDisposeMemoryBuffer(buffer);
    if (variant->output == OUTPUT_ASSEMBLY)
        write_text(variant->output_path, ptx);
    else
        write_kernel(variant->output_path, header, (const char *[]){ptx, entry_name(variant->kernel), explanation});
}
