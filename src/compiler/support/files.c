#include "compiler/support/files.h"

#include "abi/compiler_service.h"
#include "compiler/support/arena.h"
#include "compiler/support/fail.h"
#include "os/install.h"
#include "os/worker.h"

#include <libgen.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* -1 for any other path. */
static int job_descriptor(const char *path)
{
    return strncmp(path, JOB_FOLDER, strlen(JOB_FOLDER)) ? -1 : (int)strtol(path + strlen(JOB_FOLDER), NULL, 10);
}

LLVMMemoryBufferRef read_file(const char *path)
{
    size_t size;
    const char *contents = os_file_contents(job_descriptor(path), &size);
    if (contents)
        return LLVMCreateMemoryBufferWithMemoryRange(contents, size, path, false);
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail("cannot read %s: %s", path, message);
    return buffer;
}

static bool write_named_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    return file && (fwrite(data, 1, size, file) == size) + (fclose(file) == 0) == 2;
}

void write_file(const char *path, const void *data, size_t size)
{
    int descriptor = job_descriptor(path);
    if (!(descriptor < 0 ? write_named_file(path, data, size) : os_file_append(descriptor, data, size)))
        fail("cannot write %s: %m", path);
}

void write_buffer(const char *path, LLVMMemoryBufferRef buffer)
{
    write_file(path, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

const char *shared_path(const char *name)
{
    return arena_format("%s/share/clarion/%s", dirname(dirname(dirname(arena_format("%s", os_own_file())))), name);
}
