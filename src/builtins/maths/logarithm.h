/* The first step of a logarithm. A template's part. */

/* x = 2^exponent * (1 + f), with 1 + f from sqrt(1/2) up to sqrt(2). Where the logarithm is infinite, so is the
 * exponent; where it is a NaN, so is one of the two. */
HELPER T split(T x, private T *exponent)
{
    if (__clarion_has_exponent_instructions()) {
        T significand = PRIMITIVE(significand)(x), below = PRIMITIVE(exponent)(x);
        bool is_large = significand >= (T)M_SQRT2;
        *exponent = choose(is_large, below + 1, below);
        return choose(is_large, multiply_add(significand, (T)0.5, (T)-1), significand - 1);
    }
    const U lowest = AS(U, (T)M_SQRT1_2), fraction_mask = ((U)1 << FRACTION_BITS) - 1;
    T offset = -0.0f;
    if (RARELY(!is_normal(x))) {
        offset = x - 64;
        x *= (T)0x1p64; /* A device may flush a denormal here, although it compared as more than zero. */
        offset = choose(x <= 0, choose(x == 0, (T)-INFINITY, (T)NAN), offset);
    }
    U bits = AS(U, x) + (AS(U, (T)1) - lowest);
    *exponent = top_fields(bits, EXPONENT_BIAS) + offset;
    return AS(T, (bits & fraction_mask) + lowest) - 1;
}
