/* Whole files. A path may also name one of a job's descriptors: see abi/compiler_service.h. */
#ifndef CLARION_COMPILER_FILES_H
#define CLARION_COMPILER_FILES_H

#include <llvm-c/Types.h>
#include <stddef.h>

LLVMMemoryBufferRef read_file(const char *path);
void write_file(const char *path, const void *data, size_t size);
void write_buffer(const char *path, LLVMMemoryBufferRef buffer);
void write_text(const char *path, const char *text);

/* Of a file in share/clarion, in the tree that holds this program. */
const char *shared_path(const char *name);

#endif
