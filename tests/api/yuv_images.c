/* Intel's YUV images as the host sees them. */
#include "support/objects.h"

#include <CL/cl_ext.h>

enum { WIDTH = 8, HEIGHT = 4, PITCH = 18, BYTES = PITCH * HEIGHT * 3 / 2 };
#define PLANAR_FLAGS (CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS)

static const cl_image_format nv12 = {CL_NV12_INTEL, CL_UNORM_INT8}, uyvy = {CL_UYVY_INTEL, CL_UNORM_INT8};
static const cl_image_format plane_formats[] = {{CL_R, CL_UNORM_INT8}, {CL_RG, CL_UNSIGNED_INT8}};
static const size_t corner[3];

static cl_mem create_frame(struct fixture *cl, cl_mem_flags flags, const cl_image_format *format, void *host)
{
    return own_memory(cl, clCreateImage2D(cl->context, flags, format, WIDTH, HEIGHT, host ? PITCH : 0, host, NULL));
}

static void assert_planes(struct fixture *cl, cl_mem frame, const unsigned char *host)
{
    for (size_t index = 0; index < 2; index++) {
        cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, .image_depth = index, .mem_object = frame};
        cl_mem plane = own_memory(
            cl, clCreateImage(cl->context, CL_MEM_READ_WRITE, &plane_formats[index], &description, NULL, NULL));
        const size_t region[] = {WIDTH >> index, HEIGHT >> index, 1};
        assert_int_equal(QUERY(size_t, clGetImageInfo, plane, CL_IMAGE_WIDTH), region[0]);
        assert_int_equal(QUERY(size_t, clGetImageInfo, plane, CL_IMAGE_HEIGHT), region[1]);
        assert_int_equal(QUERY(size_t, clGetMemObjectInfo, plane, CL_MEM_OFFSET), 0);
        unsigned char rows[HEIGHT][WIDTH];
        ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, plane, CL_TRUE, corner, region, 0, 0, rows, NO_EVENTS));
        for (size_t y = 0; y < region[1]; y++)
            assert_memory_equal(rows[y], host + (index * HEIGHT + y) * PITCH, WIDTH);
    }
}

TEST(a_planar_image_is_reached_through_its_planes)
{
    unsigned char *host = numbered_bytes(cl, BYTES);
    cl_mem_flags flags = PLANAR_FLAGS | CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL;
    assert_planes(cl, create_frame(cl, flags | CL_MEM_COPY_HOST_PTR, &nv12, host), host);
    assert_planes(cl, create_frame(cl, flags | CL_MEM_USE_HOST_PTR, &nv12, host), host);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT, .image_row_pitch = PITCH,
                                 .buffer = create_buffer(cl, host, BYTES)};
    assert_planes(cl, own_memory(cl, clCreateImage(cl->context, flags, &nv12, &description, NULL, NULL)), host);
    assert_true(QUERY(size_t, clGetDeviceInfo, cl->device, CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL) >= 8192);
}

TEST(a_packed_image_is_copied_and_filled_in_pairs)
{
    unsigned char *host = numbered_bytes(cl, BYTES), found[8];
    cl_mem frame = create_frame(cl, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, &uyvy, host);
    assert_int_equal(QUERY(size_t, clGetImageInfo, frame, CL_IMAGE_ELEMENT_SIZE), 2);
    const size_t pair[] = {2, 1, 1}, start[] = {2, 1, 0};
    ASSERT_SUCCESS(clEnqueueFillImage(cl->queue, frame, (cl_float[]){0.2F, 0.4F, 1, 0}, start, pair, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueCopyImage(cl->queue, frame, frame, corner, (size_t[]){4, 1, 0}, pair, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, frame, CL_TRUE, start, (size_t[]){4, 1, 1}, 0, 0, found, NO_EVENTS));
    ASSERT_ELEMENTS(found, 255, 102, 51, 102, 1, 2, 3, 4);
}

TEST(wrong_uses_of_packed_images_are_refused)
{
    listen_to_errors(cl);
    unsigned char host[BYTES];
    cl_context context = cl->context;
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "even", clCreateImage2D, context, CL_MEM_READ_ONLY, &uyvy, 7, 4, 0,
                       NULL);
    ASSERT_NOT_CREATED(CL_IMAGE_FORMAT_NOT_SUPPORTED, "flags", clCreateImage2D, context, 0, &uyvy, 8, 4, 0, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "type", clCreateImage2D, context, CL_MEM_READ_ONLY,
                       &(cl_image_format){CL_YUYV_INTEL, CL_FLOAT}, 8, 4, 0, NULL);
    ASSERT_REFUSED(CL_INVALID_VALUE, "even", clEnqueueReadImage, cl->queue,
                   create_frame(cl, CL_MEM_READ_ONLY, &uyvy, NULL), CL_TRUE, (size_t[]){1, 0, 0}, (size_t[]){2, 1, 1},
                   0, 0, host, NO_EVENTS);
}

TEST(wrong_uses_of_planar_images_are_refused)
{
    listen_to_errors(cl);
    cl_context context = cl->context;
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "CL_MEM_HOST_NO_ACCESS", clCreateImage2D, context, CL_MEM_READ_ONLY, &nv12, 8,
                       4, 0, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "multiples of 4", clCreateImage2D, context, PLANAR_FLAGS, &nv12, 8,
                       6, 0, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "more than one", clCreateImage2D, context,
                       PLANAR_FLAGS | CL_MEM_NO_ACCESS_INTEL, &nv12, 8, 4, 0, NULL);

    cl_mem frame = create_frame(cl, CL_MEM_NO_ACCESS_INTEL | CL_MEM_HOST_NO_ACCESS, &nv12, NULL);
    cl_image_desc plane = {CL_MEM_OBJECT_IMAGE2D, .image_depth = 1, .mem_object = frame};
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "forbid", clCreateImage, context, CL_MEM_READ_ONLY, &plane_formats[1], &plane,
                       NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "CL_RG", clCreateImage, context, 0, &plane_formats[0],
                       &plane, NULL);
    plane.image_depth = 2;
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "planes are", clCreateImage, context, 0, &plane_formats[1], &plane,
                       NULL);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "planar", clEnqueueFillImage, cl->queue, frame, (cl_float[4]){0}, corner,
                   (size_t[]){4, 4, 1}, NO_EVENTS);
}
