/* Clang compiles this to bitcode, with and without 64-bit addresses. */
int imported(int x);

kernel void store(global int *out, int value)
{
    out[get_global_id(0)] = clamp(value, 0, 100);
}

kernel void k(global int *out)
{
    store(out, imported(get_global_id(0)));
}
