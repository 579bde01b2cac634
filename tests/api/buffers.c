#include "support/objects.h"

/* Enough for several threads, and ending in the middle of any chunk. */
#define LARGE_SIZE ((size_t)(3 << 20) + 384)

static void assert_contents(struct fixture *cl, cl_mem buffer, const void *expected, size_t size)
{
    unsigned char *actual = allocate(cl, size);
    read_buffer(cl, buffer, actual, size);
    assert_memory_equal(actual, expected, size);
}

TEST(writes_and_copies_change_only_their_range)
{
    const size_t sizes[] = {16, LARGE_SIZE};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t size = sizes[i];
        unsigned char *bytes = numbered_bytes(cl, size), *expected = allocate(cl, size);
        cl_mem first = create_buffer(cl, NULL, size), second = create_buffer(cl, NULL, size);
        ASSERT_SUCCESS(clEnqueueWriteBuffer(cl->queue, first, CL_FALSE, 1, size - 1, bytes, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueCopyBuffer(cl->queue, first, second, 2, 5, size - 7, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueCopyBuffer(cl->queue, first, second, 0, size, 0, NO_EVENTS));
        memcpy(expected + 5, bytes + 1, size - 7);
        assert_contents(cl, second, expected, size);
    }
}

TEST(the_flag_for_queries_of_formats_is_harmless)
{
    unsigned char *bytes = numbered_bytes(cl, 16);
    cl_mem_flags flags = CL_MEM_KERNEL_READ_AND_WRITE | CL_MEM_COPY_HOST_PTR;
    assert_contents(cl, own_memory(cl, clCreateBuffer(cl->context, flags, 16, bytes, NULL)), bytes, 16);
}

TEST(fills_repeat_patterns_of_every_size)
{
    const unsigned char *pattern = numbered_bytes(cl, 128);
    unsigned char *expected = allocate(cl, LARGE_SIZE);
    cl_mem buffer = create_buffer(cl, NULL, LARGE_SIZE);
    for (size_t size = 1; size <= 128; size *= 2) {
        ASSERT_SUCCESS(clEnqueueFillBuffer(cl->queue, buffer, pattern, size, size, LARGE_SIZE - 2 * size, NO_EVENTS));
        memcpy(expected + size, pattern, size);
        for (size_t filled = size, total = LARGE_SIZE - 2 * size; filled < total; filled *= 2)
            memcpy(expected + size + filled, expected + size, filled < total - filled ? filled : total - filled);
        assert_contents(cl, buffer, expected, LARGE_SIZE);
    }
}

TEST(boxes_move_between_different_pitches)
{
    enum { WIDTH = 1001, ROWS = 150, SLICES = 5, FROM_ROW = 1030, TO_ROW = 1100 };
    enum { FROM_SLICE = FROM_ROW * 160, TO_SLICE = TO_ROW * 153, SIZE = TO_SLICE * 7 };
    const size_t region[] = {WIDTH, ROWS, SLICES}, from[] = {3, 2, 1}, to[] = {9, 1, 2}, zero[3] = {0};
    unsigned char *bytes = numbered_bytes(cl, SIZE), *expected = allocate(cl, SIZE), *actual = allocate(cl, SIZE);
    cl_mem packed = create_buffer(cl, NULL, SIZE), spread = create_buffer(cl, NULL, SIZE);
    ASSERT_SUCCESS(clEnqueueWriteBufferRect(cl->queue, packed, CL_FALSE, zero, from, region, 0, 0, FROM_ROW, FROM_SLICE,
                                            bytes, NO_EVENTS));
    ASSERT_SUCCESS(
        clEnqueueCopyBufferRect(cl->queue, packed, spread, zero, to, region, 0, 0, TO_ROW, TO_SLICE, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueReadBufferRect(cl->queue, spread, CL_TRUE, to, to, region, TO_ROW, TO_SLICE, TO_ROW,
                                           TO_SLICE, actual, NO_EVENTS));
    for (size_t z = 0; z < SLICES; z++)
        for (size_t y = 0; y < ROWS; y++)
            memcpy(expected + (z + to[2]) * TO_SLICE + (y + to[1]) * TO_ROW + to[0],
                   bytes + (z + from[2]) * FROM_SLICE + (y + from[1]) * FROM_ROW + from[0], WIDTH);
    assert_memory_equal(actual, expected, SIZE);
    assert_contents(cl, spread, expected, SIZE);
}

TEST(only_copies_that_share_a_byte_overlap)
{
    listen_to_errors(cl);
    cl_mem buffer = create_buffer(cl, NULL, 1024);
    const size_t region[] = {8, 4, 1}, left[3] = {0}, beside[] = {8, 1, 0}, touching[] = {7, 3, 0};
    ASSERT_SUCCESS(clEnqueueCopyBufferRect(cl->queue, buffer, buffer, left, beside, region, 16, 0, 16, 0, NO_EVENTS));
    ASSERT_REFUSED(CL_MEM_COPY_OVERLAP, "overlap", clEnqueueCopyBufferRect, cl->queue, buffer, buffer, left, touching,
                   region, 16, 0, 16, 0, NO_EVENTS);
    cl_mem low = sub_buffer(cl, buffer, 0, 0, 256), high = sub_buffer(cl, buffer, 0, 128, 256);
    ASSERT_SUCCESS(clEnqueueCopyBuffer(cl->queue, low, high, 0, 0, 128, NO_EVENTS));
    ASSERT_REFUSED(CL_MEM_COPY_OVERLAP, "overlap", clEnqueueCopyBuffer, cl->queue, low, high, 0, 0, 129, NO_EVENTS);
    ASSERT_SUCCESS(clFinish(cl->queue));
}

TEST(a_sub_buffer_shares_bytes_and_inherits_flags)
{
    unsigned char *bytes = numbered_bytes(cl, 512);
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR | CL_MEM_HOST_READ_ONLY;
    cl_mem buffer = buffer_with_flags(cl, flags, 512, bytes), part = sub_buffer(cl, buffer, 0, 128, 100);
    assert_contents(cl, part, bytes + 128, 100);
    assert_int_equal(QUERY(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS), flags);
    assert_int_equal(QUERY(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET), 128);
    assert_ptr_equal(QUERY(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), bytes + 128);
    assert_ptr_equal(QUERY(cl_mem, clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT), buffer);
}

TEST(mapping_gives_the_host_pointer_itself)
{
    listen_to_errors(cl);
    unsigned char *bytes = numbered_bytes(cl, 64);
    cl_mem buffer = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, 63, bytes + 1);
    void *mapped = clEnqueueMapBuffer(cl->queue, buffer, CL_TRUE, CL_MAP_WRITE, 8, 8, NO_EVENTS, NULL);
    assert_ptr_equal(mapped, bytes + 9);
    assert_int_equal(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, buffer, mapped, NO_EVENTS));
    ASSERT_REFUSED(CL_INVALID_VALUE, "mapped_ptr", clEnqueueUnmapMemObject, cl->queue, buffer, mapped, NO_EVENTS);
    assert_int_equal(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
}

CPU_TEST(a_new_buffer_holds_zeros_where_another_has_been)
{
    for (size_t size = 500; size < 5000000; size *= 20) {
        unsigned char *used = numbered_bytes(cl, size), *zeros = allocate(cl, size);
        for (int i = 0; i < 3; i++)
            ASSERT_SUCCESS(clReleaseMemObject(clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, size, used, NULL)));
        read_buffer(cl, buffer_with_flags(cl, 0, size, NULL), used, size);
        ASSERT_ARRAYS_EQUAL(used, zeros, size);
    }
}

