/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#ifndef CLARION_TOOLCHAIN_OPTIONS_H
#define CLARION_TOOLCHAIN_OPTIONS_H

#include "toolchain/toolchain.h"

enum build_step { STEP_COMPILE = 1 << 0, STEP_LINK = 1 << 1 };

/* The low bits are those of enum module_flag. */
enum option_flag {
    OPTION_MODULE_FLAGS = 0xffff,
    OPTION_DEBUG = 1 << 16,
    OPTION_CREATE_LIBRARY = 1 << 17,
    OPTION_ENABLE_LINK_OPTIONS = 1 << 18,
    OPTION_SPIR = 1 << 19,
};

struct options {
    uint32_t flags;
    unsigned language_version; /* as in __OPENCL_C_VERSION__ */
    const char *cxx_standard;  /* for -cl-std, or null for OpenCL C */
    struct text clang_words;
    struct text include_folders; /* words */
};

/* Free the options whatever the result. */
enum build_result options_parse(const char *text, enum build_step step, struct options *options, struct text *log);
void options_free(struct options *options);

#endif
