/* A job's outputs are files in memory, which outlive a process that fails. The log is standard error. */
#ifndef CLARION_COMPILER_OUTPUTS_H
#define CLARION_COMPILER_OUTPUTS_H

#include "abi/compiler_service.h"

#include <llvm-c/Types.h>
#include <stddef.h>

/* No output has the first number, nor any from the second on. */
enum { CHANNEL_FILE_NUMBER = 3, FIRST_FREE_FILE_NUMBER = 6 };

int output_file_number(enum job_output output);
void write_output(enum job_output output, const void *data, size_t size);

/* These write the product. */
void write_buffer(LLVMMemoryBufferRef buffer);
void write_text(const char *text);

#endif
