#include "compiler/clang/headers.h"

#include "abi/source_marks.h"

#define EMBED(symbol, file)                                                                                            \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" CLANG_RESOURCES "/include/" file "\"\n" #symbol            \
            "_end: .byte 0\n.popsection");                                                                             \
    extern const char symbol[] __attribute__((visibility("hidden"))),                                                  \
        symbol##_end[] __attribute__((visibility("hidden")))

EMBED(base_text, "opencl-c-base.h");
EMBED(full_text, "opencl-c.h");

struct memory_file base_header(void)
{
    return (struct memory_file){CLANG_HEADER_FOLDER "/opencl-c-base.h", base_text, (size_t)(base_text_end - base_text)};
}

struct memory_file full_header(void)
{
    return (struct memory_file){CLANG_HEADER_FOLDER "/opencl-c.h", full_text, (size_t)(full_text_end - full_text)};
}
