/* Marches rays through a scene that is a signed distance function, with a soft shadow. */
//: family ray_tracing
//: size side = tiny 32, cpu 256, gpu 3072
//: tolerance 2 except 2e-3

float blend(float a, float b, float k)
{
    float h = clamp(0.5f + 0.5f * (b - a) / k, 0.0f, 1.0f);
    return mix(b, a, h) - k * h * (1.0f - h);
}

float scene(float3 p)
{
    float3 q = p;
    q.xz -= 3.0f * floor(p.xz / 3.0f + 0.5f);
    float ring = length((float2)(length(q.xy - (float2)(0.0f, 1.1f)) - 0.5f, q.z)) - 0.15f;
    float plinth = length(fmax(fabs(q) - (float3)(0.6f, 0.4f, 0.4f), 0.0f)) - 0.05f;
    return fmin(p.y, blend(ring, plinth, 0.2f));
}

float3 normal_at(float3 p)
{
    const float2 e = (float2)(0.01f, 0.0f);
    return normalize((float3)(scene(p + e.xyy) - scene(p - e.xyy), scene(p + e.yxy) - scene(p - e.yxy),
                              scene(p + e.yyx) - scene(p - e.yyx)));
}

float shadow(float3 p, float3 light)
{
    float lit = 1.0f;
    for (float t = 0.05f; t < 4.0f && lit > 0.01f;) {
        float d = scene(p + light * t);
        lit = fmin(lit, 8.0f * d / t);
        t += clamp(d, 0.05f, 0.5f);
    }
    return fmax(lit, 0.0f);
}

__kernel void distance_field(__global uchar4 *picture, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    float3 eye = (float3)(1.2f, 2.5f, -4.5f), light = normalize((float3)(0.6f, 0.7f, -0.4f));
    float3 direction = normalize((float3)((float)x / side - 0.5f, 0.1f - (float)y / side, 1.0f));
    float3 colour = (float3)(0.5f, 0.7f, 0.9f);
    float t = 0.0f;
    for (int i = 0; i < 96 && t < 30.0f; i++) {
        float3 p = eye + direction * t;
        float d = scene(p);
        if (d < 0.001f * t) {
            float diffuse = fmax(dot(normal_at(p), light), 0.0f) * shadow(p, light);
            colour = mix(colour, (float3)(0.9f, 0.7f, 0.5f) * (0.1f + diffuse), exp(-0.003f * t * t));
            break;
        }
        t += d;
    }
    picture[y * side + x] = convert_uchar4_sat_rte((float4)(pow(colour, (float3)(1.0f / 2.2f)), 1.0f) * 255.0f);
}
