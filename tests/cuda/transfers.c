/* Moving bytes to, from and within a GPU, and what its memory costs. */
#include "gpus.h"

#include <sys/mman.h>

/* A box of bytes, with the same pitches in the buffer and on the host. */
struct shape {
    size_t region[3], row_pitch, slice_pitch;
};

static void copy_box(unsigned char *to, const unsigned char *from, const struct shape *shape)
{
    for (size_t slice = 0; slice < shape->region[2]; slice++) {
        for (size_t row = 0; row < shape->region[1]; row++) {
            size_t offset = slice * shape->slice_pitch + row * shape->row_pitch;
            memcpy(to + offset, from + offset, shape->region[0]);
        }
    }
}

static void move_box_every_way(struct fixture *cl, const struct shape *shape)
{
    const size_t origin[3] = {0}, size = shape->slice_pitch * shape->region[2];
    unsigned char *bytes = numbered_bytes(cl, size), *expected = allocate(cl, size), *read = allocate(cl, size);
    cl_mem first = create_buffer(cl, NULL, size), second = create_buffer(cl, NULL, size);
    copy_box(expected, bytes, shape);
#define BOX origin, origin, shape->region, shape->row_pitch, shape->slice_pitch, shape->row_pitch, shape->slice_pitch
    ASSERT_SUCCESS(clEnqueueWriteBufferRect(cl->queue, first, CL_FALSE, BOX, bytes, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueCopyBufferRect(cl->queue, first, second, BOX, NO_EVENTS));
    assert_holds(cl, cl->queue, second, expected, size);
    ASSERT_SUCCESS(clEnqueueReadBufferRect(cl->queue, create_buffer(cl, bytes, size), CL_TRUE, BOX, read, NO_EVENTS));
    assert_true(memcmp(read, expected, size) == 0);
}

GPU_TEST(boxes_of_every_shape_arrive_whole)
{
    static const struct shape shapes[] = {
        {{5 * MIB + 3, 1, 1}, 5 * MIB + 3, 5 * MIB + 3}, /* more pieces than the ring has */
        {{300000, 2, 2}, 300001, 900003},                /* rows longer than a piece */
        {{1000, 700, 2}, 1001, 1001 * 701},              /* slices larger than one */
        {{30, 20, 900}, 31, 31 * 21},                    /* many slices in each */
        {{64, 8, 5}, 64, 64 * 9},                        /* gaps only between slices */
        {{7, 1, 9}, 7, 21},
        {{3, 2, 1}, MIB + 1, 2 * MIB + 2}, /* a pitch beyond CUDA's limit */
    };
    for (size_t index = 0; index < COUNT_OF(shapes); index++)
        move_box_every_way(cl, &shapes[index]);
}

GPU_TEST(a_pitch_that_cuda_refuses_is_copied_row_by_row)
{
    fake.next_result[FAKE_cuMemcpy2DAsync_v2] = CUDA_INVALID_VALUE;
    move_box_every_way(cl, &(struct shape){{5, 4, 1}, 7, 28});
    assert_int_equal(fake.next_result[FAKE_cuMemcpy2DAsync_v2], CUDA_SUCCESS);
}

GPU_TEST(long_fills_of_every_pattern_stay_on_the_gpu)
{
    const size_t size = MIB + 384, margin = 128;
    unsigned char *pattern = numbered_bytes(cl, margin), *expected = allocate(cl, size);
    cl_mem buffer = create_buffer(cl, NULL, size);
    for (size_t length = 1; length <= margin; length *= 2) {
        for (size_t index = margin; index < size - margin; index++)
            expected[index] = pattern[index % length];
        ASSERT_SUCCESS(clEnqueueFillBuffer(cl->queue, buffer, pattern, length, margin, size - 2 * margin, NO_EVENTS));
        assert_holds(cl, cl->queue, buffer, expected, size);
    }
}

static void unmap(struct fixture *cl, cl_mem buffer, void *bytes)
{
    ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, buffer, bytes, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(cl->queue));
}

#define COPIED_BY(statement) GROWTH(fake.bytes_copied, statement)

GPU_TEST(a_mapping_copies_only_what_it_must)
{
    unsigned char *bytes = numbered_bytes(cl, MIB), *mapped;
    cl_mem buffer = create_buffer(cl, bytes, MIB);
    assert_int_equal(COPIED_BY(mapped = map_bytes(cl, buffer, CL_MAP_READ, 1000, 100)), 100);
    ASSERT_ARRAYS_EQUAL(mapped, bytes + 1000, 100);
    assert_int_equal(COPIED_BY(unmap(cl, buffer, mapped)), 0);
    assert_int_equal(COPIED_BY(mapped = map_bytes(cl, buffer, CL_MAP_WRITE, 1050, 100)), 50);
    mapped[7] = bytes[1057] = 0;
    assert_int_equal(COPIED_BY(unmap(cl, buffer, mapped)), 100);
    assert_int_equal(COPIED_BY(mapped = map_bytes(cl, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 5000, 1)), 0);
    *mapped = bytes[5000] = 0;
    assert_int_equal(COPIED_BY(unmap(cl, buffer, mapped)), 1);
    assert_holds(cl, cl->queue, buffer, bytes, MIB);
}

