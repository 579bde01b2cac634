/* One radix-4 pass of a Stockham transform in double precision. */
//: family signal
//: size n = tiny 2048, cpu 262144, gpu 16777216
//: range n / 4
//: group 64
//: read double x[n * 2] from -1 below 1
//: write double y[n * 2]
//: pass int p = 256
//: tolerance 1e-10
//: bytes 32 * n

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double2 twiddle(double2 a, double angle)
{
    double c, s = sincos(angle, &c);
    return (double2)(a.x * c - a.y * s, a.x * s + a.y * c);
}

kernel void stockham_double(global const double2 *x, global double2 *y, int p)
{
    int t = get_global_size(0), i = get_global_id(0), k = i & (p - 1);
    double alpha = -M_PI * k / (2 * p);
    x += i;
    y += ((i - k) << 2) + k;
    double2 u0 = x[0], u1 = twiddle(x[t], alpha), u2 = twiddle(x[2 * t], 2 * alpha), u3 = twiddle(x[3 * t], 3 * alpha);
    double2 v0 = u0 + u2, v1 = u0 - u2, v2 = u1 + u3, v3 = (u1 - u3).yx * (double2)(1, -1);
    y[0] = v0 + v2;
    y[p] = v1 + v3;
    y[2 * p] = v0 - v2;
    y[3 * p] = v1 - v3;
}
