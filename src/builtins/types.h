/* Macros that define a builtin once for many types and widths. A scalar's width is empty, so that `type##width` names
 * scalars and vectors alike. */
#ifndef CLARION_BUILTINS_TYPES_H
#define CLARION_BUILTINS_TYPES_H

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* A function that kernels may call. The library never inlines one into another: the kernel's compiler decides. */
#define BUILTIN __attribute__((overloadable))
/* A function that is private to its file, and dissolves into its callers. */
#define HELPER static inline __attribute__((overloadable, always_inline))

#define JOIN(left, right) JOIN_EXPANDED(left, right)
#define JOIN_EXPANDED(left, right) left##right

/* Each calls DEFINE(type, ...). */
#define FOR_SIGNED_TYPES(DEFINE, ...)                                                                                  \
    DEFINE(char, ##__VA_ARGS__) DEFINE(short, ##__VA_ARGS__) DEFINE(int, ##__VA_ARGS__) DEFINE(long, ##__VA_ARGS__)
#define FOR_UNSIGNED_TYPES(DEFINE, ...)                                                                                \
    DEFINE(uchar, ##__VA_ARGS__) DEFINE(ushort, ##__VA_ARGS__) DEFINE(uint, ##__VA_ARGS__) DEFINE(ulong, ##__VA_ARGS__)
#define FOR_FLOATING_TYPES(DEFINE, ...)                                                                                \
    DEFINE(half, ##__VA_ARGS__) DEFINE(float, ##__VA_ARGS__) DEFINE(double, ##__VA_ARGS__)
#define FOR_INTEGER_TYPES(DEFINE, ...) FOR_SIGNED_TYPES(DEFINE, ##__VA_ARGS__) FOR_UNSIGNED_TYPES(DEFINE, ##__VA_ARGS__)
#define FOR_ALL_TYPES(DEFINE, ...) FOR_INTEGER_TYPES(DEFINE, ##__VA_ARGS__) FOR_FLOATING_TYPES(DEFINE, ##__VA_ARGS__)

/* Each calls DEFINE(width, ...). */
#define FOR_VECTOR_WIDTHS(DEFINE, ...)                                                                                 \
    DEFINE(2, ##__VA_ARGS__)                                                                                           \
    DEFINE(3, ##__VA_ARGS__) DEFINE(4, ##__VA_ARGS__) DEFINE(8, ##__VA_ARGS__) DEFINE(16, ##__VA_ARGS__)
#define FOR_ALL_WIDTHS(DEFINE, ...) DEFINE(, ##__VA_ARGS__) FOR_VECTOR_WIDTHS(DEFINE, ##__VA_ARGS__)

/* Calls DEFINE(address space, ...). */
#define FOR_WRITABLE_SPACES(DEFINE, ...)                                                                               \
    DEFINE(global, ##__VA_ARGS__)                                                                                      \
    DEFINE(local, ##__VA_ARGS__) DEFINE(private, ##__VA_ARGS__) DEFINE(generic, ##__VA_ARGS__)

/* The list COMPONENT(0, ...), COMPONENT(1, ...) and so on, for a vector's literal. */
#define COMPONENTS(width, COMPONENT, ...) JOIN(COMPONENTS_, width)(COMPONENT, ##__VA_ARGS__)
#define COMPONENTS_2(C, ...) C(0, ##__VA_ARGS__), C(1, ##__VA_ARGS__)
#define COMPONENTS_3(C, ...) COMPONENTS_2(C, ##__VA_ARGS__), C(2, ##__VA_ARGS__)
#define COMPONENTS_4(C, ...) COMPONENTS_3(C, ##__VA_ARGS__), C(3, ##__VA_ARGS__)
#define COMPONENTS_8(C, ...)                                                                                           \
    COMPONENTS_4(C, ##__VA_ARGS__), C(4, ##__VA_ARGS__), C(5, ##__VA_ARGS__), C(6, ##__VA_ARGS__), C(7, ##__VA_ARGS__)
#define COMPONENTS_16(C, ...)                                                                                          \
    COMPONENTS_8(C, ##__VA_ARGS__), C(8, ##__VA_ARGS__), C(9, ##__VA_ARGS__), C(10, ##__VA_ARGS__),                    \
        C(11, ##__VA_ARGS__), C(12, ##__VA_ARGS__), C(13, ##__VA_ARGS__), C(14, ##__VA_ARGS__), C(15, ##__VA_ARGS__)

/* The integer types as large as a scalar type, and its size in bits. */
#define SIGNED_OF(type) JOIN(SIGNED_OF_, type)
#define UNSIGNED_OF(type) JOIN(u, SIGNED_OF(type))
#define BITS_OF(type) (8 * (int)sizeof(type))
#define SIGNED_OF_char char
#define SIGNED_OF_uchar char
#define SIGNED_OF_short short
#define SIGNED_OF_ushort short
#define SIGNED_OF_half short
#define SIGNED_OF_int int
#define SIGNED_OF_uint int
#define SIGNED_OF_float int
#define SIGNED_OF_long long
#define SIGNED_OF_ulong long
#define SIGNED_OF_double long

#endif
