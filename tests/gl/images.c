/* Shared textures and renderbuffers. */
#include "gl/sharing.h"

/* Rows of an odd size show any padding. */
enum { WIDTH = 5, HEIGHT = 3, DEPTH = 2, MOST_BYTES = WIDTH * HEIGHT * DEPTH * 16 };

/* No value of any channel type is a NaN or the most negative, which OpenGL need not keep. */
static const unsigned char *pattern(struct fixture *cl, int seed)
{
    unsigned char *bytes = allocate(cl, MOST_BYTES);
    for (int i = 0; i < MOST_BYTES; i++)
        bytes[i] = (unsigned char)((seed + i) % 113 + 8);
    return bytes;
}

static void assert_pixels(struct fixture *cl, cl_mem image, const size_t region[3], const unsigned char *expected)
{
    unsigned char bytes[MOST_BYTES];
    size_t pixel_size = QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, (size_t[3]){0}, region, 0, 0, bytes, NO_EVENTS));
    ASSERT_ARRAYS_EQUAL(bytes, expected, region[0] * region[1] * region[2] * pixel_size);
}

/* The level holds pattern 0. What one image writes to it is seen through a second. */
static cl_mem check_both_ways(struct fixture *cl, GLenum target, GLint level, GLuint name, const size_t region[3])
{
    cl_mem first = share_texture(cl, target, level, name), second = share_texture(cl, target, level, name);
    ACQUIRE(first);
    assert_pixels(cl, first, region, pattern(cl, 0));
    ASSERT_SUCCESS(
        clEnqueueWriteImage(cl->queue, first, CL_FALSE, (size_t[3]){0}, region, 0, 0, pattern(cl, 1), NO_EVENTS));
    RELEASE(first);
    ACQUIRE(second);
    assert_pixels(cl, second, region, pattern(cl, 1));
    RELEASE(second);
    assert_int_equal(QUERY(GLenum, clGetGLTextureInfo, first, CL_GL_TEXTURE_TARGET), target);
    assert_int_equal(QUERY(GLint, clGetGLTextureInfo, first, CL_GL_MIPMAP_LEVEL), level);
    return first;
}

static void check_format(struct fixture *cl, GLenum internal, GLenum layout, GLenum type, cl_image_format expected)
{
    GLuint name = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, WIDTH, HEIGHT, 0, layout, type, pattern(cl, 0));
    cl_mem image = check_both_ways(cl, GL_TEXTURE_2D, 0, name, (size_t[]){WIDTH, HEIGHT, 1});
    cl_image_format format = QUERY(cl_image_format, clGetImageInfo, image, CL_IMAGE_FORMAT);
    assert_memory_equal(&format, &expected, sizeof format);
}

