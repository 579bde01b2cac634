/* Spreads particles' charges over a periodic mesh with cubic splines, in fixed point with global atomics. */
//: family simulation
//: size n = tiny 256, cpu 8192, gpu 1048576
//: range 2048
//: group 64
//: read float atoms[n * 4] from 0 below 1
//: write int mesh[32 * 32 * 32]
//: pass int count = n
//: pass int side = 32
//: tolerance 16
//: bytes 16 * n + 131072

kernel void charge_spread(global const float4 *atoms, global int *mesh, int count, int side)
{
    for (int atom = get_global_id(0); atom < count; atom += get_global_size(0)) {
        float4 p = atoms[atom];
        float3 t = p.xyz * (float)side, w[4];
        int3 cell = convert_int3(t);
        t -= convert_float3(cell);
        w[0] = (1 - t) * (1 - t) * (1 - t) / 6;
        w[1] = (4 - 6 * t * t + 3 * t * t * t) / 6;
        w[3] = t * t * t / 6;
        w[2] = 1 - w[0] - w[1] - w[3];
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                for (int k = 0; k < 4; k++) {
                    int at = ((cell.x + i) % side * side + (cell.y + j) % side) * side + (cell.z + k) % side;
                    atomic_add(&mesh[at], (int)((p.w - 0.5f) * w[i].x * w[j].y * w[k].z * 65536));
                }
    }
}
