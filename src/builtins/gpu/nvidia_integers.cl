/* NVIDIA's assembler joins the parts of a long product by carries, which products of halves cannot express. */
#include "builtins/types.h"

BUILTIN ulong __nvidia_mul_hi(ulong x, ulong y)
{
    return (ulong)((unsigned _BitInt(128))x * y >> 64);
}

BUILTIN long __nvidia_mul_hi(long x, long y)
{
    return (long)((_BitInt(128))x * y >> 64);
}