SHARING_TEST(every_format_keeps_its_bits)
{
#define ORDERS(suffix)                                                                                                 \
    {                                                                                                                  \
        GL_R##suffix, GL_RG##suffix, GL_RGBA##suffix                                                                   \
    }
    const struct {
        GLenum internal[3], type;
        cl_channel_type channel_type;
    } rows[] = {
        {ORDERS(8I), GL_BYTE, CL_SIGNED_INT8},
        {ORDERS(16I), GL_SHORT, CL_SIGNED_INT16},
        {ORDERS(32I), GL_INT, CL_SIGNED_INT32},
        {ORDERS(8UI), GL_UNSIGNED_BYTE, CL_UNSIGNED_INT8},
        {ORDERS(16UI), GL_UNSIGNED_SHORT, CL_UNSIGNED_INT16},
        {ORDERS(32UI), GL_UNSIGNED_INT, CL_UNSIGNED_INT32},
        {ORDERS(8), GL_UNSIGNED_BYTE, CL_UNORM_INT8},
        {ORDERS(16F), GL_HALF_FLOAT, CL_HALF_FLOAT},
        {ORDERS(32F), GL_FLOAT, CL_FLOAT},
        {ORDERS(8_SNORM), GL_BYTE, CL_SNORM_INT8},
        {ORDERS(16), GL_UNSIGNED_SHORT, CL_UNORM_INT16},
        {ORDERS(16_SNORM), GL_SHORT, CL_SNORM_INT16},
    };
    enum { INTEGER_ROWS = 6, ROWS_IN_ES = 9 }; /* OpenGL ES need not read the others back. */
    const GLenum layouts[2][3] = {{GL_RED, GL_RG, GL_RGBA}, {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
    const cl_channel_order orders[] = {CL_R, CL_RG, CL_RGBA};
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (size_t row = 0; row < (window.is_es ? ROWS_IN_ES : COUNT_OF(rows)); row++)
        for (size_t i = 0; i < COUNT_OF(orders); i++)
            check_format(cl, rows[row].internal[i], layouts[row < INTEGER_ROWS][i], rows[row].type,
                         (cl_image_format){orders[i], rows[row].channel_type});
    check_format(cl, GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, (cl_image_format){CL_RGBA, CL_UNORM_INT8});
    check_format(cl, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, (cl_image_format){CL_sRGBA, CL_UNORM_INT8});
}

static void check_target(struct fixture *cl, GLenum target, GLint level, GLuint name, const size_t region[3],
                         cl_gl_object_type object_type, cl_mem_object_type memory_type)
{
    cl_mem image = check_both_ways(cl, target, level, name, region);
    cl_gl_object_type found;
    ASSERT_SUCCESS(clGetGLObjectInfo(image, &found, NULL));
    assert_int_equal(found, object_type);
    assert_int_equal(QUERY(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE), memory_type);
}

#define PIXELS GL_RGBA, GL_UNSIGNED_BYTE, pattern(cl, 0)
#define SHAPE(shape) CL_GL_OBJECT_TEXTURE##shape, CL_MEM_OBJECT_IMAGE##shape

SHARING_TEST(every_target_and_level_is_shared)
{
    const size_t line[] = {WIDTH, 1, 1}, plane[] = {WIDTH, HEIGHT, 1}, volume[] = {WIDTH, HEIGHT, DEPTH};
    GLuint name = new_texture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 3, GL_RGBA8, 4 * HEIGHT, 4 * HEIGHT);
    glTexSubImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 2, 0, 0, HEIGHT, HEIGHT, PIXELS);
    check_target(cl, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 2, name, (size_t[]){HEIGHT, HEIGHT, 1}, SHAPE(2D));

    name = new_texture(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, WIDTH, HEIGHT, DEPTH, 0, PIXELS);
    check_target(cl, GL_TEXTURE_3D, 0, name, volume, SHAPE(3D));

    name = new_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, WIDTH, HEIGHT, DEPTH, 0, PIXELS);
    check_target(cl, GL_TEXTURE_2D_ARRAY, 0, name, volume, SHAPE(2D_ARRAY));

    name = new_texture(GL_TEXTURE_BUFFER);
    GLuint buffer = new_buffer(NULL, 1024);
    glBufferSubData(GL_ARRAY_BUFFER, 256, 4L * WIDTH, pattern(cl, 0));
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, buffer, 256, 4L * WIDTH);
    check_target(cl, GL_TEXTURE_BUFFER, 0, name, line, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER);
    if (window.is_es)
        return;

    name = new_texture(GL_TEXTURE_1D);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, WIDTH, 0, PIXELS);
    check_target(cl, GL_TEXTURE_1D, 0, name, line, SHAPE(1D));

    name = new_texture(GL_TEXTURE_1D_ARRAY);
    glTexImage2D(GL_TEXTURE_1D_ARRAY, 0, GL_RGBA8, WIDTH, HEIGHT, 0, PIXELS);
    check_target(cl, GL_TEXTURE_1D_ARRAY, 0, name, plane, SHAPE(1D_ARRAY));

    name = new_texture(GL_TEXTURE_RECTANGLE);
    glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, WIDTH, HEIGHT, 0, PIXELS);
    check_target(cl, GL_TEXTURE_RECTANGLE, 0, name, plane, SHAPE(2D));
}

