/* Where the compiler is. */
#ifndef CLARION_TOOLCHAIN_TOOLS_H
#define CLARION_TOOLCHAIN_TOOLS_H

#include "toolchain/digest.h"
#include "toolchain/text.h"

/* Appends its path, and adds its build id to the digest; or returns false, and says why in the log. */
bool find_compiler(struct text *path, struct digest *identity, struct text *log);

#endif
