kernel void print_vectors(global uint *out, int whole, float real)
{
    long8 wide = ((long)whole << 32) + (long8)(0, 1, 2, 3, 4, 5, 6, 7);
    printf("[%v3hld] [%.1v2hlf] [%v4hhu] [%v8lx]\n", (int3)(whole, 0, -whole), (float2)(real, -real),
           (uchar4)(1, 2, 254, 255), wide);
    *out = 1;
}
