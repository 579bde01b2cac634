/* The functions outside itself that a CPU kernel may call, which the driver supplies. LLVM calls them where the
 * processor has no instruction, and for clang's own builtins, such as __builtin_sinf. */
#ifndef CLARION_ABI_CPU_IMPORTS_H
#define CLARION_ABI_CPU_IMPORTS_H

// clang-format off
#define MATHS_IMPORT(ROW, name) ROW(name) ROW(name##f)
#define MATHS_IMPORTS(BOTH, ROW)                                                                                       \
    BOTH(ROW, ceil) BOTH(ROW, floor) BOTH(ROW, trunc) BOTH(ROW, rint) BOTH(ROW, nearbyint) BOTH(ROW, round)            \
    BOTH(ROW, roundeven) BOTH(ROW, lrint) BOTH(ROW, llrint) BOTH(ROW, lround) BOTH(ROW, llround)                       \
    BOTH(ROW, fma) BOTH(ROW, fmin) BOTH(ROW, fmax) BOTH(ROW, fmod) BOTH(ROW, modf) BOTH(ROW, frexp) BOTH(ROW, ldexp)   \
    BOTH(ROW, cbrt) BOTH(ROW, pow) BOTH(ROW, exp) BOTH(ROW, exp2) BOTH(ROW, exp10)                                     \
    BOTH(ROW, log) BOTH(ROW, log2) BOTH(ROW, log10)                                                                    \
    BOTH(ROW, sin) BOTH(ROW, cos) BOTH(ROW, sincos) BOTH(ROW, tan) BOTH(ROW, sinh) BOTH(ROW, cosh) BOTH(ROW, tanh)     \
    BOTH(ROW, asin) BOTH(ROW, acos) BOTH(ROW, atan) BOTH(ROW, atan2)

#define WIDE_INTEGER_IMPORTS(ROW)                                                                                      \
    ROW(__multi3) ROW(__divti3) ROW(__udivti3) ROW(__modti3) ROW(__umodti3)                                            \
    ROW(__ashlti3) ROW(__ashrti3) ROW(__lshrti3)                                                                       \
    ROW(__fixhfti) ROW(__fixsfti) ROW(__fixdfti) ROW(__fixunshfti) ROW(__fixunssfti) ROW(__fixunsdfti)                 \
    ROW(__floattihf) ROW(__floattisf) ROW(__floattidf) ROW(__floatuntihf) ROW(__floatuntisf) ROW(__floatuntidf)

/* For long double, as in a constant that ends in L. */
#define QUAD_IMPORTS(ROW)                                                                                              \
    ROW(__addtf3) ROW(__subtf3) ROW(__multf3) ROW(__divtf3)                                                            \
    ROW(__eqtf2) ROW(__netf2) ROW(__lttf2) ROW(__letf2) ROW(__gttf2) ROW(__getf2) ROW(__unordtf2)                      \
    ROW(__extendhftf2) ROW(__extendsftf2) ROW(__extenddftf2) ROW(__trunctfhf2) ROW(__trunctfsf2) ROW(__trunctfdf2)     \
    ROW(__fixtfsi) ROW(__fixtfdi) ROW(__fixunstfsi) ROW(__fixunstfdi)                                                  \
    ROW(__floatsitf) ROW(__floatditf) ROW(__floatunsitf) ROW(__floatunditf)

/* For a variant that counts: see device/cpu/profile/rehearsal.c. Each takes two words, and returns 0 if the work-item
 * must stop. The first two take an address and a size, and return the address to use in its place. */
#define COUNTING_IMPORTS(ROW)                                                                                          \
    ROW(clarion_count_read) ROW(clarion_count_write) ROW(clarion_count_operations) ROW(clarion_count_give_up)

/* See abi/enqueue.h. */
#define ENQUEUE_IMPORTS(ROW)                                                                                           \
    ROW(clarion_enqueue) ROW(clarion_default_queue) ROW(clarion_query_block) ROW(clarion_act_on_event)

/* ROW gets those of a library, and OWN the driver's. */
#define COMMON_IMPORTS(ROW, OWN)                                                                                       \
    ROW(memcpy) ROW(memmove) ROW(memset) ROW(memcmp) ROW(bcmp) ROW(sched_yield) ROW(__powisf2) ROW(__powidf2)          \
    MATHS_IMPORTS(MATHS_IMPORT, ROW) WIDE_INTEGER_IMPORTS(ROW) QUAD_IMPORTS(ROW) COUNTING_IMPORTS(OWN)                 \
    ENQUEUE_IMPORTS(OWN) OWN(clarion_read_clock)

/* Each architecture's table. */
#define ARM_IMPORTS(ROW, OWN) COMMON_IMPORTS(ROW, OWN) ROW(fmal)
#define X86_IMPORTS(ROW, OWN)                                                                                          \
    COMMON_IMPORTS(ROW, OWN) ROW(__extendhfsf2) ROW(__extendhfdf2) ROW(__truncsfhf2) ROW(__truncdfhf2)
// clang-format on

#endif
