/* Images as the host sees them. */
#include "support/objects.h"

#include <CL/cl_ext.h>
#include <math.h>

static const cl_image_format rgba8 = {CL_RGBA, CL_UNSIGNED_INT8};
static const size_t corner[3];

/* The pitches are of host memory with gaps; steps is the same by the dimensions of an origin. */
static const struct shape {
    cl_image_desc description;
    size_t extent[3], steps[3];
} shapes[] = {
    {{CL_MEM_OBJECT_IMAGE1D, 9, .image_row_pitch = 40}, {9, 1, 1}, {4, 0, 0}},
    {{CL_MEM_OBJECT_IMAGE1D_ARRAY, 9, .image_array_size = 5, 40, 80}, {9, 5, 1}, {4, 80, 0}},
    {{CL_MEM_OBJECT_IMAGE2D, 9, 5, .image_row_pitch = 40}, {9, 5, 1}, {4, 40, 0}},
    {{CL_MEM_OBJECT_IMAGE2D_ARRAY, 9, 5, .image_array_size = 3, 40, 240}, {9, 5, 3}, {4, 40, 240}},
    {{CL_MEM_OBJECT_IMAGE3D, 9, 5, 3, .image_row_pitch = 40, 240}, {9, 5, 3}, {4, 40, 240}},
};
#define HOST_SIZE 720

static cl_mem create_image(struct fixture *cl, cl_mem_flags flags, cl_image_format format, cl_image_desc description,
                           void *host)
{
    return own_memory(cl, clCreateImage(cl->context, flags, &format, &description, host, NULL));
}

static size_t pixel_count(const size_t region[3])
{
    return region[0] * region[1] * region[2];
}

/* Where pixel i of a box lies in the host's memory. */
static size_t host_offset(const struct shape *shape, const size_t origin[3], const size_t region[3], size_t i)
{
    size_t offset = 0;
    for (int dimension = 0; dimension < 3; i /= region[dimension++])
        offset += (origin[dimension] + i % region[dimension]) * shape->steps[dimension];
    return offset;
}

static void assert_box(struct fixture *cl, cl_mem image, const struct shape *shape, const size_t origin[3],
                       const size_t region[3], const unsigned char *host)
{
    unsigned char *packed = allocate(cl, HOST_SIZE);
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, origin, region, 0, 0, packed, NO_EVENTS));
    for (size_t i = 0; i < pixel_count(region); i++)
        assert_memory_equal(packed + 4 * i, host + host_offset(shape, origin, region, i), 4);
}

/* The box without the first pixel in each dimension that has several. */
static void inner_box(const struct shape *shape, size_t origin[3], size_t region[3])
{
    for (int i = 0; i < 3; i++) {
        origin[i] = shape->extent[i] > 1;
        region[i] = shape->extent[i] - origin[i];
    }
}

TEST(an_image_without_a_host_ptr_has_no_gaps)
{
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D, 9, 5, .image_depth = 3};
    cl_mem image = create_image(cl, CL_MEM_READ_WRITE, rgba8, description, NULL);
    size_t pitches[2];
    ASSERT_SUCCESS(clGetImageInfo(image, CL_IMAGE_ROW_PITCH, sizeof(size_t), &pitches[0], NULL));
    ASSERT_SUCCESS(clGetImageInfo(image, CL_IMAGE_SLICE_PITCH, sizeof(size_t), &pitches[1], NULL));
    ASSERT_ELEMENTS(pitches, 36, 180);
}

TEST(every_type_honours_the_hosts_pitches)
{
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        const cl_image_desc *description = &shape->description;
        unsigned char *host = numbered_bytes(cl, HOST_SIZE);
        size_t origin[3], region[3], row_pitch = 0, slice_pitch = 0;
        inner_box(shape, origin, region);
        cl_mem copied = create_image(cl, CL_MEM_COPY_HOST_PTR, rgba8, *description, host);
        cl_mem shared = create_image(cl, CL_MEM_USE_HOST_PTR, rgba8, *description, host);
        assert_box(cl, copied, shape, origin, region, host);
        assert_box(cl, shared, shape, origin, region, host);

        void *mapped = clEnqueueMapImage(cl->queue, shared, CL_TRUE, CL_MAP_READ, origin, region, &row_pitch,
                                         &slice_pitch, NO_EVENTS, NULL);
        assert_ptr_equal(mapped, host + host_offset(shape, origin, region, 0));
        assert_int_equal(row_pitch, description->image_row_pitch);
        assert_int_equal(slice_pitch, description->image_slice_pitch);

        unsigned char *other = numbered_bytes(cl, HOST_SIZE + 1) + 1;
        ASSERT_SUCCESS(clEnqueueWriteImage(cl->queue, copied, CL_FALSE, corner, shape->extent, row_pitch, slice_pitch,
                                           other, NO_EVENTS));
        assert_box(cl, copied, shape, corner, shape->extent, other);
        assert_int_equal(QUERY(size_t, clGetImageInfo, copied, CL_IMAGE_HEIGHT), description->image_height);
        assert_int_equal(QUERY(size_t, clGetImageInfo, copied, CL_IMAGE_DEPTH), description->image_depth);
        assert_int_equal(QUERY(size_t, clGetImageInfo, copied, CL_IMAGE_ARRAY_SIZE), description->image_array_size);
    }
}

