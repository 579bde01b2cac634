/* The text that clang reads before each source. */
#ifndef CLARION_TOOLCHAIN_PRELUDE_H
#define CLARION_TOOLCHAIN_PRELUDE_H

#include "toolchain/toolchain.h"

/* OpenCL C 3.1 differs from this only in which features are optional. */
enum { NEWEST_CLANG_VERSION = 300 };

/* Its last line, which clang's preprocessor passes on. */
#define PRELUDE_END "#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable\n"

/* The remedies are a set of enum remedy. */
void prelude_write(const struct target *target, unsigned version, unsigned remedies, struct text *prelude);

#endif
