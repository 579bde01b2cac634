/* Clang's front end, which has no C interface that gives a module. */
#ifndef CLARION_COMPILER_CLANG_FRONT_END_H
#define CLARION_COMPILER_CLANG_FRONT_END_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>

LLVM_C_EXTERN_C_BEGIN

#include "abi/compiler_service.h"
#include "compiler/support/files.h"

/* It hides any file of that name on the disk. */
struct memory_file {
    const char *name;
    struct bytes contents; /* A NUL must follow. */
};

struct front_end_input {
    const char *const *arguments; /* of clang -cc1 */
    size_t argument_count;
    const struct memory_file *files; /* Of two with one name, the first counts. */
    size_t file_count;
    void (*note_lookup)(const char *path, enum lookup_result result); /* of each on the disk */
};

/* Messages go to standard error. With -E the text goes to standard output, and the module stays null. */
bool run_front_end(const struct front_end_input *input, LLVMModuleRef *module);

LLVM_C_EXTERN_C_END

#endif
