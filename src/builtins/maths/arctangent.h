/* The series behind atan and atan2. */
#ifndef CLARION_BUILTINS_MATHS_ARCTANGENT_H
#define CLARION_BUILTINS_MATHS_ARCTANGENT_H

#include "builtins/maths/maths.h"

/* (atan(x) - x) / x^3, given x^2. Fit: arctangent. This one is for x <= 1, where its large terms would cancel between
 * two chains. */
HELPER float atan_series(float square)
{
    float rest = SERIES(square, -0x1.230abp-3f, 0x1.b4dfdep-4f, -0x1.355402p-4f, 0x1.61f79ap-5f, -0x1.0c2488p-6f,
                        0x1.7ec354p-9f);
    return POLYNOMIAL(square, -0x1.5554dcp-2f, 0x1.9978eep-3f, rest);
}

/* For |x| <= tan(pi / 8). */
HELPER double atan_series(double square)
{
    return SERIES(square, -0x1.5555555555316p-2, 0x1.9999999949355p-3, -0x1.24924905673b4p-3, 0x1.c71c65c843705p-4,
                  -0x1.745bc27fd815ep-4, 0x1.3afc2b6d0bb07p-4, -0x1.1004d6f437406p-4, 0x1.d25154dce24ccp-5,
                  -0x1.650d8c67cc4c4p-5, 0x1.5c3646ebd6fafp-6);
}

#endif
