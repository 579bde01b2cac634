typedef struct {
    uchar flag;
    ushort counts[3];
    float4 colour;
    char last;
} padded;

typedef struct {
    float x, y;
} pair;

kernel void struct_arguments(global uint *out, char before, padded big, pair small, short after)
{
    out[0] = before;
    out[1] = big.flag;
    out[2] = big.counts[2];
    out[3] = big.colour.w;
    out[4] = big.last;
    out[5] = small.y;
    out[6] = after;
    out[7] = sizeof big;
}
