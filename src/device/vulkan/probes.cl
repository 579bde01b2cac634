/* The self-test's kernels. probes.h has the same numbers and layouts. */
#define GROUP 64
#define ITEMS (2 * GROUP)

struct integer_data {
    ulong wide[ITEMS];
    uint looped[ITEMS], reversed[ITEMS], indexed[ITEMS];
    uint turns, total;
    uchar bytes[ITEMS];
};

kernel void integers(global struct integer_data *data)
{
    local uint exchanged[GROUP], group_total;
    uint id = get_global_id(0), place = get_local_id(0), state = id, table[16];
    for (uint turn = 0; turn < (id ? id : data->turns); turn++)
        state = (state ^ state >> 7) * 69069 + 1;
    data->looped[id] = state;

    ulong wide = data->wide[id];
    data->wide[id] = (wide * wide >> id % 64) + wide / (id + 3);
    data->bytes[id] += id;

    for (uint i = 0; i < 16; i++)
        table[(i + id) % 16] = i * id;
    data->indexed[id] = table[wide % 16];

    exchanged[place] = 3 * id;
    if (place == 0)
        group_total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    data->reversed[id] = exchanged[GROUP - 1 - place];
    atomic_add(&group_total, id);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&data->total, group_total);
}

kernel void sub_groups(global uint4 *lanes)
{
    uint place = get_local_id(0);
    lanes[get_global_id(0)] = (uint4)(get_sub_group_local_id(), sub_group_broadcast(place, 0),
                                      sub_group_shuffle_xor(place, 1), sub_group_ballot(place % 3 == 0).x);
}

struct texture_data {
    uchar4 pixels[GROUP];
    float4 nearest[ITEMS], blended[ITEMS];
    int turns;
};

/* The image is 8 by 8. Only a loop reads single pixels from a texture. */
kernel void textures(global struct texture_data *data, image2d_t image)
{
    const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int id = get_global_id(0);
    float4 sum = 0;
    for (int turn = 0, turns = data->turns; turn < turns; turn++)
        sum += read_imagef(image, nearest, (int2)(id % 10 - 1 + turn, id / 10 - 1));
    data->nearest[id] = sum;
    data->blended[id] = read_imagef(image, linear, (float2)(0.5f + id / (float)ITEMS, -1));
}

#define DEFINE_REALS(name, T)                                                                                          \
    kernel void name(global T *cases)                                                                                  \
    {                                                                                                                  \
        global T *slots = cases + 8 * get_global_id(0);                                                                \
        T a = slots[0], b = slots[1], c = slots[2];                                                                    \
        slots[3] = a + b;                                                                                              \
        slots[4] = a * b;                                                                                              \
        slots[5] = fma(a, b, c);                                                                                       \
        slots[6] = a / b;                                                                                              \
        slots[7] = sqrt(fabs(a));                                                                                      \
    }

DEFINE_REALS(singles, float)
#ifdef __opencl_c_fp64
DEFINE_REALS(doubles, double)
#endif
