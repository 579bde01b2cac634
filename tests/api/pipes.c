/* Pipes, from the host and in kernels. */
#include "support/objects.h"

enum { ITEMS = 1000, CAPACITY = 700 };

static cl_mem create_pipe(struct fixture *cl, cl_uint packet_size, cl_uint capacity)
{
    return own_memory(cl, clCreatePipe(cl->context, 0, packet_size, capacity, NULL, NULL));
}

/* The second round wraps around the ring's end. */
TEST_AT_WIDTHS(a_full_or_empty_pipe_refuses_and_loses_nothing, 0, 1)
{
    cl_program program = build_program(
        cl,
        "kernel void put(write_only pipe int2 p, global int *sent) { int id = get_global_id(0); int2 packet = (int2)(id, -id);"
        "    sent[id] = write_pipe(p, &packet) == 0; }"
        "kernel void take(read_only pipe int2 p, global int *got) { int2 packet;"
        "    if (read_pipe(p, &packet) == 0) atomic_add(got + packet.x, packet.x == -packet.y); }",
        "-cl-std=CL3.0");
    cl_kernel put = create_kernel(cl, program, "put"), take = create_kernel(cl, program, "take");
    cl_mem pipe = create_pipe(cl, sizeof(cl_int2), CAPACITY);
    for (size_t count = CAPACITY / 2; count <= ITEMS; count += ITEMS - CAPACITY / 2) {
        cl_int sent[ITEMS], got[ITEMS];
        LAUNCH(cl, put, GLOBAL(count), VALUE(pipe), OUT(sent));
        LAUNCH(cl, take, GLOBAL(ITEMS), VALUE(pipe), OUT(got));
        ASSERT_ARRAYS_EQUAL(got, sent, ITEMS);
        size_t total = 0;
        for (size_t i = 0; i < ITEMS; i++)
            total += (size_t)sent[i];
        assert_int_equal(total, count < CAPACITY ? count : CAPACITY);
    }
}

TEST(groups_reserve_runs_of_packets)
{
    cl_program program = build_program(
        cl,
        "kernel void put(write_only pipe int p) { int id = get_local_id(0);"
        "    reserve_id_t run = work_group_reserve_write_pipe(p, get_local_size(0));"
        "    if (is_valid_reserve_id(run)) { write_pipe(p, run, id, &id); work_group_commit_write_pipe(p, run); } }"
        "kernel void take(read_only pipe int p, global int *out) { int id = get_global_id(0);"
        "    if (id == 0) { out[4] = get_pipe_num_packets(p); out[5] = get_pipe_max_packets(p);"
        "        out[6] = is_valid_reserve_id(reserve_read_pipe(p, 9)) || is_valid_reserve_id(CLK_NULL_RESERVE_ID); }"
        "    reserve_id_t run = sub_group_reserve_read_pipe(p, 4);"
        "    read_pipe(p, run, 3 - id, out + id); sub_group_commit_read_pipe(p, run); }",
        "-cl-std=CL2.0");
    cl_mem pipe = create_pipe(cl, sizeof(cl_int), 10);
    cl_int out[7];
    LAUNCH(cl, create_kernel(cl, program, "put"), RANGE(.global = {16}, .local = {4}), VALUE(pipe));
    LAUNCH(cl, create_kernel(cl, program, "take"), RANGE(.global = {4}, .local = {4}), VALUE(pipe), OUT(out));
    ASSERT_ELEMENTS(out, 3, 2, 1, 0, 8, 10, 0);
}

TEST(a_variable_may_still_be_called_pipe)
{
    cl_int value;
    LAUNCH(cl, build_kernel(cl, "kernel void k(global int *pipe) { pipe[0] = 3; }", "-cl-std=CL3.0"), GLOBAL(1),
           OUT(value));
    assert_int_equal(value, 3);
}

TEST(a_pipe_is_neither_buffer_nor_image)
{
    listen_to_errors(cl);
    ASSERT_NOT_CREATED(CL_INVALID_PIPE_SIZE, "pipe_packet_size 0", clCreatePipe, cl->context, 0, 0, 4, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_PIPE_SIZE, "pipe_max_packets", clCreatePipe, cl->context, 0, 4, 0, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "flags", clCreatePipe, cl->context, CL_MEM_READ_ONLY, 4, 4, NULL);
    ASSERT_NOT_CREATED(CL_MEM_OBJECT_ALLOCATION_FAILURE, "bytes", clCreatePipe, cl->context, 0, 1024, CL_UINT_MAX,
                       NULL);
    cl_mem pipe = create_pipe(cl, 4, 5), buffer = create_buffer(cl, NULL, 4);
    assert_int_equal(QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 5);
    assert_int_equal(QUERY(cl_mem_object_type, clGetMemObjectInfo, pipe, CL_MEM_TYPE), CL_MEM_OBJECT_PIPE);
    cl_kernel kernel = build_kernel(cl, "kernel void k(read_only pipe int p, global int *q) {}", "-cl-std=CL3.0");
    ASSERT_REFUSED(CL_INVALID_MEM_OBJECT, "takes a pipe", clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    ASSERT_REFUSED(CL_INVALID_MEM_OBJECT, "is a pipe", clSetKernelArg, kernel, 1, sizeof(cl_mem), &pipe);
    ASSERT_REFUSED(CL_INVALID_MEM_OBJECT, "is a pipe", clEnqueueCopyBuffer, cl->queue, pipe, buffer, 0, 0, 4,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_MEM_OBJECT, "is a pipe", clGetImageInfo, pipe, CL_IMAGE_WIDTH, 0, NULL, NULL);
}
