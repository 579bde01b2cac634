/* Solves Kepler's equation by Newton's method in double precision, until each orbit converges. */
//: family simulation
//: size n = tiny 128, cpu 131072, gpu 4194304
//: range n
//: group 32
//: read double orbits[n * 4] from 0.02 below 0.9
//: write double places[n * 2]
//: pass double time = 2.5
//: tolerance 1e-8

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct {
    double axis, eccentricity, phase, tilt;
} Orbit;

kernel void kepler_orbits(global const Orbit *orbits, global double2 *places, double time)
{
    Orbit o = orbits[get_global_id(0)];
    double mean = fmod(o.phase + time * pow(o.axis, -1.5), 2 * M_PI), e = o.eccentricity > 0.8 ? M_PI : mean, step;
    int tries = 0;
    do {
        step = (e - o.eccentricity * sin(e) - mean) / (1 - o.eccentricity * cos(e));
        e -= step;
    } while (fabs(step) > 1e-12 && ++tries < 30);
    places[get_global_id(0)] =
        o.axis * (double2)(cos(e) - o.eccentricity, sqrt(1 - o.eccentricity * o.eccentricity) * sin(e) * cos(o.tilt));
}