GPU_TEST(a_mapped_rectangle_leaves_the_pixels_beside_it_to_the_gpu)
{
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    const size_t origin[3] = {0}, beside[3] = {1, 0, 0}, column[3] = {1, 2, 1}, whole[3] = {2, 2, 1};
    cl_mem image = own_memory(cl, clCreateImage2D(cl->context, CL_MEM_COPY_HOST_PTR, &format, 2, 2, 0, "abcd", NULL));
    size_t pitch;
    char pixels[5] = "";
    char *mapped =
        clEnqueueMapImage(cl->queue, image, CL_TRUE, CL_MAP_WRITE, origin, column, &pitch, NULL, NO_EVENTS, NULL);
    assert_int_equal(pitch, 2);
    mapped[pitch] = 'm';
    ASSERT_SUCCESS(clEnqueueFillImage(cl->queue, image, (cl_uint[4]){'f'}, beside, column, NO_EVENTS));
    unmap(cl, image, mapped);
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, origin, whole, 0, 0, pixels, NO_EVENTS));
    assert_string_equal(pixels, "afmf");
}

GPU_TEST(mapped_memory_that_was_asked_for_is_pinned_and_copied_directly)
{
    cl_mem pinned = buffer_with_flags(cl, CL_MEM_ALLOC_HOST_PTR, 4 * MIB, NULL),
           buffer = buffer_with_flags(cl, 0, 4 * MIB, NULL);
    unsigned char *mapped, *bytes = numbered_bytes(cl, 4 * MIB);
    assert_int_equal(GROWTH(CALLS(cuMemHostRegister_v2), mapped = map_bytes(cl, pinned, CL_MAP_WRITE, 0, 4 * MIB)), 1);
    memcpy(mapped, bytes, 4 * MIB);
    assert_int_equal(
        GROWTH(CALLS(cuMemcpyAsync), clEnqueueWriteBuffer(cl->queue, buffer, CL_TRUE, 0, 4 * MIB, mapped, NO_EVENTS)),
        1);
    unmap(cl, pinned, mapped);
    assert_holds(cl, cl->queue, buffer, bytes, 4 * MIB);
}

GPU_TEST(a_buffer_that_lives_on_the_gpu_touches_no_page_of_the_host)
{
    enum { PAGES = 4096, PAGE = 4096 };
    const size_t size = (size_t)PAGES * PAGE;
    cl_mem buffer = create_buffer(cl, NULL, size);
    assert_holds(cl, cl->queue, buffer, allocate(cl, size), size);
    unsigned char *mapped = map_bytes(cl, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, size), is_resident[PAGES] = {0};
    assert_int_equal(mincore(mapped, size, is_resident), 0);
    assert_true(memcmp(is_resident, allocate(cl, PAGES), PAGES) == 0);
}

GPU_TEST(memory_is_taken_on_first_use_and_given_back_when_the_gpu_is_idle)
{
    listen_to_errors(cl);
    const size_t size = FAKE_MEMORY_SIZE / 4;
    cl_mem buffers[5];
    AWAIT(fake.bytes_allocated == 0);
    for (size_t index = 0; index < COUNT_OF(buffers); index++)
        buffers[index] = clCreateBuffer(cl->context, 0, size - index * KIB, NULL, NULL);
    assert_int_equal(fake.bytes_allocated, 0);
    for (size_t index = 0; index < 4; index++)
        ASSERT_SUCCESS(fill_with(cl->queue, buffers[index], 'a', 4, NULL, NULL));
    ASSERT_REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the GPU has no room", clEnqueueWriteBuffer, cl->queue, buffers[4],
                   CL_TRUE, 0, 4, "abc", NO_EVENTS);
    assert_null(clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, MIB, allocate(cl, MIB), NULL));
    ASSERT_SUCCESS(
        fill_with(cl->queue, buffers[0], 'a', MIB, NULL, NULL)); /* in flight, so its memory is not yet free */
    ASSERT_SUCCESS(clReleaseMemObject(buffers[0]));
    ASSERT_SUCCESS(fill_with(cl->queue, buffers[4], 'b', 4, NULL, NULL));
    assert_holds(cl, cl->queue, buffers[4], "bbbb", 4);
    for (size_t index = 1; index < COUNT_OF(buffers); index++)
        ASSERT_SUCCESS(clReleaseMemObject(buffers[index]));
    AWAIT(fake.bytes_allocated == 0);
}

GPU_TEST(mapping_a_column_spares_what_was_written_to_an_invalidated_row_beside_it)
{
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    const cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 3};
    cl_mem image =
        own_memory(cl, clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &format, &description, "abcdefghi", NULL));
    size_t pitch;
    char *row = clEnqueueMapImage(cl->queue, image, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, (size_t[]){0, 1, 0},
                                  (size_t[]){2, 1, 1}, &pitch, NULL, NO_EVENTS, NULL);
    assert_non_null(row);
    row[0] = row[1] = '*';
    char *column = clEnqueueMapImage(cl->queue, image, CL_TRUE, CL_MAP_WRITE, (size_t[]){2, 0, 0}, (size_t[]){1, 3, 1},
                                     &pitch, NULL, NO_EVENTS, NULL);
    assert_non_null(column);
    column[2 * pitch] = '!';
    ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, image, column, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, image, row, NO_EVENTS));
    char pixels[10] = "";
    ASSERT_SUCCESS(
        clEnqueueReadImage(cl->queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){3, 3, 1}, 0, 0, pixels, NO_EVENTS));
    assert_string_equal(pixels, "abc**fgh!");
}
