/* Recording commands, replaying them, and changing launches in between. */
#include "support/command_buffers.h"

static cl_kernel adder(struct fixture *cl, cl_mem values)
{
    cl_kernel kernel = build_kernel(cl, "kernel void k(global int *p, int n) { p[get_global_id(0)] += n; }", "");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &values));
    return kernel;
}

TEST(a_replay_runs_the_commands_as_they_were_recorded)
{
    cl_command_buffer_khr buffer = start_recording(cl, 0);
    cl_int values[4], copied = 0;
    cl_mem memory = create_buffer(cl, NULL, sizeof values);
    cl_kernel kernel = adder(cl, memory);
    cl_sync_point_khr filled;
    ASSERT_SUCCESS(CommandFillBuffer(INTO(buffer), memory, &(cl_int){5}, sizeof(cl_int), 0, sizeof(cl_int), 0, NULL,
                                     &filled, NULL));
    for (cl_int addend = 1; addend <= 10; addend *= 10) {
        ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof addend, &addend));
        ASSERT_SUCCESS(CommandNDRangeKernel(INTO(buffer), kernel, 1, NULL, &(size_t){2}, NULL, 1, &filled, NULL, NULL));
    }
    ASSERT_SUCCESS(CommandBarrierWithWaitList(INTO(buffer), NO_SYNC));
    ASSERT_SUCCESS(CommandCopyBuffer(INTO(buffer), memory, memory, 0, 8, 8, NO_SYNC));
    if (has_svm(cl))
        ASSERT_SUCCESS(CommandSVMMemFill(INTO(buffer), &copied, &(cl_int){3}, sizeof copied, sizeof copied, NO_SYNC));
    ASSERT_SUCCESS(FinalizeCommandBuffer(buffer));
    assert_int_equal(copied, 0);

    cl_event gate = create_gate(cl), replay;
    ASSERT_SUCCESS(EnqueueCommandBuffer(0, NULL, buffer, 1, &gate, NULL));
    ASSERT_SUCCESS(EnqueueCommandBuffer(1, &cl->queue, buffer, 0, NULL, &replay));
    ASSERT_SUCCESS(ReleaseCommandBuffer(buffer));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(cl, memory, values, sizeof values);
    ASSERT_ELEMENTS(values, 16, 22, 16, 22);
    assert_int_equal(copied, has_svm(cl) ? 3 : 0);
    assert_int_equal(QUERY(cl_command_type, clGetEventInfo, own_event(cl, replay), CL_EVENT_COMMAND_TYPE),
                     CL_COMMAND_COMMAND_BUFFER_KHR);
}

static cl_int update(cl_command_buffer_khr buffer, struct dispatch_update first, struct dispatch_update second)
{
    return UpdateMutableCommands(buffer, 2, (cl_uint[2]){0}, (const void *[]){&first, &second});
}

TEST(an_update_affects_only_later_replays_and_is_whole_or_nothing)
{
    cl_command_buffer_khr buffer = start_recording(cl, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_int values[4], one = 1, ten = 10;
    cl_mem memory = create_buffer(cl, NULL, sizeof values);
    cl_mutable_command_khr launch;
    ASSERT_SUCCESS(
        CommandNDRangeKernel(INTO(buffer), adder(cl, memory), 1, NULL, &(size_t){2}, NULL, 0, NULL, NULL, &launch));
    ASSERT_SUCCESS(FinalizeCommandBuffer(buffer));
    assert_int_equal(QUERY(cl_uint, GetCommandBufferInfo, buffer, CL_COMMAND_BUFFER_STATE_KHR),
                     COMMAND_BUFFER_STATE_FINALIZED);
    ASSERT_STATUS(CL_INVALID_OPERATION, EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS));

    struct dispatch_update nothing = {.command = launch}, addend = nothing, moved = nothing, wrong = nothing;
    addend.num_args = 1;
    addend.arg_list = &(cl_mutable_dispatch_arg_khr){1, sizeof one, &one};
    moved.global_work_offset = &(size_t){1};
    wrong.work_dim = 2;
    ASSERT_SUCCESS(update(buffer, addend, nothing));
    cl_event gate = create_gate(cl);
    ASSERT_SUCCESS(EnqueueCommandBuffer(0, NULL, buffer, 1, &gate, NULL));
    addend.arg_list = &(cl_mutable_dispatch_arg_khr){1, sizeof ten, &ten};
    ASSERT_STATUS(CL_INVALID_OPERATION, update(buffer, addend, wrong));
    ASSERT_SUCCESS(EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS));
    ASSERT_SUCCESS(update(buffer, addend, moved));
    ASSERT_SUCCESS(EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(cl, memory, values, sizeof values);
    ASSERT_ELEMENTS(values, 2, 12, 10, 0);
    assert_int_equal(QUERY(size_t, GetMutableCommandInfo, launch, CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR), 1);
    ASSERT_SUCCESS(ReleaseCommandBuffer(buffer));
}