SHARING_TEST(a_negative_level_shares_every_level_from_the_base)
{
    GLuint name = new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 4, GL_RGBA8, 2 * WIDTH, 2 * HEIGHT, DEPTH);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BASE_LEVEL, 1);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 2, 0, 0, 0, WIDTH / 2, HEIGHT / 2, DEPTH, PIXELS);
    cl_mem all = share_texture(cl, GL_TEXTURE_2D_ARRAY, -1, name),
           last = share_texture(cl, GL_TEXTURE_2D_ARRAY, 3, name);
    assert_int_equal(QUERY(cl_uint, clGetImageInfo, all, CL_IMAGE_NUM_MIP_LEVELS), 3);
    const size_t middle[] = {WIDTH / 2, HEIGHT / 2, DEPTH}, column[] = {1, 1, DEPTH};
    unsigned char bytes[WIDTH / 2 * (HEIGHT / 2) * DEPTH * 4];
    ACQUIRE(all);
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, all, CL_TRUE, (size_t[]){0, 0, 0, 1}, middle, 0, 0, bytes, NO_EVENTS));
    ASSERT_ARRAYS_EQUAL(bytes, pattern(cl, 0), sizeof bytes);
    ASSERT_SUCCESS(
        clEnqueueWriteImage(cl->queue, all, CL_TRUE, (size_t[]){0, 0, 0, 2}, column, 0, 0, pattern(cl, 1), NO_EVENTS));
    RELEASE(all);
    ACQUIRE(last);
    assert_pixels(cl, last, column, pattern(cl, 1));
    RELEASE(last);
}

static void paint_over_renderbuffer(struct fixture *cl, GLenum format)
{
    GLuint name = new_renderbuffer(format, 0, 2, 2), framebuffer;
    cl_mem image = own_memory(cl, clCreateFromGLRenderbuffer(cl->context, CL_MEM_WRITE_ONLY, name, NULL));
    const char *source = "kernel void k(write_only image2d_t image) {"
                         "    write_imagef(image, (int2)(1, 0), (float4)(0, 1, 0, 1));"
                         "}";
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glClearColor(1, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    ACQUIRE(image);
    assert_pixels(cl, image, (size_t[]){1, 1, 1}, (unsigned char[]){255, 0, 0, 0});
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), VALUE(image));
    RELEASE(image);
    cl_uint pixels[4];
    glReadPixels(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    ASSERT_ELEMENTS(pixels, 0xff, 0xff00ff00, 0xff, 0xff);
}

SHARING_TEST(a_kernel_paints_over_what_opengl_drew)
{
    paint_over_renderbuffer(cl, GL_RGBA8);
    if (!window.is_es)
        paint_over_renderbuffer(cl, GL_RGBA);
}

SHARING_TEST(the_applications_state_neither_matters_nor_changes)
{
    GLuint name = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, PIXELS);
    GLuint other_texture = new_texture(GL_TEXTURE_2D), buffer = new_buffer(NULL, 4);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, 77);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glViewport(1, 2, 3, 4);
    glEnable(GL_TEXTURE_WIDTH); /* An error, for the application to find later. */
    check_both_ways(cl, GL_TEXTURE_2D, 0, name, (size_t[]){WIDTH, HEIGHT, 1});

    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    const GLenum queries[] = {GL_TEXTURE_BINDING_2D, GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
                              GL_PACK_ROW_LENGTH,    GL_UNPACK_ALIGNMENT,          GL_VIEWPORT};
    GLint state[COUNT_OF(queries) + 3];
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        glGetIntegerv(queries[i], &state[i]);
    ASSERT_ELEMENTS(state, other_texture, buffer, buffer, 77, 8, 1, 2, 3, 4);
}
