/* The job that compiles OpenCL C to spir64 bitcode. */
#ifndef CLARION_TOOLCHAIN_CLANG_H
#define CLARION_TOOLCHAIN_CLANG_H

#include "toolchain/job.h"
#include "toolchain/mend.h"
#include "toolchain/options.h"

struct named_text {
    struct text name, contents;
};

/* What the job reads. It starts as zeros, and must last as long as the job. */
struct clang_inputs {
    struct text arguments, prelude;
    struct named_text *files; /* the main one, then the embedded headers */
    size_t file_count;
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

void clang_describe_job(struct job *job, const struct compile_request *request, const struct options *options,
                        struct clang_mode mode, struct clang_inputs *inputs);
void clang_inputs_free(struct clang_inputs *inputs);

#endif
