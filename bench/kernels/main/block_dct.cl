/* The 8 x 8 cosine transform and quantisation of a JPEG encoder, with a work-group for each block. */
//: family image
//: size side = tiny 32, cpu 1280, gpu 5120
//: tolerance 0 except 1e-3
//: operations float 34 * side * side
//: bytes 5 * side * side

#define BLOCK 8

kernel __attribute__((reqd_work_group_size(BLOCK, BLOCK, 1))) void
block_dct(global const uchar *grey, constant float *basis, constant float *quantisers, global int *coefficients)
{
    local float pixels[BLOCK][BLOCK], rows[BLOCK][BLOCK];
    uint u = get_local_id(0), v = get_local_id(1);
    pixels[v][u] = grey[get_global_id(1) * get_global_size(0) + get_global_id(0)] - 128.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (uint k = 0; k < BLOCK; k++)
        sum += basis[u * BLOCK + k] * pixels[v][k];
    rows[v][u] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    sum = 0;
    for (uint k = 0; k < BLOCK; k++)
        sum += basis[v * BLOCK + k] * rows[k][u];
    uint block = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    coefficients[block * BLOCK * BLOCK + v * BLOCK + u] = convert_int_rte(sum / quantisers[v * BLOCK + u]);
}
