/* A finite-volume step of the shallow-water equations in double precision, with structs for states. */
//: family simulation
//: size n = tiny 32, cpu 256, gpu 4096
//: range n, n
//: group 16, 8
//: read double now[n * n * 3] from 0.5 below 1.5
//: write double next[n * n * 3]
//: pass int n = n
//: pass double dt = 0.01
//: tolerance 1e-10
//: operations double (4 * 34 + 15) * (n - 2) * (n - 2)
//: bytes 48 * n * n

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct {
    double h, hu, hv;
} Cell;

Cell turned(Cell c)
{
    return (Cell){c.h, c.hv, c.hu};
}

Cell flux(Cell l, Cell r)
{
    double ul = l.hu / l.h, ur = r.hu / r.h, speed = fmax(fabs(ul) + sqrt(9.81 * l.h), fabs(ur) + sqrt(9.81 * r.h));
    return (Cell){0.5 * (l.hu + r.hu - speed * (r.h - l.h)),
                  0.5 * (l.hu * ul + r.hu * ur + 4.905 * (l.h * l.h + r.h * r.h) - speed * (r.hu - l.hu)),
                  0.5 * (l.hv * ul + r.hv * ur - speed * (r.hv - l.hv))};
}

kernel void shallow_water(global const Cell *now, global Cell *next, int n, double dt)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    Cell c = now[i];
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        Cell w = flux(now[i - 1], c), e = flux(c, now[i + 1]);
        Cell s = turned(flux(turned(now[i - n]), turned(c))), t = turned(flux(turned(c), turned(now[i + n])));
        c.h -= dt * (e.h - w.h + t.h - s.h);
        c.hu -= dt * (e.hu - w.hu + t.hu - s.hu);
        c.hv -= dt * (e.hv - w.hv + t.hv - s.hv);
    }
    next[i] = c;
}
