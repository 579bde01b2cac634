/* What the replay of a command buffer asks of CUDA. */
#include "gpus.h"
#include "support/command_buffers.h"

static cuda_result append_digit(const struct fake_launch *launch)
{
    cl_ulong *number = launch->arguments[0];
    *number = 10 * *number + (uintptr_t)launch->arguments[1];
    return CUDA_SUCCESS;
}

/* Launches that append the digits from 1 to 5. Returns the last. */
static cl_mutable_command_khr record_digits(struct fixture *cl, cl_command_buffer_khr buffer, cl_mem number)
{
    fake.kernel = append_digit;
    fake.argument_size = 2 * sizeof(cl_ulong);
    cl_kernel kernel = build_kernel(cl, "kernel void k(global ulong *p, ulong n) { *p = 10 * *p + n; }", "");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    cl_mutable_command_khr launch;
    for (cl_ulong digit = 1; digit <= 5; digit++) {
        ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof digit, &digit));
        ASSERT_SUCCESS(CommandNDRangeKernel(INTO(buffer), kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL, &launch));
        ASSERT_SUCCESS(CommandBarrierWithWaitList(INTO(buffer), NO_SYNC));
    }
    return launch;
}

/* Returns how many launches went one by one. */
static size_t replay(struct fixture *cl, cl_command_buffer_khr buffer, cl_mem number, cl_ulong expected)
{
    size_t launches = GROWTH(CALLS(cuLaunchKernel), ASSERT_SUCCESS(EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS));
                             ASSERT_SUCCESS(clFinish(cl->queue)));
    assert_holds(cl, cl->queue, number, &expected, sizeof expected);
    return launches;
}

GPU_TEST(a_second_replay_is_a_graph_until_an_update)
{
    cl_command_buffer_khr buffer = start_recording(cl, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mem number = create_buffer(cl, NULL, sizeof(cl_ulong));
    ASSERT_SUCCESS(
        CommandFillBuffer(INTO(buffer), number, &(cl_ulong){7}, sizeof(cl_ulong), 0, sizeof(cl_ulong), NO_SYNC));
    struct dispatch_update change = {.command = record_digits(cl, buffer, number), .num_args = 1};
    change.arg_list = &(cl_mutable_dispatch_arg_khr){1, sizeof(cl_ulong), &(cl_ulong){9}};
    ASSERT_SUCCESS(FinalizeCommandBuffer(buffer));
    assert_int_equal(replay(cl, buffer, number, 712345), 5);
    assert_int_equal(replay(cl, buffer, number, 712345), 0);
    assert_int_equal(GROWTH(CALLS(cuGraphCreate), replay(cl, buffer, number, 712345)), 0);
    ASSERT_SUCCESS(UpdateMutableCommands(buffer, 1, &(cl_uint){0}, (const void *[]){&change}));
    assert_int_equal(replay(cl, buffer, number, 712349), 5);
    fake.next_result[FAKE_cuGraphInstantiateWithFlags] = CUDA_OUT_OF_MEMORY;
    assert_int_equal(replay(cl, buffer, number, 712349), 5);
    ASSERT_SUCCESS(ReleaseCommandBuffer(buffer));
    assert_int_equal(CALLS(cuGraphExecDestroy), CALLS(cuGraphLaunch) / 2);
}

GPU_TEST(a_replay_fetches_the_hosts_bytes_and_may_write_its_memory)
{
    cl_command_buffer_khr buffer = start_recording(cl, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_ulong *first = allocate(cl, sizeof *first), filled = 0;
    *first = 8;
    cl_mem number = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, sizeof *first, first);
    record_digits(cl, buffer, number);
    ASSERT_SUCCESS(CommandSVMMemFill(INTO(buffer), &filled, &(cl_ulong){3}, sizeof filled, sizeof filled, NO_SYNC));
    ASSERT_SUCCESS(FinalizeCommandBuffer(buffer));
    replay(cl, buffer, number, 812345);
    replay(cl, buffer, number, 81234512345);
    assert_int_equal(filled, 3);
    ASSERT_SUCCESS(ReleaseCommandBuffer(buffer));
}
