/* Each pixel hashes its own index, so no work-item needs a generator's state. */
kernel void noise(write_only image2d_t texture, uint seed)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    uint bits = seed + place.y * get_image_width(texture) + place.x;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x9e3779b1;
    float grey = (bits >> 24) / 255.0f;
    write_imagef(texture, place, (float4)(grey, grey, grey, 1));
}