TEST(many_replays_of_long_runs_keep_their_order_and_follow_an_update)
{
    cl_command_buffer_khr buffer = start_recording(cl, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_uint values[2], expected[2] = {0}, last = 9;
    cl_mem memory = create_buffer(cl, NULL, sizeof values);
    cl_kernel kernel = build_kernel(cl, "kernel void k(global uint *p, uint n) { p[0] = 3 * p[0] + p[1] + n; }", "");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory));
    cl_mutable_command_khr launch;
    for (cl_uint n = 0; n <= last; n++) {
        ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof n, &n));
        ASSERT_SUCCESS(CommandNDRangeKernel(INTO(buffer), kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL, &launch));
        if (n == 4)
            ASSERT_SUCCESS(CommandCopyBuffer(INTO(buffer), memory, memory, 0, 4, 4, NO_SYNC));
    }
    ASSERT_SUCCESS(FinalizeCommandBuffer(buffer));
    for (int round = 0; round < 8; round++) {
        if (round == 4) {
            struct dispatch_update change = {.command = launch, .num_args = 1};
            last = 77;
            change.arg_list = &(cl_mutable_dispatch_arg_khr){1, sizeof last, &last};
            ASSERT_SUCCESS(update(buffer, change, change));
        }
        ASSERT_SUCCESS(EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS));
        for (cl_uint n = 0; n <= 9; n++) {
            expected[0] = 3 * expected[0] + expected[1] + (n == 9 ? last : n);
            expected[1] = n == 4 ? expected[0] : expected[1];
        }
    }
    read_buffer(cl, memory, values, sizeof values);
    ASSERT_ARRAYS_EQUAL(values, expected, 2);
    ASSERT_SUCCESS(ReleaseCommandBuffer(buffer));
}

#define ASSERT_FAILS(expected, part, call)                                                                             \
    do {                                                                                                               \
        ASSERT_STATUS(expected, call);                                                                                 \
        ASSERT_CONTAINS(last_message, part);                                                                           \
    } while (0)

TEST(wrong_calls_say_why)
{
    listen_to_errors(cl);
    cl_command_buffer_khr buffer = start_recording(cl, 0);
    cl_mem memory = create_buffer(cl, NULL, 8);
    ASSERT_FAILS(CL_INVALID_COMMAND_QUEUE, "must be NULL",
                 CommandBarrierWithWaitList(buffer, cl->queue, NULL, NO_SYNC));
    ASSERT_FAILS(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "none of this buffer's",
                 CommandBarrierWithWaitList(INTO(buffer), 1, &(cl_sync_point_khr){1}, NULL, NULL));
    ASSERT_FAILS(CL_MEM_COPY_OVERLAP, "overlap", CommandCopyBuffer(INTO(buffer), memory, memory, 0, 1, 4, NO_SYNC));
    ASSERT_FAILS(CL_INVALID_KERNEL_ARGS, "argument 1",
                 CommandNDRangeKernel(INTO(buffer), adder(cl, memory), 1, NULL, &(size_t){2}, NULL, NO_SYNC));
    ASSERT_FAILS(CL_INVALID_OPERATION, "not been finalised", EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS));
    ASSERT_SUCCESS(FinalizeCommandBuffer(buffer));
    ASSERT_FAILS(CL_INVALID_OPERATION, "finalised already", FinalizeCommandBuffer(buffer));
    ASSERT_FAILS(CL_INVALID_OPERATION, "has been finalised", CommandBarrierWithWaitList(INTO(buffer), NO_SYNC));
    ASSERT_FAILS(CL_INVALID_OPERATION, "MUTABLE", UpdateMutableCommands(buffer, 0, NULL, NULL));
    ASSERT_STATUS(CL_INVALID_COMMAND_BUFFER_KHR, RetainCommandBuffer((cl_command_buffer_khr)memory));
    ASSERT_SUCCESS(ReleaseCommandBuffer(buffer));
}
