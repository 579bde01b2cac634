/* The force and energy of dihedral angles between four gathered atoms. */
//: family simulation
//: size n = tiny 2048, cpu 65536, gpu 4194304
//: range n
//: group 128
//: read float positions[4096 * 4] from -2 below 2
//: read int torsions[n * 4] from 0 below 1024
//: read float parameters[n * 2] from 0 below 3
//: write float forces[n * 4]
//: tolerance 1e-2 except 0.002
//: bytes 40 * n + 65536

kernel void torsion_forces(global const float4 *positions, global const int4 *torsions, global const float2 *parameters,
                           global float4 *forces)
{
    int i = get_global_id(0);
    int4 atoms = torsions[i] * 4 + (int4)(0, 1, 2, 3);
    float3 a = positions[atoms.x].xyz, b = positions[atoms.y].xyz, c = positions[atoms.z].xyz,
           d = positions[atoms.w].xyz;
    float3 v0 = a - b, v1 = c - b, v2 = c - d, n0 = cross(v0, v1), n1 = cross(v1, v2);
    float cosine = dot(normalize(n0), normalize(n1)), theta;
    if (cosine > 0.99f || cosine < -0.99f) {
        float3 both = cross(n0, n1);
        theta = asin(sqrt(dot(both, both) / (dot(n0, n0) * dot(n1, n1))));
        if (cosine < 0)
            theta = M_PI_F - theta;
    } else {
        theta = acos(cosine);
    }
    theta = dot(v0, n1) >= 0 ? theta : -theta;
    float2 p = parameters[i];
    float delta = 3 * theta - p.y;
    forces[i] = (float4)(n0 * (3 * p.x * sin(delta) * length(v1) / dot(n0, n0)), p.x * (1 + cos(delta)));
}
