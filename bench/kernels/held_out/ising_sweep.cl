/* A Metropolis sweep of one colour of a spin lattice, with a counter-based generator. */
//: family simulation
//: size n = tiny 128, cpu 1024, gpu 8192
//: range n / 2, n
//: group 64, 2
//: read uchar black[n * n / 2] from 0 below 2
//: read uchar white[n * n / 2] from 0 below 2
//: write uchar next[n * n / 2]
//: pass int nx = n / 2
//: pass int ny = n
//: pass int seed = 12345
//: bytes 1.5 * n * n

constant uint accept[5] = {0xffffffffu, 0xffffffffu, 0xffffffffu, 0x2c0b1e00u, 0x0793c000u};

uint2 philox(uint2 counter, uint key)
{
    for (int round = 0; round < 10; round++, key += 0x9e3779b9u)
        counter = (uint2)(mul_hi(0xd256d193u, counter.x) ^ key ^ counter.y, 0xd256d193u * counter.x);
    return counter;
}

kernel void ising_sweep(global const char *black, global const char *white, global char *next, int nx, int ny,
                        uint seed)
{
    int x = get_global_id(0), y = get_global_id(1);
    int up = y ? y - 1 : ny - 1, down = y + 1 < ny ? y + 1 : 0, side = y & 1 ? (x + 1) % nx : (x + nx - 1) % nx;
    char spin = black[y * nx + x];
    int sum = white[up * nx + x] + white[down * nx + x] + white[y * nx + x] + white[y * nx + side];
    next[y * nx + x] = philox((uint2)(x, y), seed).x <= accept[spin ? sum : 4 - sum] ? !spin : spin;
}