TEST(every_type_is_copied_and_filled_by_boxes)
{
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        unsigned char *host = numbered_bytes(cl, HOST_SIZE), *zeros = allocate(cl, HOST_SIZE);
        size_t origin[3], region[3];
        inner_box(shape, origin, region);
        cl_mem source = create_image(cl, CL_MEM_COPY_HOST_PTR, rgba8, shape->description, host);
        cl_mem middle = create_image(cl, CL_MEM_COPY_HOST_PTR, rgba8, shape->description, zeros);
        cl_mem target = create_image(cl, CL_MEM_USE_HOST_PTR, rgba8, shape->description, zeros);
        cl_mem buffer = create_buffer(cl, NULL, 4 * pixel_count(region) + 8);
        ASSERT_SUCCESS(clEnqueueCopyImageToBuffer(cl->queue, source, buffer, origin, region, 8, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueCopyBufferToImage(cl->queue, buffer, middle, 8, corner, region, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueCopyImage(cl->queue, middle, target, corner, origin, region, NO_EVENTS));
        assert_box(cl, target, shape, origin, region, host);

        ASSERT_SUCCESS(clEnqueueFillImage(cl->queue, source, (cl_uint[]){1, 2, 3, 4}, origin, region, NO_EVENTS));
        for (size_t i = 0; i < pixel_count(region); i++)
            memcpy(host + host_offset(shape, origin, region, i), (char[]){1, 2, 3, 4}, 4);
        assert_box(cl, source, shape, corner, shape->extent, host);
    }
}

TEST(a_fill_converts_its_colour_to_the_format)
{
    static const struct {
        cl_image_format format;
        union {
            cl_float real[4];
            cl_int integer[4];
        } colour;
        cl_ulong pixel;
    } cases[] = {
        {{CL_RGBA, CL_UNORM_INT8}, {{0.5F, -1, 2, NAN}}, 0x00ff0080},
        {{CL_BGRA, CL_UNORM_INT8}, {{1, 0.2F, 0, 0.4F}}, 0x66ff3300},
        {{CL_ARGB, CL_SNORM_INT8}, {{-1, -3, INFINITY, 0.5F}}, 0x7f808140},
        {{CL_RG, CL_UNORM_INT16}, {{0.25F, 1}}, 0xffff4000},
        {{CL_A, CL_SNORM_INT16}, {{0, 0, 0, -0.5F}}, 0xc000},
        {{CL_RGBA, CL_HALF_FLOAT}, {{1, -2, 1e9F, 0.1F}}, 0x2e667c00c0003c00},
        {{CL_LUMINANCE, CL_FLOAT}, {{1.5F}}, 0x3fc00000},
        {{CL_DEPTH, CL_UNORM_INT16}, {{1}}, 0xffff},
        {{CL_sRGBA, CL_UNORM_INT8}, {{0.5F, 0.002F, 1, 0.5F}}, 0x80ff07bc},
        {{CL_RGBA, CL_SIGNED_INT8}, {.integer = {-200, 200, -5, 5}}, 0x05fb7f80},
        {{CL_RG, CL_UNSIGNED_INT16}, {.integer = {-1, 7}}, 0x0007ffff},
        {{CL_RG, CL_SIGNED_INT32}, {.integer = {-2, 3}}, 0x00000003fffffffe},
    };
    const size_t one[] = {1, 1, 1};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_ulong pixel = 0;
        cl_mem image = create_image(cl, CL_MEM_READ_ONLY, cases[i].format,
                                    (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 1, .image_height = 1}, NULL);
        ASSERT_SUCCESS(clEnqueueFillImage(cl->queue, image, &cases[i].colour, corner, one, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, corner, one, 0, 0, &pixel, NO_EVENTS));
        assert_int_equal(pixel, cases[i].pixel);
    }
}

