kernel void print_scalars(global uint *out, int whole, float real)
{
    if (get_global_id(0) == 2) {
        printf("[%d] [%6u] [%-4x] [%.3f] [%e] [%c] [%5s] [%%]\n", -whole, whole, whole, real, real, 'q', "abc");
        *out = 1;
    }
}
