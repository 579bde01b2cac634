/* A 5 x 5 binomial blur of a grey picture, whose input has a border of 2. */
uint across(global const uchar *p)
{
    return p[0] + 4 * p[1] + 6 * p[2] + 4 * p[3] + p[4];
}

kernel void run(global uchar *to, global const uchar *from, uint side)
{
    size_t x = get_global_id(0), y = get_global_id(1), pitch = side + 4;
    global const uchar *p = from + y * pitch + x;
    uint sum = across(p) + 4 * across(p + pitch) + 6 * across(p + 2 * pitch) + 4 * across(p + 3 * pitch) +
               across(p + 4 * pitch);
    to[y * side + x] = (sum + 128) >> 8;
}
