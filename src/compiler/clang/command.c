#include "compiler/commands.h"

#include "abi/compiler_service.h"
#include "compiler/clang/headers.h"
#include "compiler/clang/stubs.h"

#include <llvm-c/BitWriter.h>
#include <string.h>

int clang_command(int argc, char **argv)
{
    ARRAY(struct memory_file) files = {0};
    ARRAY(const char *) arguments = {0};
    PUSH(files, base_header());
    PUSH(files, full_header());
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--file") != 0 || i + 2 >= argc) {
            PUSH(arguments, argv[i]);
            continue;
        }
        LLVMMemoryBufferRef file = read_file(argv[i + 2]);
        size_t size = LLVMGetBufferSize(file);
        PUSH(files, {argv[i + 1], memcpy(arena_allocate(size + 1), LLVMGetBufferStart(file), size), size});
        i += 2;
    }
    LLVMModuleRef module = NULL;
    if (!run_front_end(&(struct front_end_input){arguments.items, arguments.count, files.items, files.count}, &module))
        return 1;
    if (module) {
        remove_kernel_stubs(module);
        write_buffer(JOB_PRODUCT_PATH, LLVMWriteBitcodeToMemoryBuffer(module));
    }
    return 0;
}
