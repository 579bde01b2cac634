/* The type `real` is defined before this. The cases follow the order of the host's table. */
kernel void maths(global real *out, global const real *in, uint function)
{
    real x = in[get_global_id(0) * 2], y = in[get_global_id(0) * 2 + 1];
    out += get_global_id(0);
    switch (function) {
    case 0: *out = sqrt(x); break;
    case 1: *out = rsqrt(x); break;
    case 2: *out = cbrt(x); break;
    case 3: *out = exp(x); break;
    case 4: *out = exp2(x); break;
    case 5: *out = expm1(x); break;
    case 6: *out = log(x); break;
    case 7: *out = log2(x); break;
    case 8: *out = log10(x); break;
    case 9: *out = log1p(x); break;
    case 10: *out = sin(x); break;
    case 11: *out = cos(x); break;
    case 12: *out = tan(x); break;
    case 13: *out = asin(x); break;
    case 14: *out = acos(x); break;
    case 15: *out = atan(x); break;
    case 16: *out = sinh(x); break;
    case 17: *out = cosh(x); break;
    case 18: *out = tanh(x); break;
    case 19: *out = erf(x); break;
    case 20: *out = floor(x); break;
    case 21: *out = rint(x); break;
    case 22: *out = pow(x, y); break;
    case 23: *out = atan2(x, y); break;
    case 24: *out = hypot(x, y); break;
    case 25: *out = fmod(x, y); break;
    case 26: *out = x / y; break;
    case 27: *out = x * y; break;
    }
}
