/* Solves many tridiagonal systems of 64 unknowns, each by one work-item with private arrays. */
//: family simulation
//: size n = tiny 64, cpu 16384, gpu 262144
//: range n
//: read double off[n * 64] from -1 below 0
//: read double diagonal[n * 64] from 3 below 4
//: read double rhs[n * 64] from -1 below 1
//: write double x[n * 64]
//: pass int n = 64
//: tolerance 1e-10
//: operations double 9 * 64 * n
//: bytes 2048 * n

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void tridiagonal(global const double *off, global const double *diagonal, global const double *rhs,
                        global double *x, int n)
{
    size_t system = get_global_id(0), stride = get_global_size(0);
    double c[64], d[64];
    c[0] = off[system] / diagonal[system];
    d[0] = rhs[system] / diagonal[system];
    for (int i = 1; i < n; i++) {
        size_t at = i * stride + system;
        double lower = off[at - stride], pivot = 1.0 / (diagonal[at] - lower * c[i - 1]);
        c[i] = off[at] * pivot;
        d[i] = (rhs[at] - lower * d[i - 1]) * pivot;
    }
    double last = 0;
    for (int i = n - 1; i >= 0; i--)
        x[i * stride + system] = last = d[i] - c[i] * last;
}
