/* Where the programs that compile kernels are. */
#ifndef CLARION_TOOLCHAIN_TOOLS_H
#define CLARION_TOOLCHAIN_TOOLS_H

#include "toolchain/digest.h"
#include "toolchain/text.h"

enum tool {
    TOOL_COMPILER,
    TOOL_BUILTINS, /* not a program, but what the compiler's results also depend on */
};

/* Appends the tool's path, or returns false and says in the log what to install. */
bool tool_find(enum tool tool, struct text *path, struct text *log);

/* The same, and adds to a digest what changes when the tool is replaced. */
bool tool_identify(enum tool tool, struct text *path, struct digest *identity, struct text *log);

#endif
