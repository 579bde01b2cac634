#include "compiler/support/outputs.h"

#include "compiler/support/fail.h"
#include "os/worker.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <string.h>

int output_file_number(enum job_output output)
{
    static const int numbers[] = {[JOB_PRODUCT] = 1, [JOB_LOG] = 2, [JOB_METADATA] = 4, [JOB_INCLUDES] = 5};
    return numbers[output];
}

void write_output(enum job_output output, const void *data, size_t size)
{
    if (!os_file_append(output_file_number(output), data, size))
        fail("the compiler cannot keep its files in memory: %s", strerror(errno));
}

void write_buffer(LLVMMemoryBufferRef buffer)
{
    write_output(JOB_PRODUCT, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
}

void write_text(const char *text)
{
    write_output(JOB_PRODUCT, text, strlen(text));
}
