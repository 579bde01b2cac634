/* What the driver, which prepares a program's source, and the linker agree on. */
#ifndef CLARION_ABI_SOURCE_MARKS_H
#define CLARION_ABI_SOURCE_MARKS_H

/* Files that exist only for clang are below this folder. */
#define VIRTUAL_FOLDER "/<clarion>"
#define CLANG_HEADER_FOLDER VIRTUAL_FOLDER "/include"

/* Goes before a name that OpenCL C leaves to the program, but clang does not. */
#define OWN_NAME_PREFIX "__clarion_own_"

/* The section of a function that was declared `inline`, which several linked programs may define. */
#define INLINE_SECTION "clarion.inline"

/* The builtins whose names a program might give to its own functions. Each is between spaces. */
#define PLAIN_BUILTIN_NAMES                                                                                            \
    " abs abs_diff acos acosh add_sat all any asin asinh atan atan2 atanh atom_add atom_cmpxchg atom_max atom_min "    \
    "atom_sub atom_xchg atomic_add atomic_and atomic_cmpxchg atomic_dec atomic_inc atomic_max atomic_min "             \
    "atomic_or atomic_sub atomic_xchg atomic_xor barrier bitselect cbrt ceil clamp clz copysign cos cosh cospi "       \
    "cross degrees distance dot erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim "     \
    "floor fma fmax fmin fmod fract frexp hadd hypot isequal isfinite isgreater isinf isless isnan ldexp length "      \
    "lgamma log log10 log1p log2 mad mad24 mad_hi max min mix modf mul24 mul_hi nan normalize popcount pow pown "      \
    "powr prefetch radians remainder rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin "          \
    "sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh tgamma trunc upsample "

/* The end of the linker's warning about such a function, which makes the driver compile again. */
#define HIDDEN_BUILTIN_WARNING "hides the builtin of that name"

#endif
