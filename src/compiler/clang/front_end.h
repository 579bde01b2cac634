/* Clang's front end, which has no C interface that gives a module. */
#ifndef CLARION_COMPILER_CLANG_FRONT_END_H
#define CLARION_COMPILER_CLANG_FRONT_END_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

/* It hides any file of that name on the disk. */
struct memory_file {
    const char *name, *data;
    size_t size;
};

struct front_end_input {
    const char *const *arguments; /* of clang -cc1 */
    size_t argument_count;
    const struct memory_file *files; /* Of two with one name, the first counts. */
    size_t file_count;
};

/* Messages go to standard error. With -E the text goes to standard output, and the module stays null. */
bool run_front_end(const struct front_end_input *input, LLVMModuleRef *module);

LLVM_C_EXTERN_C_END

#endif
