/* The machine that a CPU kernel is compiled for, and the file that results. */
#ifndef CLARION_COMPILER_OBJECT_H
#define CLARION_COMPILER_OBJECT_H

#include "compiler/cpu/groups.h"

struct machine {
    const char *name;
    struct registers registers;
    LLVMTargetMachineRef llvm;
};

struct machine create_machine(const struct variant *variant);
void retarget(LLVMModuleRef module, const struct machine *machine);

/* Unless it is told early, LLVM leaves the stack as it is, and most spills of a vector then straddle two cache lines.
 */
void align_frame(LLVMValueRef function);

/* An upper bound on the frames of all the module's functions together, but for allocas of computed size. */
uint64_t bound_stack(LLVMModuleRef module);

/* Defines CPU_KERNEL_SYMBOL, and hides all else. */
void export_kernel(struct entry entry, const struct plan *plan, const char *explanation);

typedef ARRAY(const char *) object_list;

struct bytes emit_object(LLVMModuleRef module, const struct machine *machine);

/* The objects define what the module lacks. There may be any only if the output is an image. */
void write_code(LLVMModuleRef module, const struct machine *machine, const struct variant *variant,
                object_list objects);

#endif
