#include "compiler/support/files.h"

#include "compiler/support/fail.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>

struct bytes read_file(const char *path)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail("cannot read %s: %s", path, message);
    return (struct bytes){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || (fwrite(data, 1, size, file) == size) + (fclose(file) == 0) != 2)
        fail("cannot write %s: %s", path, strerror(errno));
}
