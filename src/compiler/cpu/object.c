#include "compiler/cpu/object.h"

#include "abi/launch.h"
#include "compiler/cpu/image.h"
#include "compiler/cpu/merge.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/fail.h"
#include "compiler/support/outputs.h"

#include <llvm-c/Support.h>
#include <llvm/Config/Targets.h>
#include <string.h>

enum { LIBRARY_STACK_BYTES = 64 << 10, SPILL_SLOT_BYTES = 16 };

#define INITIALISE_BACK_END(name)                                                                                      \
    (LLVMInitialize##name##TargetInfo(), LLVMInitialize##name##Target(), LLVMInitialize##name##TargetMC(),             \
     LLVMInitialize##name##AsmPrinter(), LLVMInitialize##name##AsmParser())

struct machine create_machine(const struct variant *variant)
{
#define LEVEL_ROW(id, name, processor, lanes) {name, processor, lanes},
    static const struct {
        const char *name, *processor;
        unsigned lanes;
    } levels[] = {CPU_LEVELS(LEVEL_ROW)};
    bool is_arm = variant->level == CPU_LEVEL_NEON;
    const char *triple = is_arm ? "aarch64-unknown-linux-gnu" : "x86_64-unknown-linux-gnu";
    if (!is_arm)
        INITIALISE_BACK_END(X86);
    else
#if LLVM_HAS_AARCH64_TARGET
        INITIALISE_BACK_END(AArch64);
#else
        fail("this build of Clarion cannot compile for ARM");
#endif
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        fail("%s", message);
    struct machine machine = {.name = levels[variant->level].name};
    machine.registers =
        (struct registers){levels[variant->level].lanes, is_arm || variant->level == CPU_LEVEL_AVX512 ? 32 : 16};
    const char *features = variant->level == CPU_LEVEL_AVX512 && variant->has_late_avx512
                               ? "+avx512vbmi,+avx512vbmi2,+avx512vnni,+avx512ifma,+gfni,+avx512vpopcntdq,+avx512bitalg"
                               : "";
    machine.llvm = LLVMCreateTargetMachine(target, triple, levels[variant->level].processor, features,
                                           variant->optimise ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                           LLVMRelocPIC, LLVMCodeModelDefault);
    /* Unoptimised ARM code would go through this second instruction selector, which is weak on long vectors. */
    LLVMSetTargetMachineGlobalISel(machine.llvm, false);
    return machine;
}

void retarget(LLVMModuleRef module, const struct machine *machine)
{
    forget_spir_attributes(module);
    LLVMSetTarget(module, LLVMGetTargetMachineTriple(machine->llvm));
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine->llvm));
    FOR_EACH_FUNCTION (function, module) {
        /* The code generator calls memcpy or fmaf by name, and must not get a kernel's own function of that name. */
        if (!LLVMIsDeclaration(function) && !starts_with(name_of(function), "_Z"))
            set_name(function, arena_format("cl.%s", name_of(function)));
    }
    FOR_EACH_GLOBAL (global, module)
        set_name(global, arena_format("cl.%s", name_of(global)));
}

void align_frame(LLVMValueRef function)
{
    add_attribute(function, WHOLE_FUNCTION, "alignstack", CACHE_LINE_BYTES);
    LLVMAddTargetDependentFunctionAttr(function, "stackrealign", "");
}

/* Any value might be spilled, in pieces that the code generator makes. */
uint64_t bound_stack(LLVMModuleRef module)
{
    uint64_t bytes = LIBRARY_STACK_BYTES;
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            if (LLVMIsAAllocaInst(instruction))
                bytes += LLVMGetAlignment(instruction) +
                         (LLVMIsConstant(LLVMGetOperand(instruction, 0)) ? lane_stride(instruction) : 0);
            if (LLVMTypeIsSized(LLVMTypeOf(instruction)))
                bytes += SPILL_SLOT_BYTES + 4 * size_of(module, LLVMTypeOf(instruction));
        }
    }
    return bytes;
}

void export_kernel(struct entry entry, const struct plan *plan, const char *explanation)
{
    LLVMModuleRef module = LLVMGetGlobalParent(entry.function);
    LLVMSetLinkage(entry.function, LLVMInternalLinkage);
    if (entry.tables.filler)
        LLVMSetLinkage(entry.tables.filler, LLVMInternalLinkage);
    LLVMValueRef characters = LLVMConstString(explanation, (unsigned)strlen(explanation), false);
    LLVMValueRef text = LLVMAddGlobal(module, LLVMTypeOf(characters), "clarion.explanation");
    LLVMSetInitializer(text, characters);
    LLVMSetGlobalConstant(text, true);
    LLVMSetLinkage(text, LLVMPrivateLinkage);

    unsigned step[] = {1, 1, 1};
    step[plan->lane_dimension] = plan->width * plan->interleaved;
    step[plan->row_dimension] = plan->rows;
    /* In the order of struct cpu_kernel. Only edge code could run a tile that is less than a step. */
    LLVMValueRef fields[] = {entry.function,
                             entry.tables.filler ? entry.tables.filler : LLVMConstNull(LLVMTypeOf(entry.function)),
                             const_i64(entry.tables.block_bytes),
                             text,
                             const_i64(entry.stack_bytes),
                             const_i64(entry.stack_bytes_per_item),
                             const_i64(entry.stack_bytes_per_packet),
                             const_i32(align_up(plan->tile[0], step[0])),
                             const_i32(align_up(plan->tile[1], step[1])),
                             const_i32(align_up(plan->tile[2], step[2])),
                             const_i32(step[0]),
                             const_i32(step[1]),
                             const_i32(step[2]),
                             const_i32(plan->lane_dimension),
                             const_i32(plan->keeps_order),
                             const_i32(plan->ignores_groups),
                             const_i32(entry.summed.argument),
                             const_i32(entry.summed.offset),
                             const_i32(entry.summed.element_bytes),
                             const_i32(entry.summed.additions_per_item)};
    LLVMValueRef value = LLVMConstStruct(fields, COUNT_OF(fields), false);
    LLVMValueRef kernel = LLVMAddGlobal(module, LLVMTypeOf(value), CPU_KERNEL_SYMBOL);
    LLVMSetInitializer(kernel, value);
    LLVMSetGlobalConstant(kernel, true);
}

static LLVMMemoryBufferRef emit(LLVMModuleRef module, const struct machine *machine, LLVMCodeGenFileType type)
{
    /* Windows may write just below the stack pointer, when it handles an exception. */
    FOR_EACH_FUNCTION (function, module)
        add_attribute(function, WHOLE_FUNCTION, "noredzone", 0);
    char *message;
    LLVMMemoryBufferRef code;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine->llvm, module, type, &message, &code))
        fail("%s", message);
    return code;
}

struct bytes emit_object(LLVMModuleRef module, const struct machine *machine)
{
    LLVMMemoryBufferRef object = emit(module, machine, LLVMObjectFile);
    return (struct bytes){LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
}

void write_code(LLVMModuleRef module, const struct machine *machine, const struct variant *variant, object_list objects)
{
    if (variant->output == OUTPUT_OBJECT) {
        PUSH(objects, emit_object(module, machine).data);
        struct image_file image =
            make_image(objects.count > 1 ? merge_objects(objects.items, objects.count) : objects.items[0]);
        write_output(JOB_PRODUCT, image.bytes, image.size);
    } else if (variant->output == OUTPUT_IR) {
        write_text(LLVMPrintModuleToString(module));
    } else {
        write_buffer(emit(module, machine, LLVMAssemblyFile));
    }
}
