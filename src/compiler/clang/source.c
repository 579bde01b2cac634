#include "compiler/clang/source.h"

#include "abi/source_marks.h"
#include "compiler/clang/blocks.h"
#include "compiler/clang/front_end.h"
#include "compiler/clang/stubs.h"
#include "compiler/support/outputs.h"

#include <stdlib.h>
#include <string.h>

EMBED_FILE(base_header, CLANG_RESOURCES "/include/opencl-c-base.h")
EMBED_FILE(full_header, CLANG_RESOURCES "/include/opencl-c.h")

static void note_lookup(const char *path, enum lookup_result result)
{
    if (strstr(path, VIRTUAL_FOLDER))
        return;
    const char *entry = arena_format("%c%s", result, path);
    write_output(JOB_INCLUDES, entry, strlen(entry) + 1);
}

LLVMModuleRef compile_source(struct bytes arguments, const struct bytes *names_and_contents, size_t file_count)
{
    ARRAY(const char *) words = {0};
    for (const char *word = arguments.data; word < arguments.data + arguments.size; word += strlen(word) + 1)
        PUSH(words, word);
    ARRAY(struct memory_file) files = {0};
    PUSH(files, {CLANG_HEADER_FOLDER "/opencl-c-base.h", base_header()});
    PUSH(files, {CLANG_HEADER_FOLDER "/opencl-c.h", full_header()});
    for (size_t i = 0; i < file_count; i++)
        PUSH(files, {names_and_contents[2 * i].data, names_and_contents[2 * i + 1]});
    LLVMModuleRef module = NULL;
    if (!run_front_end(&(struct front_end_input){words.items, words.count, files.items, files.count, note_lookup},
                       &module))
        _Exit(EXIT_FAILURE);
    if (module) {
        remove_kernel_stubs(module);
        lower_blocks(module);
    }
    return module;
}
