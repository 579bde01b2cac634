#include "compiler/commands.h"
#include "compiler/spirv/simplify.h"
#include "compiler/support/fail.h"
#include "compiler/support/ir.h"

#include <sys/mman.h>
#include <unistd.h>

int spirv_command(int argc, char **argv)
{
    if (argc != 3)
        fail("usage: clarion-cc spirv TRANSLATOR INPUT.spv");
    LLVMMemoryBufferRef input = read_file(argv[2]);
    struct spirv_module module = spirv_read(LLVMGetBufferStart(input), LLVMGetBufferSize(input));
    LLVMDisposeMemoryBuffer(input);
    spirv_simplify(&module);

    /* The translator cannot read from a pipe. */
    int file = memfd_create("spirv", 0);
    if (file < 0)
        fail("cannot create a file in memory: %m");
    const char *path = arena_format("/proc/self/fd/%d", file);
    word_list words = spirv_finish(&module);
    write_file(path, words.items, words.count * sizeof *words.items);
    execl(argv[1], argv[1], "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md", "-o", "-", path, NULL);
    fail("cannot run %s: %m", argv[1]);
}
