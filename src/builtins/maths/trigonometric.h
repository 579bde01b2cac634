/* Sines and cosines within an eighth of a turn of zero. A template's part.
 * A float's count of turns is inexact, so its |r| may reach 0.83. */

HELPER T sine_near_zero(T r)
{
    T square = r * r;
#if BITS == 32
    T series = POLYNOMIAL(square, -0x1.55553ep-3f, 0x1.110486p-7f, -0x1.9862b4p-13f);
#else
    T series = SERIES(square, -0x1.5555555555548p-3, 0x1.111111110f731p-7, -0x1.a01a019be95bdp-13,
                      0x1.71de355574fa2p-19, -0x1.ae5e4bd155b8ap-26, 0x1.5d8b728c2de63p-33);
#endif
    return multiply_add(multiply_add(series, square, (T)0), r, r); /* Adding 0 keeps the sign of -0. */
}

HELPER T cosine_near_zero(T r)
{
    T square = r * r;
#if BITS == 32
    T series = POLYNOMIAL(square, -0.5f, 0x1.555546p-5f, -0x1.6c09cp-10f, 0x1.993bcep-16f);
#else
    T series = SERIES(square, -0.5, 0x1.555555555554bp-5, -0x1.6c16c16c15015p-10, 0x1.a01a019c8f259p-16,
                      -0x1.27e4f7f191a19p-22, 0x1.1ee9dbcf4eeacp-29, -0x1.8fa684bf55ae9p-37);
#endif
    return multiply_add(series, square, (T)1);
}

/* sin(r + quarter_turns * pi / 2) */
HELPER T sine_after_turns(T r, U quarter_turns)
{
    return flip_sign(choose(quarter_turns & 1, cosine_near_zero(r), sine_near_zero(r)), quarter_turns << (BITS - 2));
}
