/* Further attempts at a source that clang refuses, but other drivers accept. */
#ifndef CLARION_TOOLCHAIN_RETRY_H
#define CLARION_TOOLCHAIN_RETRY_H

#include "toolchain/clang.h"

/* A build from OpenCL C. */
struct translation {
    const struct compile_request *request;
    const struct options *options;
    enum module_kind kind;
    struct clang_inputs inputs;
};

/* Mends what the job's log complains of, for as long as that helps, and gives the job the outputs of the last attempt
 * that did. So a program that clang accepts pays nothing, and one with a plain mistake keeps its first log. */
enum build_result retry_with_remedies(struct job *job, enum build_result result, const struct translation *translation);

#endif
