/* Compiles a large module's functions on several cores. How it is divided depends on the module alone, so every machine
 * gets the same code. */
#ifndef CLARION_COMPILER_PARTS_H
#define CLARION_COMPILER_PARTS_H

#include "compiler/cpu/object.h"

struct parts {
    object_list objects;
    uint64_t stack_bytes; /* of all their frames together */
};

/* Leaves only `kept` and the variables defined in the module. `finish` gets each part, in a copy of this process and at
 * the module's address, and must make it ready for the code generator. This needs os_workers_are_copies. */
struct parts compile_apart(LLVMValueRef kept, const struct machine *machine, void (*finish)(const void *context),
                           const void *context);

#endif