TEST(every_listed_format_can_be_created)
{
    cl_image_format formats[128];
    cl_uint readable = 0, writable = 0;
    ASSERT_SUCCESS(clGetSupportedImageFormats(cl->context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
                                              CL_MEM_OBJECT_IMAGE2D, 128, formats, &readable));
    ASSERT_SUCCESS(clGetSupportedImageFormats(cl->context, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, 0, NULL,
                                              &writable));
    assert_int_equal(writable, readable - 5); /* all but YUV */
    for (cl_uint i = 0; i < readable; i++)
        own_memory(cl, clCreateImage2D(cl->context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, &formats[i], 4, 4, 0,
                                       NULL, NULL));
}

TEST(images_share_the_bytes_of_buffers_and_images)
{
    const struct shape *line = &shapes[0], *plane = &shapes[2];
    unsigned char *host = numbered_bytes(cl, HOST_SIZE);
    cl_mem buffer = create_buffer(cl, NULL, HOST_SIZE);
    cl_image_desc description = plane->description;
    description.buffer = buffer;
    cl_mem from_buffer = create_image(cl, 0, (cl_image_format){CL_RGBA, CL_UNORM_INT8}, description, NULL);
    description.mem_object = from_buffer;
    cl_mem from_image =
        create_image(cl, CL_MEM_READ_ONLY, (cl_image_format){CL_sRGBA, CL_UNORM_INT8}, description, NULL);
    cl_mem pixels =
        create_image(cl, 0, rgba8, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 9, .buffer = buffer}, NULL);
    ASSERT_SUCCESS(clEnqueueWriteBuffer(cl->queue, buffer, CL_FALSE, 0, HOST_SIZE, host, NO_EVENTS));
    assert_box(cl, from_buffer, plane, corner, plane->extent, host);
    assert_box(cl, from_image, plane, corner, plane->extent, host);
    assert_box(cl, pixels, line, corner, line->extent, host);
    assert_ptr_equal(QUERY(cl_mem, clGetImageInfo, pixels, CL_IMAGE_BUFFER), buffer);
}

static cl_int ask_requirement(struct fixture *cl, const cl_image_format *format, const cl_image_desc *description,
                              cl_uint query, size_t *answer)
{
    *answer = 0;
    __typeof__(clGetImageRequirementsInfoEXT) *ask =
        clGetExtensionFunctionAddressForPlatform(cl->platform, "clGetImageRequirementsInfoEXT");
    return ask(cl->context, NULL, 0, format, description, query, sizeof *answer, answer, NULL);
}

TEST(every_type_can_use_a_buffer_of_the_size_that_it_requires)
{
    listen_to_errors(cl);
    unsigned char *host = numbered_bytes(cl, HOST_SIZE);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        struct shape shape = shapes[i];
        if (shape.steps[2]) /* A buffer's slices need not be whole rows apart. */
            shape.steps[2] = shape.description.image_slice_pitch = 204;
        size_t size;
        ASSERT_SUCCESS(ask_requirement(cl, &rgba8, &shape.description, CL_IMAGE_REQUIREMENTS_SIZE_EXT, &size));
        shape.description.buffer = create_buffer(cl, host, size);
        assert_box(cl, create_image(cl, 0, rgba8, shape.description, NULL), &shape, corner, shape.extent, host);
        shape.description.buffer = create_buffer(cl, host, size - 1);
        ASSERT_NOT_CREATED(CL_INVALID_IMAGE_SIZE, "needs", clCreateImage, cl->context, 0, &rgba8, &shape.description,
                           NULL);
        shape.description.image_row_pitch = 38;
        ASSERT_NOT_CREATED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "multiples of 4", clCreateImage, cl->context, 0, &rgba8,
                           &shape.description, NULL);
    }
}

