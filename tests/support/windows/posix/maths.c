/* In place of those of mingw's functions that are too wrong to judge a kernel by. */
#include "os/windows/system_v.h"

/* GCC's libquadmath, with its numbers passed as GCC passes them. */
struct quad {
    _Alignas(16) uint64_t words[2];
};

struct quad to_quad(long double x) __asm__("__extendxftf2");
long double from_quad(struct quad x) __asm__("__trunctfxf2");

#define THROUGH_QUADS(name)                                                                                            \
    struct quad name##q(struct quad x);                                                                                \
    long double name##l(long double x)                                                                                 \
    {                                                                                                                  \
        return from_quad(name##q(to_quad(x)));                                                                         \
    }

THROUGH_QUADS(sin)
THROUGH_QUADS(cos)
THROUGH_QUADS(tan)
THROUGH_QUADS(acosh)
THROUGH_QUADS(tgamma)
THROUGH_QUADS(lgamma)

long double fdiml(long double x, long double y)
{
    return x <= y ? 0 : x - y;
}

long double modfl(long double x, long double *whole)
{
    *whole = truncl(x);
    return copysignl(isinf(x) ? 0 : x - *whole, x);
}

/* windows.machine_code compares these two with the processor. */
IMPORT(double, fma, double a, double b, double c);
IMPORT(float, fmaf, float a, float b, float c);

double fma(double a, double b, double c)
{
    return system_v_fma(a, b, c);
}

float fmaf(float a, float b, float c)
{
    return system_v_fmaf(a, b, c);
}
