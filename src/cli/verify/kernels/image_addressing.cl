const sampler_t edge = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t border = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
const sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;

/* The centres of the first row's 4 pixels, and of one such row beyond each side. */
kernel void image_addressing(global float4 *out, read_only image2d_t image)
{
    float2 at = (float2)((get_global_id(0) + 0.5f) * 0.25f - 1, 0.125f);
    out[get_global_id(0)] = (float4)(read_imagef(image, edge, at).x, read_imagef(image, border, at).x,
                                     read_imagef(image, repeat, at).x, read_imagef(image, mirror, at).x);
}
