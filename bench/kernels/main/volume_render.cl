/* Composites a 3D image from front to back along each ray, through a palette, until the ray is opaque. */
//: family ray_tracing
//: size side = tiny 32, cpu 160, gpu 2048
//: tolerance 2e-2 except 2e-3

const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void volume_render(__read_only image3d_t volume, __constant float4 *palette, __global float4 *picture,
                            float step)
{
    uint x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    float4 eye = (float4)(0.3f, 0.4f, -1.2f, 0.0f);
    float4 direction = normalize((float4)((x + 0.5f) / side, (y + 0.5f) / side, 0.3f, 0.0f) - eye);
    float3 t0 = -eye.xyz / direction.xyz, t1 = (1.0f - eye.xyz) / direction.xyz;
    float3 entry = min(t0, t1), exit = max(t0, t1);
    float end = min(min(exit.x, exit.y), exit.z);

    float4 sum = 0.0f;
    for (float t = max(max(entry.x, entry.y), entry.z); t < end; t += step) {
        float level = read_imagef(volume, linear, eye + t * direction).x * 14.0f;
        int below = (int)level;
        float4 colour = mix(palette[below], palette[below + 1], level - below);
        colour.xyz *= colour.w;
        sum += colour * (1.0f - sum.w);
        if (sum.w > 0.98f)
            break;
    }
    picture[y * side + x] = sum;
}
