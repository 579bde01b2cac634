/* Through GCC's libquadmath, with its numbers passed as GCC passes them. */
struct quad {
    _Alignas(16) uint64_t words[2];
};

struct quad to_quad(long double x) __asm__("__extendxftf2");
long double from_quad(struct quad x) __asm__("__trunctfxf2");
struct quad sinq(struct quad x), cosq(struct quad x), tanq(struct quad x);

long double exact_sine(long double x)
{
    return from_quad(sinq(to_quad(x)));
}

long double exact_cosine(long double x)
{
    return from_quad(cosq(to_quad(x)));
}

long double exact_tangent(long double x)
{
    return from_quad(tanq(to_quad(x)));
}