#define MAP_COUNT(memory) QUERY(cl_uint, clGetMemObjectInfo, memory, CL_MEM_MAP_COUNT)
#define UNMAP(memory, pointer) ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, memory, pointer, NO_EVENTS))

TEST(mappings_may_overlap_and_each_is_counted_by_its_own_object)
{
    listen_to_errors(cl);
    cl_mem buffer = create_buffer(cl, NULL, 512), part = sub_buffer(cl, buffer, 0, 128, 128);
    char *whole = map_bytes(cl, buffer, CL_MAP_WRITE, 130, 10);
    whole[0] = 'a';
    ASSERT_REFUSED(CL_INVALID_VALUE, "mapped_ptr", clEnqueueUnmapMemObject, cl->queue, part, whole, NO_EVENTS);
    char *inner = map_bytes(cl, part, CL_MAP_READ | CL_MAP_WRITE, 0, 4);
    assert_int_equal(inner[2], 'a');
    assert_true(MAP_COUNT(buffer) == 1 && MAP_COUNT(part) == 1);
    UNMAP(buffer, whole);
    ASSERT_SUCCESS(clFinish(cl->queue));
    inner[0] = 'x';
    inner[1] = 'y';
    UNMAP(part, inner);
    assert_contents(cl, part, "xya", 4);
    assert_true(MAP_COUNT(buffer) == 0 && MAP_COUNT(part) == 0);
}

