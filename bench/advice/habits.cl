/* Pairs of kernels that give the same values: one as the profile finds it, and one as it advises. */
#define SIDE 2048
#define TILE 16

kernel void columns_first(global const float *in, global float *out, global const int *indices)
{
    int row = get_global_id(0), column = get_global_id(1);
    out[row * SIDE + column] = in[row * SIDE + column] + 1;
}

kernel void rows_first(global const float *in, global float *out, global const int *indices)
{
    int row = get_global_id(1), column = get_global_id(0);
    out[row * SIDE + column] = in[row * SIDE + column] + 1;
}

kernel void field_of_struct(global const float *in, global float *out, global const int *indices)
{
    out[get_global_id(0)] = in[8 * get_global_id(0)] + 1;
}

kernel void element_of_array(global const float *in, global float *out, global const int *indices)
{
    out[get_global_id(0)] = in[get_global_id(0)] + 1;
}

kernel void transpose(global const float *in, global float *out, global const int *indices)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * SIDE + y] = in[y * SIDE + x];
}

kernel void transpose_tiles(global const float *in, global float *out, global const int *indices)
{
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    tile[y][x] = in[(top + y) * SIDE + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * SIDE + top + x] = tile[x][y];
}

kernel void gather(global const float *in, global float *out, global const int *indices)
{
    out[get_global_id(0)] = in[indices[get_global_id(0)]];
}

kernel void one_byte(global const uchar *in, global uchar *out, global const int *indices)
{
    out[get_global_id(0)] = ~in[get_global_id(0)];
}

kernel void sixteen_bytes(global const uchar16 *in, global uchar16 *out, global const int *indices)
{
    out[get_global_id(0)] = ~in[get_global_id(0)];
}

static float polynomial(float x)
{
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 64; i++)
        sum = sum * x + 1;
    return sum;
}

kernel void compute(global const float *in, global float *out, global const int *indices)
{
    out[get_global_id(0)] = polynomial(in[get_global_id(0)]);
}

kernel void compute_in_groups(global const float *in, global float *out, global const int *indices)
{
    local float first;
    if (get_local_id(0) == 0)
        first = in[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = polynomial(in[get_global_id(0)] + first);
}

kernel void compute_long(global const float *in, global float *out, global const int *indices)
{
    float x = in[get_group_id(0) * get_local_size(0) + get_local_id(0)];
    for (int i = 0; i < 200; i++)
        x = polynomial(x) / 4;
    out[get_global_id(0)] = x;
}
