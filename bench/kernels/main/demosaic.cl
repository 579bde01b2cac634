/* Turns a camera's RGGB mosaic into colour, interpolating green along edges and not across them. */
//: family image
//: size width = tiny 48, cpu 1920, gpu 6400
//: size height = tiny 30, cpu 1080, gpu 4200
//: bytes 5 * width * height

inline int mirror(int i, int size)
{
    return i < 0 ? -i : i >= size ? 2 * size - 2 - i : i;
}

#define AT(dx, dy) raw[mirror(y + (dy), height) * width + mirror(x + (dx), width)]

__kernel void demosaic(__global const uchar *raw, __global uchar4 *picture, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int centre = AT(0, 0), across = (AT(-1, 0) + AT(1, 0) + 1) / 2, down = (AT(0, -1) + AT(0, 1) + 1) / 2;
    int4 colour;
    if ((x + y) % 2) {
        colour = y % 2 ? (int4)(down, centre, across, 255) : (int4)(across, centre, down, 255);
    } else {
        int bend_across = 2 * centre - AT(-2, 0) - AT(2, 0), bend_down = 2 * centre - AT(0, -2) - AT(0, 2);
        int edge_across = abs(AT(-1, 0) - AT(1, 0)) + abs(bend_across);
        int edge_down = abs(AT(0, -1) - AT(0, 1)) + abs(bend_down);
        int green = edge_across < edge_down ? across + bend_across / 4 : down + bend_down / 4;
        int corners = (AT(-1, -1) + AT(1, -1) + AT(-1, 1) + AT(1, 1) + 2) / 4;
        colour = y % 2 ? (int4)(corners, green, centre, 255) : (int4)(centre, green, corners, 255);
    }
    picture[y * width + x] = convert_uchar4_sat(colour);
}