TEST(no_write_is_lost_whichever_of_two_mappings_at_one_pointer_ends_first)
{
    const cl_map_flags kinds[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
    for (unsigned way = 0; way < 12; way++) {
        cl_mem buffer = create_buffer(cl, "....", 4);
        char *large = way % 2 ? map_bytes(cl, buffer, kinds[1 + way / 6], 0, 4) : NULL;
        char *small = map_bytes(cl, buffer, kinds[way / 2 % 3], 0, 2);
        large = large ? large : map_bytes(cl, buffer, kinds[1 + way / 6], 0, 4);
        assert_int_equal(MAP_COUNT(buffer), 2);
        UNMAP(buffer, small);
        ASSERT_SUCCESS(clFinish(cl->queue));
        memcpy(large, "abc", 4);
        UNMAP(buffer, large);
        assert_contents(cl, buffer, "abc", 4);
        ASSERT_STATUS(CL_INVALID_VALUE, clEnqueueUnmapMemObject(cl->queue, buffer, large, NO_EVENTS));
    }
}

TEST(a_buffer_that_is_mapped_in_each_frame_and_never_unmapped_stays_in_step)
{
    cl_mem buffer = create_buffer(cl, "......", 6);
    for (unsigned frame = 0; frame < 3; frame++) {
        char *bytes = map_bytes(cl, buffer, CL_MAP_READ | CL_MAP_WRITE, 0, 6);
        bytes[frame] = (char)('a' + frame);
        ASSERT_SUCCESS(clEnqueueCopyBuffer(cl->queue, buffer, buffer, frame, 3 + frame, 1, NO_EVENTS));
    }
    assert_memory_equal(map_bytes(cl, buffer, CL_MAP_READ, 0, 6), "abcabc", 6);
    assert_int_equal(MAP_COUNT(buffer), 4);
}

TEST(thousands_of_live_mappings_end_in_any_order)
{
    enum { COUNT = 2003, STRIDE = 767 };
    cl_mem buffer = create_buffer(cl, NULL, 2 * COUNT);
    unsigned char *expected = allocate(cl, 2 * COUNT), *mapped[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        mapped[i] = map_bytes(cl, buffer, CL_MAP_WRITE, 2 * i, 1);
        *mapped[i] = expected[2 * i] = (unsigned char)i;
    }
    assert_int_equal(MAP_COUNT(buffer), COUNT);
    for (size_t i = 0; i < COUNT; i++)
        UNMAP(buffer, mapped[i * STRIDE % COUNT]);
    assert_int_equal(MAP_COUNT(buffer), 0);
    assert_contents(cl, buffer, expected, 2 * COUNT);
}

TEST(a_released_sub_buffer_leaves_no_mapping)
{
    cl_mem buffer = create_buffer(cl, NULL, 512);
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 128}, NULL);
    map_bytes(cl, part, CL_MAP_WRITE, 0, 128);
    ASSERT_SUCCESS(clReleaseMemObject(part));
    AWAIT(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT) == 1);
    map_bytes(cl, buffer, CL_MAP_WRITE, 0, 512);
}

CPU_TEST(equal_buffers_are_aligned_but_start_at_different_offsets_in_a_page)
{
    for (size_t size = 1 << 16; size <= 1 << 22; size <<= 6) {
        uintptr_t offsets[2];
        for (int i = 0; i < 2; i++) {
            cl_mem buffer = buffer_with_flags(cl, 0, size, NULL);
            offsets[i] =
                (uintptr_t)clEnqueueMapBuffer(cl->queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS, NULL) % 4096;
            assert_int_equal(offsets[i] % 128, 0);
        }
        assert_int_not_equal(offsets[0], offsets[1]);
    }
}

static void CL_CALLBACK count_destruction(cl_mem memory, void *counter)
{
    (void)memory;
    count_up(counter);
}

TEST(a_command_keeps_a_released_buffer_alive)
{
    atomic_int destroyed = 0;
    cl_int value = 42, result = 0;
    cl_event gate = create_gate(cl);
    cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    ASSERT_SUCCESS(clSetMemObjectDestructorCallback(buffer, count_destruction, &destroyed));
    ASSERT_SUCCESS(clEnqueueMigrateMemObjects(cl->queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 1, &gate, NULL));
    ASSERT_SUCCESS(clEnqueueReadBuffer(cl->queue, buffer, CL_FALSE, 0, sizeof result, &result, NO_EVENTS));
    assert_int_equal(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT), 1);
    ASSERT_SUCCESS(clReleaseMemObject(buffer));
    ASSERT_STATUS(CL_INVALID_MEM_OBJECT, clReleaseMemObject(buffer));
    assert_int_equal(destroyed, 0);
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(result, 42);
    AWAIT(destroyed == 1);
}

struct scaling {
    cl_int factor;
    cl_int *values;
};

static void CL_CALLBACK scale_first(void *arguments)
{
    const struct scaling *scaling = arguments;
    scaling->values[0] *= scaling->factor;
}

