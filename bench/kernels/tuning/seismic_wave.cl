/* An eighth-order wave stencil that marches along z, with a queue in registers and a plane in local memory. */
//: family simulation
//: size n = tiny 32, cpu 128, gpu 1024
//: range n, n
//: group 16, 16
//: read float u[n * n * 64] from -1 below 1
//: read float speed[n * n * 64] from 0 below 0.1
//: write float next[n * n * 64]
//: pass int n = n
//: pass int depth = 64
//: tolerance 1e-4
//: operations float 32 * 56 * n * n
//: bytes 4 * (64 + 2 * 56) * n * n

#define R 4
constant float weights[R + 1] = {-8.5417f, 1.6f, -0.2f, 0.0254f, -0.0018f};

kernel void seismic_wave(global const float *u, global const float *speed, global float *next, int n, int depth)
{
    local float plane[16 + 2 * R][16 + 2 * R];
    int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1), at = y * n + x;
    float queue[2 * R + 1];
    for (int k = 0; k < 2 * R; k++)
        queue[k + 1] = u[at + k * n * n];
    for (int z = R; z < depth - R; z++) {
        int i = at + z * n * n;
        for (int k = 0; k < 2 * R; k++)
            queue[k] = queue[k + 1];
        queue[2 * R] = u[i + R * n * n];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ly < R) {
            plane[ly][lx + R] = u[i - R * n];
            plane[ly + 16 + R][lx + R] = u[i + 16 * n];
        }
        if (lx < R) {
            plane[ly + R][lx] = u[i - R];
            plane[ly + R][lx + 16 + R] = u[i + 16];
        }
        plane[ly + R][lx + R] = queue[R];
        barrier(CLK_LOCAL_MEM_FENCE);
        float sum = weights[0] * queue[R];
        for (int k = 1; k <= R; k++)
            sum += weights[k] * (queue[R - k] + queue[R + k] + plane[ly + R - k][lx + R] + plane[ly + R + k][lx + R] +
                                 plane[ly + R][lx + R - k] + plane[ly + R][lx + R + k]);
        next[i] = 2 * queue[R] + speed[i] * sum;
    }
}
