/* Tells LLVM which accesses are to different objects. `noalias` cannot serve a kernel that synchronises, since LLVM
 * would move such an access across a barrier or a fence. */
#ifndef CLARION_COMPILER_OBJECTS_H
#define CLARION_COMPILER_OBJECTS_H

#include "compiler/passes/work_item.h"

/* Runs once pointers are out of their variables. */
void tell_objects_apart(const struct item *item);

#endif
