/* The command that compiles OpenCL C to spir64 bitcode. */
#ifndef CLARION_TOOLCHAIN_CLANG_H
#define CLARION_TOOLCHAIN_CLANG_H

#include "toolchain/job.h"
#include "toolchain/mend.h"
#include "toolchain/options.h"

/* What the command reads. It starts as zeros, and must last as long as the job. */
struct clang_inputs {
    struct text *sources; /* the main file, then the embedded headers */
    size_t source_count;
    struct text prelude;
    struct text searched_folders; /* words */
    bool defeats_cache;
};

enum clang_stage {
    CLANG_WHOLE,
    CLANG_PREPROCESS, /* gives text for mend_source */
    CLANG_MENDED,     /* takes what that gives */
};

struct clang_mode {
    enum clang_stage stage;
    unsigned remedies; /* enum remedy */
};

void clang_add_command(struct job *job, const struct compile_request *request, const struct options *options,
                       struct clang_mode mode, struct clang_inputs *inputs);
void clang_inputs_free(struct clang_inputs *inputs);

#endif
