/* Moves a square grid of vertices as a ripple, seen from above at a slant. z is the height, for the colour. */
kernel void ripple(global float4 *vertices, float time)
{
    int column = get_global_id(0), row = get_global_id(1), side = get_global_size(0);
    float2 place = (float2)(column, row) * 2 / (side - 1) - 1;
    float radius = length(place);
    float height = cos(12 * radius - time) / (1 + 4 * radius * radius);
    vertices[row * side + column] =
        (float4)(0.48f * (place.x - place.y), 0.36f * (place.x + place.y) - 0.25f * height, height, 1);
}
