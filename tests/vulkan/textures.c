/* The second copies of images that the texture units read. */
#include "gpus.h"
#include "support/command_buffers.h"

enum { SIDE = 16 };
static const size_t origin[3], region[] = {SIDE, SIDE, 1};

#define SOURCE                                                                                                         \
    "constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;"                                       \
    "kernel void look(image2d_t image, global float *out, int at)"                                                     \
    "{ out[at] = read_imagef(image, linear, (float2)(1, 1)).x; }"                                                      \
    "kernel void in_place(image2d_t image, write_only image2d_t same)"                                                 \
    "{ write_imagef(same, (int2)0, read_imagef(image, linear, (float2)(9, 9)) + 4); }"

struct scene {
    struct fixture *cl;
    cl_program program;
    cl_kernel look;
    cl_mem image, out;
};

static cl_mem create_image(struct fixture *cl, size_t side, float *pixels)
{
    cl_mem image = clCreateImage(cl->context, pixels ? CL_MEM_USE_HOST_PTR : 0, &(cl_image_format){CL_R, CL_FLOAT},
                                 &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, side, side}, pixels, NULL);
    assert_non_null(image);
    return image;
}

static void fill(const struct scene *scene, float value)
{
    ASSERT_SUCCESS(clEnqueueFillImage(scene->cl->queue, scene->image, (float[4]){value}, origin, region, NO_EVENTS));
}

static struct scene open_scene(void)
{
    struct fixture *cl = open_gpu();
    cl_program program = build_program(cl, SOURCE, "");
    struct scene scene = {cl, program, create_kernel(cl, program, "look"), create_image(cl, SIDE, NULL),
                          create_buffer(cl, NULL, KIB)};
    fill(&scene, 1);
    spy.copies_to_images = 0;
    return scene;
}

static void aim(const struct scene *scene, cl_int at)
{
    ASSERT_SUCCESS(clSetKernelArg(scene->look, 0, sizeof(cl_mem), &scene->image));
    ASSERT_SUCCESS(clSetKernelArg(scene->look, 1, sizeof(cl_mem), &scene->out));
    ASSERT_SUCCESS(clSetKernelArg(scene->look, 2, sizeof at, &at));
}

static void enqueue_look(const struct scene *scene, cl_command_queue queue, cl_int at)
{
    aim(scene, at);
    ASSERT_SUCCESS(clEnqueueNDRangeKernel(queue, scene->look, 1, NULL, &(size_t){1}, NULL, NO_EVENTS));
}

static float look(const struct scene *scene)
{
    float seen;
    enqueue_look(scene, scene->cl->queue, 0);
    read_buffer(scene->cl, scene->out, &seen, sizeof seen);
    return seen;
}

static void check_copies(void)
{
    struct scene scene = open_scene();
    for (int i = 0; i < 200; i++)
        enqueue_look(&scene, scene.cl->queue, i);
    assert_true(look(&scene) == 1);
    assert_int_equal(spy.copies_to_images, 1);

    size_t pitch;
    float *mapped = clEnqueueMapImage(scene.cl->queue, scene.image, CL_TRUE, CL_MAP_WRITE, origin, region, &pitch, NULL,
                                      NO_EVENTS, NULL);
    mapped[1] = 5;
    ASSERT_SUCCESS(clEnqueueUnmapMemObject(scene.cl->queue, scene.image, mapped, NO_EVENTS));
    assert_true(look(&scene) == 2);
    assert_int_equal(spy.copies_to_images, 2);

    assert_int_equal(spy.live_images, 1);
    ASSERT_SUCCESS(clReleaseMemObject(scene.image));
    AWAIT(!spy.live_images);
}

PROCESS_TEST(an_image_is_copied_once_for_each_change_and_takes_its_copy_with_it)
{
    check_copies();
}

PROCESS_TEST(the_same_holds_in_a_gpus_own_memory)
{
    spy.is_discrete = true;
    check_copies();
}

