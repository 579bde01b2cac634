kernel void image_writes(write_only image2d_t image, global const float4 *colours, uint is_integer)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 colour = colours[at.y * get_global_size(0) + at.x];
    if (is_integer)
        write_imageui(image, at, convert_uint4(colour));
    else
        write_imagef(image, at, colour);
}
