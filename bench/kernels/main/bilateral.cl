/* Smooths a picture but keeps its edges: a neighbour counts for less the more its colour differs. */
//: family image
//: size height = tiny 24, cpu 300, gpu 3000
//: tolerance 1
//: bytes 8 * height * height * 4 / 3

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void bilateral(read_only image2d_t source, write_only image2d_t result, int radius, float sigma_space,
                      float sigma_colour)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float4 centre = read_imagef(source, nearest, place), sum = 0;
    float total = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float4 colour = read_imagef(source, nearest, place + (int2)(dx, dy));
            float3 change = colour.xyz - centre.xyz;
            float weight = exp(-(dx * dx + dy * dy) / (2 * sigma_space * sigma_space) -
                               dot(change, change) / (2 * sigma_colour * sigma_colour));
            sum += weight * colour;
            total += weight;
        }
    }
    write_imagef(result, place, sum / total);
}