PROCESS_TEST(queues_share_one_copy)
{
    struct scene scene = open_scene();
    cl_command_queue queues[] = {create_queue(scene.cl, 0), create_queue(scene.cl, 0)};
    ASSERT_SUCCESS(clFinish(scene.cl->queue));
    float seen[2];
    for (int i = 0; i < 2; i++) {
        scene.out = create_buffer(scene.cl, NULL, KIB);
        enqueue_look(&scene, queues[i], 0);
        ASSERT_SUCCESS(clEnqueueReadBuffer(queues[i], scene.out, CL_FALSE, 0, sizeof *seen, &seen[i], NO_EVENTS));
    }
    for (int i = 0; i < 2; i++)
        ASSERT_SUCCESS(clFinish(queues[i]));
    ASSERT_ELEMENTS(seen, 1, 1);
    assert_int_equal(spy.copies_to_images, 1);
}

PROCESS_TEST(no_change_is_missed_in_a_command_buffer_in_place_or_through_a_view)
{
    struct scene scene = open_scene();
    struct fixture *cl = scene.cl;
    cl_command_buffer_khr buffer = start_recording(cl, 0);
    for (cl_int at = 0; at < 2; at++) {
        aim(&scene, at);
        ASSERT_SUCCESS(CommandNDRangeKernel(INTO(buffer), scene.look, 1, NULL, &(size_t){1}, NULL, NO_SYNC));
        ASSERT_SUCCESS(CommandFillImage(INTO(buffer), scene.image, (float[4]){at ? 3 : 2}, origin, region, NO_SYNC));
    }
    ASSERT_SUCCESS(FinalizeCommandBuffer(buffer));
    ASSERT_SUCCESS(EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS));
    float seen[2];
    read_buffer(cl, scene.out, seen, sizeof seen);
    ASSERT_ELEMENTS(seen, 1, 2);
    assert_true(look(&scene) == 3);

    LAUNCH(cl, create_kernel(cl, scene.program, "in_place"), GLOBAL(1), VALUE(scene.image), VALUE(scene.image));
    assert_true(look(&scene) == 4);

    struct scene view = scene;
    view.image = clCreateImage(
        cl->context, 0, &(cl_image_format){CL_DEPTH, CL_FLOAT},
        &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE, .mem_object = scene.image}, NULL, NULL);
    fill(&view, 8);
    assert_true(look(&scene) == 8);
}

PROCESS_TEST(a_programs_own_pixels_and_a_large_image_for_a_small_launch_are_not_copied)
{
    struct scene scene = open_scene();
    scene.image = create_image(scene.cl, 2048, NULL);
    fill(&scene, 6);
    assert_true(look(&scene) == 6);

    static _Alignas(4096) float pixels[64 * 64];
    scene.image = create_image(scene.cl, 64, pixels);
    assert_true(look(&scene) == 0);
    pixels[0] = 4;
    assert_true(look(&scene) == 1);
    assert_int_equal(spy.copies_to_images, 0);
}

PROCESS_TEST(an_image_without_room_for_a_copy_is_read_all_the_same)
{
    struct scene scene = open_scene();
    assert_true(look(&scene) == 1);
    scene.image = create_image(scene.cl, SIDE, NULL);
    fill(&scene, 7);
    spy.refuses_memory = true;
    assert_true(look(&scene) == 7);
    assert_int_equal(spy.live_images, 1);
}

/* lavapipe's filter rounds to bytes, and NVIDIA's is too coarse between signs. */
PROCESS_TEST(formats_that_are_filtered_coarsely_get_no_texture)
{
    struct scene scene = open_scene();
    const cl_channel_type types[] = {CL_UNORM_INT8, CL_SNORM_INT8};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        unsigned char pixels[SIDE * SIDE][4] = {{1}};
        scene.image = clCreateImage(scene.cl->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, types[i]},
                                    &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE}, pixels, NULL);
        assert_float_equal(look(&scene), i ? 0.25F / 127 : 0.25F / 255, 1e-8F);
    }
    assert_int_equal(spy.copies_to_images, 0);
}

PROCESS_TEST(texture_units_that_fail_the_self_test_stay_idle)
{
    spy.never_filters = true;
    spy.driver_version = 77;
    struct scene scene = open_scene();
    assert_true(look(&scene) == 1);
    assert_int_equal(spy.copies_to_images, 0);
}
