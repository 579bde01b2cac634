/* Rewrites preprocessed source that other drivers accept into what clang does. */
#ifndef CLARION_TOOLCHAIN_MEND_H
#define CLARION_TOOLCHAIN_MEND_H

#include "toolchain/text.h"

/* These may change what a correct program means, so each waits until clang has complained. */
enum remedy {
    REMEDY_REWRITE = 1 << 0,        /* only what mend_source always does */
    REMEDY_INLINE_BODIES = 1 << 1,  /* every inline function is defined, whether or not clang sees a need */
    REMEDY_STATIC_STORAGE = 1 << 2, /* tables in functions; OpenCL C 1.x is compiled as 3.0 */
    REMEDY_HALVES = 1 << 3,         /* cl_khr_fp16 needs no pragma */
    REMEDY_OVERLOADS = 1 << 4,      /* a function with a builtin's name does not hide the builtin */
    REMEDY_GROUP_BUILTINS = 1 << 5, /* declares them, which takes time that few programs need to spend */
    REMEDY_MEDIA_BUILTINS = 1 << 6, /* AMD's are declared; this needs no complaint, only a sign of their use */
};

struct findings {
    bool has_changed;
    bool names_builtin; /* some function has a builtin's name */
};

/* Takes the output of clang -E -dD, and keeps every line's number. */
struct findings mend_source(const char *preprocessed, unsigned language_version, unsigned remedies,
                            struct text *mended);

#endif