TEST(requirements_hold_for_whatever_is_left_open)
{
    size_t answer;
    ASSERT_SUCCESS(ask_requirement(cl, &rgba8, NULL, CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT, &answer));
    assert_int_equal(answer, 4);
    ASSERT_SUCCESS(ask_requirement(cl, NULL, NULL, CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT, &answer));
    assert_int_equal(answer, sizeof(cl_float4));
    ASSERT_SUCCESS(ask_requirement(cl, NULL, NULL, CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT, &answer));
    assert_int_equal(answer, QUERY(size_t, clGetDeviceInfo, cl->device, CL_DEVICE_IMAGE3D_MAX_WIDTH));
    const cl_image_desc plane = {.image_type = CL_MEM_OBJECT_IMAGE2D};
    ASSERT_SUCCESS(ask_requirement(cl, NULL, &plane, CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT, &answer));
    assert_int_equal(answer, QUERY(size_t, clGetDeviceInfo, cl->device, CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    ASSERT_STATUS(CL_INVALID_IMAGE_DESCRIPTOR,
                  ask_requirement(cl, NULL, &plane, CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT, &answer));
    ASSERT_STATUS(CL_INVALID_IMAGE_DESCRIPTOR,
                  ask_requirement(cl, &rgba8, &plane, CL_IMAGE_REQUIREMENTS_SIZE_EXT, &answer));
    ASSERT_STATUS(CL_INVALID_VALUE, ask_requirement(cl, &rgba8, NULL, CL_IMAGE_REQUIREMENTS_SIZE_EXT, &answer));
}

TEST(wrong_images_are_refused)
{
    listen_to_errors(cl);
    char host[HOST_SIZE];
    cl_context context = cl->context;
    const cl_image_format undefined = {CL_BGRA, CL_FLOAT}, packed = {CL_RGB, CL_UNORM_SHORT_565};
    cl_image_desc mipmapped = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .num_mip_levels = 17};
    cl_image_desc too_large = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 5, .buffer = create_buffer(cl, NULL, 16)};
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format", clCreateImage2D, context, 0, &undefined, 4,
                       4, 0, NULL);
    ASSERT_NOT_CREATED(CL_IMAGE_FORMAT_NOT_SUPPORTED, "image_format", clCreateImage2D, context, 0, &packed, 4, 4, 0,
                       NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_SIZE, "image_height 0", clCreateImage2D, context, 0, &rgba8, 4, 0, 0, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_SIZE, "image_row_pitch", clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &rgba8,
                       4, 4, 18, host);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_SIZE, "image_depth", clCreateImage3D, context, 0, &rgba8, 4, 4, 1, 0, 0, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "host_ptr is NULL", clCreateImage, context, 0, &rgba8,
                       &shapes[2].description, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels", clCreateImage, context, 0, &rgba8, &mipmapped,
                       NULL);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_SIZE, "needs 20 bytes", clCreateImage, context, 0, &rgba8, &too_large, NULL);
}

TEST(wrong_image_commands_are_refused)
{
    listen_to_errors(cl);
    char host[HOST_SIZE];
    cl_command_queue queue = cl->queue;
    cl_image_desc square = {CL_MEM_OBJECT_IMAGE2D, 4, .image_height = 4};
    cl_mem image = create_image(cl, 0, rgba8, square, NULL);
    cl_mem floats = create_image(cl, 0, (cl_image_format){CL_R, CL_FLOAT}, square, NULL);
    const size_t half[] = {2, 2, 1}, deep[] = {2, 2, 2}, inside[] = {1, 1, 0}, edge[] = {3, 0, 0};
    ASSERT_REFUSED(CL_INVALID_VALUE, "region[2] 2", clEnqueueReadImage, queue, image, CL_TRUE, corner, deep, 0, 0, host,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "slice_pitch", clEnqueueReadImage, queue, image, CL_TRUE, corner, half, 0, 64,
                   host, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "dst_origin[0] 3", clEnqueueCopyImage, queue, image, image, corner, edge, half,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_MEM_COPY_OVERLAP, "overlap", clEnqueueCopyImage, queue, image, image, corner, inside, half,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_IMAGE_FORMAT_MISMATCH, "formats", clEnqueueCopyImage, queue, image, floats, corner, corner, half,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_MEM_OBJECT, "is an image", clEnqueueReadBuffer, queue, image, CL_TRUE, 0, 4, host,
                   NO_EVENTS);
}

TEST(boxes_mapped_for_writing_may_interleave_and_overlap)
{
    cl_mem image = create_image(cl, 0, rgba8, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 9, 5, .image_depth = 3}, NULL);
    const size_t left[3] = {4, 5, 3}, right[3] = {5, 2, 2}, beside[3] = {4, 1, 1}, touching[3] = {3, 3, 0};
    size_t pitch;
    const size_t *origins[] = {corner, beside, touching}, *regions[] = {left, right, right}, pixel[3] = {1, 1, 1};
    cl_uint *mapped[3];
    for (cl_uint i = 0; i < 3; i++) {
        mapped[i] = clEnqueueMapImage(cl->queue, image, CL_TRUE, CL_MAP_WRITE, origins[i], regions[i], &pitch, &pitch,
                                      NO_EVENTS, NULL);
        assert_non_null(mapped[i]);
        *mapped[i] = 100 + i;
    }
    for (cl_uint i = 0; i < 3; i++)
        ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, image, mapped[i], NO_EVENTS));
    for (cl_uint i = 0, value; i < 3; i++) {
        ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, origins[i], pixel, 0, 0, &value, NO_EVENTS));
        assert_int_equal(value, 100 + i);
    }
}
