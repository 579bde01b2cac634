/* Division of longs, by Möller and Granlund's method: "Improved division by invariant integers" (2011). All that
 * depends on the divisor alone is free of branches, and folds for a constant. */
#include "builtins/types.h"

typedef unsigned _BitInt(128) twice_long;

/* (2^128 - 1) / divisor, less 2^64. The divisor's top bit is set. Each step about doubles the digits that are right. */
HELPER ulong reciprocal_of(ulong divisor)
{
    ulong top = (divisor >> 24) + 1, odd = divisor & 1;
    ulong rough = 0x7fd00u / (uint)(divisor >> 55);
    ulong closer = (rough << 11) - (rough * rough * top >> 40) - 1;
    ulong close = (closer << 13) + (closer * ((1ul << 60) - closer * top) >> 47);
    ulong error = (close >> 1 & -odd) - close * ((divisor >> 1) + odd);
    ulong nearly = (close << 31) + (ulong)((twice_long)close * error >> 65);
    return nearly - divisor - (ulong)(((twice_long)nearly * divisor + divisor) >> 64);
}

HELPER ulong quotient_of(ulong dividend, ulong divisor)
{
    if ((dividend | divisor) >> 32 == 0)
        return (uint)dividend / (uint)divisor;
    int zeros = __builtin_clzg(divisor);
    ulong normal = divisor << zeros, high = dividend >> 1 >> (63 - zeros), low = dividend << zeros;
    twice_long estimate = (twice_long)reciprocal_of(normal) * high + ((twice_long)high << 64 | low);
    ulong quotient = (ulong)(estimate >> 64) + 1, rest = low - quotient * normal;
    bool is_too_large = rest > (ulong)estimate;
    rest += is_too_large ? normal : 0;
    return quotient - is_too_large + (rest >= normal);
}

ulong __vulkan_divide_unsigned(ulong dividend, ulong divisor)
{
    return quotient_of(dividend, divisor);
}

ulong __vulkan_divide_signed(ulong dividend, ulong divisor)
{
    ulong quotient = quotient_of((long)dividend < 0 ? -dividend : dividend, (long)divisor < 0 ? -divisor : divisor);
    return (long)(dividend ^ divisor) < 0 ? -quotient : quotient;
}
