constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

/* A pixel holds four neighbours in a row, and each work-item makes one pixel of the product. */
kernel void multiply(read_only image2d_t left, read_only image2d_t right, write_only image2d_t product)
{
    int x = get_global_id(0), row = get_global_id(1);
    float4 sum = 0;
    for (int k = 0; k < get_image_width(left); k++) {
        float4 factors = read_imagef(left, exact, (int2)(k, row));
        sum += factors.x * read_imagef(right, exact, (int2)(x, 4 * k));
        sum += factors.y * read_imagef(right, exact, (int2)(x, 4 * k + 1));
        sum += factors.z * read_imagef(right, exact, (int2)(x, 4 * k + 2));
        sum += factors.w * read_imagef(right, exact, (int2)(x, 4 * k + 3));
    }
    write_imagef(product, (int2)(x, row), sum);
}
