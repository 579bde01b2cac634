/* cl_khr_integer_dot_product. */
#include "builtins/types.h"

#define UNPACK(type, word) (type)(word, word >> 8, word >> 16, word >> 24)

/* Four products of bytes cannot overflow 32 bits, so only the accumulation saturates. */
#define DEFINE_DOT(result, left_type, right_type, signs)                                                               \
    BUILTIN result dot(left_type left, right_type right)                                                               \
    {                                                                                                                  \
        return left.x * right.x + left.y * right.y + left.z * right.z + left.w * right.w;                              \
    }                                                                                                                  \
    BUILTIN result dot_acc_sat(left_type left, right_type right, result accumulator)                                   \
    {                                                                                                                  \
        return __builtin_elementwise_add_sat(dot(left, right), accumulator);                                           \
    }                                                                                                                  \
    BUILTIN result dot_4x8packed_##signs##_##result(uint left, uint right)                                             \
    {                                                                                                                  \
        return dot(UNPACK(left_type, left), UNPACK(right_type, right));                                                \
    }                                                                                                                  \
    BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint left, uint right, result accumulator)                 \
    {                                                                                                                  \
        return dot_acc_sat(UNPACK(left_type, left), UNPACK(right_type, right), accumulator);                           \
    }

DEFINE_DOT(uint, uchar4, uchar4, uu)
DEFINE_DOT(int, char4, char4, ss)
DEFINE_DOT(int, uchar4, char4, us)
DEFINE_DOT(int, char4, uchar4, su)
