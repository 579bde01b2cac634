/* Clang's headers for OpenCL C, which are part of this program. */
#ifndef CLARION_COMPILER_CLANG_HEADERS_H
#define CLARION_COMPILER_CLANG_HEADERS_H

#include "compiler/clang/front_end.h"

/* Types and macros; and the declaration of every builtin. Both lie in CLANG_HEADER_FOLDER. */
struct memory_file base_header(void);
struct memory_file full_header(void);

#endif
