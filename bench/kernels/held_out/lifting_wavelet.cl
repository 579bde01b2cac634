/* Four levels of the integer 5/3 wavelet on rows held in local memory. */
//: family signal
//: size n = tiny 4, cpu 1024, gpu 65536
//: range n * 128
//: group 128
//: read int in[n * 512] from -2000 below 2000
//: write int out[n * 512]
//: bytes 4096 * n

kernel void lifting_wavelet(global const int *in, global int *out)
{
    local int row[512];
    int lid = get_local_id(0), base = get_group_id(0) * 512;
    for (int i = lid; i < 512; i += 128)
        row[i] = in[base + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = 1; s <= 8; s *= 2) {
        for (int i = (2 * lid + 1) * s; i < 512; i += 256 * s)
            row[i] -= (row[i - s] + row[i + s < 512 ? i + s : i - s]) >> 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 2 * lid * s; i < 512; i += 256 * s)
            row[i] += (row[i ? i - s : s] + row[i + s] + 2) >> 2;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = lid; i < 512; i += 128)
        out[base + i] = row[i];
}