CPU_TEST(a_native_kernel_gets_a_copy_of_its_arguments_with_addresses)
{
    listen_to_errors(cl);
    cl_int value = 6;
    cl_event gate = create_gate(cl);
    cl_mem buffer = create_buffer(cl, &value, sizeof value);
    struct scaling scaling = {.factor = 7};
    const void *inside = &scaling.values, *outside = &scaling + 1;
    ASSERT_REFUSED(CL_INVALID_VALUE, "args_mem_loc[0]", clEnqueueNativeKernel, cl->queue, scale_first, &scaling,
                   sizeof scaling, 1, &buffer, &outside, NO_EVENTS);
    ASSERT_SUCCESS(
        clEnqueueNativeKernel(cl->queue, scale_first, &scaling, sizeof scaling, 1, &buffer, &inside, 1, &gate, NULL));
    scaling.factor = 0;
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(cl, buffer, &value, sizeof value);
    assert_int_equal(value, 42);
}

CPU_TEST(allocating_more_than_the_global_memory_fails)
{
    cl_ulong total = QUERY(cl_ulong, clGetDeviceInfo, cl->device, CL_DEVICE_GLOBAL_MEM_SIZE);
    cl_ulong most = QUERY(cl_ulong, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cl_mem buffers[8];
    cl_int status = CL_SUCCESS;
    size_t count = 0;
    while (count < COUNT_OF(buffers) && (buffers[count] = clCreateBuffer(cl->context, 0, most, NULL, &status)))
        count++;
    ASSERT_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);
    assert_true(count * most <= total);
    while (count > 0)
        ASSERT_SUCCESS(clReleaseMemObject(buffers[--count]));
}

TEST(wrong_buffers_are_refused)
{
    listen_to_errors(cl);
    char host[4];
    ASSERT_NOT_CREATED(CL_INVALID_BUFFER_SIZE, "size 0", clCreateBuffer, cl->context, 0, 0, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_BUFFER_SIZE, "MAX_MEM_ALLOC_SIZE", clCreateBuffer, cl->context, 0, SIZE_MAX, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_HOST_PTR, "host_ptr is given", clCreateBuffer, cl->context, 0, 4, host);
    ASSERT_NOT_CREATED(CL_INVALID_HOST_PTR, "host_ptr is NULL", clCreateBuffer, cl->context, CL_MEM_COPY_HOST_PTR, 4,
                       NULL);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "more than one", clCreateBuffer, cl->context,
                       CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_PROPERTY, "0x7", clCreateBufferWithProperties, cl->context,
                       (cl_mem_properties[]){7, 0, 0}, 0, 4, NULL);

    cl_mem buffer = buffer_with_flags(cl, CL_MEM_READ_ONLY, 256, NULL);
    cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_buffer_region fits = {128, 128}, odd = {4, 4}, beyond = {128, 129};
    ASSERT_NOT_CREATED(CL_MISALIGNED_SUB_BUFFER_OFFSET, "origin 4", clCreateSubBuffer, buffer, 0, type, &odd);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "256 bytes", clCreateSubBuffer, buffer, 0, type, &beyond);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "forbid", clCreateSubBuffer, buffer, CL_MEM_READ_WRITE, type, &fits);
    ASSERT_NOT_CREATED(CL_INVALID_MEM_OBJECT, "sub-buffer", clCreateSubBuffer, sub_buffer(cl, buffer, 0, 0, 256), 0,
                       type, &fits);
}

TEST(wrong_transfers_are_refused)
{
    listen_to_errors(cl);
    char host[64] = "";
    cl_command_queue queue = cl->queue;
    cl_mem buffer = buffer_with_flags(cl, CL_MEM_HOST_READ_ONLY, 64, NULL);
    const size_t zero[3] = {0}, square[] = {4, 4, 1}, wrapping[] = {0, SIZE_MAX / 4 + 1, 0};
    ASSERT_REFUSED(CL_INVALID_VALUE, "offset 60 and a size of 5", clEnqueueReadBuffer, queue, buffer, CL_TRUE, 60, 5,
                   host, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "offset 2", clEnqueueReadBuffer, queue, buffer, CL_TRUE, 2, SIZE_MAX, host,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "ptr is NULL", clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, 4, NULL, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "write", clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, 4, host, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "pattern_size 3", clEnqueueFillBuffer, queue, buffer, host, 3, 0, 6, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "start 2", clEnqueueFillBuffer, queue, buffer, host, 4, 2, 8, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "buffer_origin", clEnqueueReadBufferRect, queue, buffer, CL_TRUE, wrapping, zero,
                   square, 0, 0, 0, 0, host, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "host_row_pitch 3", clEnqueueReadBufferRect, queue, buffer, CL_TRUE, zero, zero,
                   square, 0, 0, 3, 0, host, NO_EVENTS);
    ASSERT_NOT_CREATED(CL_INVALID_OPERATION, "write", clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4,
                       NO_EVENTS);
}
