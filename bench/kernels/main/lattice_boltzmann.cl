/* One step of a D2Q9 fluid on a periodic grid with obstacles. Each direction's populations are a plane of their own. */
//: family simulation
//: size height = tiny 16, cpu 512, gpu 1024
//: tolerance 1e-5
//: operations float 100 * 2 * height * height
//: bytes 73 * 2 * height * height

constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constant float weight[9] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                            1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

kernel void lattice_boltzmann(global const float *before, global const uchar *solid, global float *after, int width,
                              int height, float omega)
{
    int x = get_global_id(0), y = get_global_id(1);
    int cell = y * width + x, cells = width * height;
    float f[9], density = 0, ux = 0, uy = 0;
    for (int i = 0; i < 9; i++) {
        int from_x = (x - step_x[i] + width) % width, from_y = (y - step_y[i] + height) % height;
        f[i] = before[i * cells + from_y * width + from_x];
        density += f[i];
        ux += step_x[i] * f[i];
        uy += step_y[i] * f[i];
    }
    if (solid[cell]) {
        for (int i = 0; i < 9; i++)
            after[i * cells + cell] = f[opposite[i]];
        return;
    }
    ux /= density;
    uy /= density;
    for (int i = 0; i < 9; i++) {
        float along = step_x[i] * ux + step_y[i] * uy;
        float equilibrium = weight[i] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
        after[i * cells + cell] = f[i] + omega * (equilibrium - f[i]);
    }
}
