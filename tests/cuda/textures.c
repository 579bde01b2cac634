/* Which images get textures, and when a 3D image's second copy is brought up to date. */
#include "gpus.h"

enum { SIDE = 32, SLICE = SIDE * SIDE, SLICES = 4 };

#define SAMPLER "constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;"

static struct fake_texture last_texture; /* zeros if the launch had none */
static unsigned char last_volume[SLICES * SLICE];

static cuda_result keep_texture(const struct fake_launch *launch)
{
    last_texture = launch->texture ? *launch->texture : (struct fake_texture){0};
    if (launch->texture && last_texture.resource.kind == CUDA_RESOURCE_ARRAY)
        memcpy(last_volume, ((cuda_array)last_texture.resource.memory)->pixels, sizeof last_volume);
    return CUDA_SUCCESS;
}

static cl_kernel reading_kernel(struct fixture *cl, const char *type, const char *position)
{
    fake.kernel = keep_texture;
    fake.argument_size = 0;
    return build_kernel(cl,
                        format_text(cl,
                                    SAMPLER "kernel void k(%s image, global float4 *p)"
                                            "{ *p = read_imagef(image, smooth, p->%s); }",
                                    type, position),
                        "");
}

static cl_mem create_image(struct fixture *cl, cl_image_desc description)
{
    cl_int status;
    cl_mem image = clCreateImage(cl->context, 0, &(cl_image_format){CL_R, CL_UNORM_INT8}, &description, NULL, &status);
    ASSERT_SUCCESS(status);
    return image;
}

static cl_mem create_volume(struct fixture *cl, cl_mem buffer)
{
    return create_image(cl, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, SIDE, SIDE, SLICES, .buffer = buffer});
}

static bool reads_texture(struct fixture *cl, cl_kernel kernel, cl_mem image)
{
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(image), VALUE(create_buffer(cl, NULL, sizeof(cl_float4))));
    return last_texture.resource.memory;
}

GPU_TEST(a_plane_gets_one_texture_if_its_rows_are_aligned_and_cuda_agrees)
{
    cl_kernel kernel = reading_kernel(cl, "image2d_t", "xy");
    cl_mem image = create_image(cl, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, SIDE, .image_height = 7});
    fake.next_result[FAKE_cuTexObjectCreate] = CUDA_OUT_OF_MEMORY;
    assert_false(reads_texture(cl, kernel, image));
    assert_true(reads_texture(cl, kernel, image));
    struct cuda_resource rows = last_texture.resource;
    assert_true(rows.width == SIDE && rows.height == 7 && rows.pitch == SIDE && rows.format.channels == 1);
    assert_true(last_texture.sampler.is_linear && last_texture.sampler.addressing[1] == CUDA_REPEAT);
    assert_int_equal(GROWTH(CALLS(cuTexObjectCreate), reads_texture(cl, kernel, image)), 0);
    assert_false(reads_texture(
        cl, kernel, own_memory(cl, create_image(cl, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 33, .image_height = 7}))));
    unsigned destroyed = CALLS(cuTexObjectDestroy);
    ASSERT_SUCCESS(clReleaseMemObject(image));
    AWAIT(CALLS(cuTexObjectDestroy) > destroyed);
}

GPU_TEST(a_volume_is_copied_again_only_where_it_was_written)
{
    cl_kernel kernel = reading_kernel(cl, "image3d_t", "xyzw");
    cl_mem image = create_volume(cl, NULL);
    unsigned char *bytes = numbered_bytes(cl, sizeof last_volume);
    ASSERT_SUCCESS(clEnqueueWriteImage(cl->queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){SIDE, SIDE, SLICES}, 0, 0,
                                       bytes, NO_EVENTS));
    assert_true(reads_texture(cl, kernel, image));
    assert_memory_equal(last_volume, bytes, sizeof last_volume);
    assert_int_equal(GROWTH(CALLS(cuMemcpy3DAsync_v2), reads_texture(cl, kernel, image)), 0);

    ASSERT_SUCCESS(
        clEnqueueFillImage(cl->queue, image, (float[4]){1}, (size_t[]){0, 0, 2}, (size_t[]){SIDE, SIDE, 1}, NO_EVENTS));
    memset(bytes + (size_t)2 * SLICE, 255, SLICE);
    assert_int_equal(GROWTH(fake.bytes_copied, ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
                            ASSERT_SUCCESS(clFinish(cl->queue))),
                     SLICE);
    assert_memory_equal(last_volume, bytes, sizeof last_volume);

    LAUNCH(cl, build_kernel(cl, "kernel void k(write_only image3d_t i) { write_imagef(i, 0, 0); }", "-cl-std=CL3.0"),
           GLOBAL(1), VALUE(image));
    assert_int_equal(GROWTH(CALLS(cuMemcpy3DAsync_v2), reads_texture(cl, kernel, image)), 1);

    cl_command_queue other = create_queue(cl, 0);
    assert_int_equal(GROWTH(CALLS(cuStreamWaitEvent), ASSERT_SUCCESS(clEnqueueTask(other, kernel, NO_EVENTS));
                            ASSERT_SUCCESS(clFinish(other))),
                     1);
    ASSERT_SUCCESS(clReleaseMemObject(image));
    AWAIT(CALLS(cuArrayDestroy) == 1);
}

GPU_TEST(a_volume_has_no_texture_if_it_is_a_view_or_there_is_no_room)
{
    cl_kernel kernel = reading_kernel(cl, "image3d_t", "xyzw");
    cl_mem view = own_memory(cl, create_volume(cl, create_buffer(cl, NULL, sizeof last_volume)));
    assert_false(reads_texture(cl, kernel, view));
    fake.next_result[FAKE_cuArray3DCreate_v2] = CUDA_OUT_OF_MEMORY;
    assert_false(reads_texture(cl, kernel, own_memory(cl, create_volume(cl, NULL))));
}
