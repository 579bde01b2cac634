/* asin. A template's part, which needs ROOT_NEAR_ONE: a square root, for an argument that is not denormal. */
#ifndef IN_RADIANS
/* Each is a half turn and a radian, in the result's unit. */
#define IN_RADIANS (T) M_PI, (T)1
#define IN_HALF_TURNS (T)1, (T)M_1_PI

/* (asin(x) - x) / x^3, given x^2 <= 1/4. Fit: arcsine. */
HELPER float asin_series(float square)
{
    return SERIES(square, 0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b7ep-5f, 0x1.8c409cp-6f, 0x1.595a62p-5f);
}

HELPER double asin_series(double square)
{
    return SERIES(square, 0x1.555555555539p-3, 0x1.333333336e812p-4, 0x1.6db6db427a56p-5, 0x1.f1c72c38ef179p-6,
                  0x1.6e89f441e8ceap-6, 0x1.1c6be183dab48p-6, 0x1.c6fdc4c2a5b9ep-7, 0x1.8ec2e64e222fp-7,
                  0x1.abd02b3897b37p-8, 0x1.3ff415905a79ep-6, -0x1.09d237a5ea57cp-6, 0x1.056d17c3a4493p-5);
}
#endif

/* asin(size) up to 1/2, and beyond it acos(size) / 2. */
HELPER T small_angle(T size)
{
    T square = at_most(size * size, multiply_add(size, (T)-0.5, (T)0.5));
    T sine = choose(size > (T)0.5, ROOT_NEAR_ONE(square), size);
    return multiply_add(sine * square, asin_series(square), sine);
}

HELPER T arcsine(T x, T half_turn, T radian)
{
    T angle = small_angle(ABS(x));
    return COPYSIGN(choose(ABS(x) > (T)0.5, multiply_add(angle, -2 * radian, half_turn / 2), angle * radian), x);
}
