/* The force on each atom from those in its neighbour list, and its energy in w, in a periodic box. */
//: family simulation
//: size side = tiny 7, cpu 46, gpu 140
//: tolerance 1e-3 except 1e-4
//: bytes (32 + 26 * 4) * side * side * side

__kernel void lennard_jones(__global const float4 *positions, __global const int *neighbours, __global float4 *forces,
                            const int atom_count, const int list_length, const float box, const float cutoff_squared)
{
    const int atom = get_global_id(0);
    if (atom >= atom_count)
        return;
    const float4 here = positions[atom];
    float4 force = (float4)(0.0f);
    for (int k = 0; k < list_length; k++) {
        float4 delta = here - positions[neighbours[k * atom_count + atom]];
        delta -= box * rint(delta / box);
        const float r2 = delta.x * delta.x + delta.y * delta.y + delta.z * delta.z;
        if (r2 < cutoff_squared) {
            const float inverse2 = 1.0f / r2;
            const float inverse6 = inverse2 * inverse2 * inverse2;
            force.xyz += delta.xyz * (24.0f * inverse2 * inverse6 * (2.0f * inverse6 - 1.0f));
            force.w += 2.0f * inverse6 * (inverse6 - 1.0f);
        }
    }
    forces[atom] = force;
}
