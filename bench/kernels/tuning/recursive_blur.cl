/* A recursive Gaussian down and up each column of float4 pixels. */
//: family image
//: size n = tiny 64, cpu 512, gpu 4096
//: range n
//: group 64
//: read float in[n * n * 4] from 0 below 1
//: write float out[n * n * 4]
//: pass int width = n
//: pass int height = n
//: pass float a0 = 0.12
//: pass float a1 = 0.05
//: pass float b1 = -1.1
//: pass float b2 = 0.3
//: tolerance 1e-4
//: operations float 60 * n * n
//: bytes 32 * n * n

kernel void recursive_blur(global const float4 *in, global float4 *out, uint width, uint height, float a0, float a1,
                           float b1, float b2)
{
    const uint x = get_global_id(0);
    if (x >= width)
        return;
    float4 xp = in[x], yb = xp * 0.5f, yp = yb;
    for (int y = 0; y < height; y++) {
        const int i = mad24((uint)y, width, x);
        float4 xc = clamp(in[i], 0.0f, 0.95f), yc = a0 * xc + a1 * xp - b1 * yp - b2 * yb;
        out[i] = yc;
        xp = xc, yb = yp, yp = yc;
    }
    yb = yp = xp * 0.5f;
    for (int y = height - 1; y > -1; y--) {
        const int i = mad24((uint)y, width, x);
        float4 xc = clamp(in[i], 0.0f, 0.95f), yc = a1 * xc + a0 * xp - b1 * yp - b2 * yb;
        out[i] += yc;
        xp = xc, yb = yp, yp = yc;
    }
}
