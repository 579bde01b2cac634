/* Finding GPUs, and the driver's manners towards a process that has CUDA. */
#include "gpus.h"

#include <CL/cl_ext.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

static bool uses_only_the_cpu(void)
{
    struct fixture *cl = open_cpu();
    char name[64];
    ASSERT_SUCCESS(clGetPlatformInfo(cl->platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    assert_holds(cl, cl->queue, create_buffer(cl, "abc", 4), "abc", 4);
    return CALLS(cuInit) == 0;
}

HOST_TEST(a_program_for_the_cpu_never_initialises_cuda)
{
    in_new_process(NULL, NULL, uses_only_the_cpu);
}

static cl_uint count_devices(cl_device_type type, cl_device_id *first)
{
    cl_platform_id platform = QUERY(cl_platform_id, clGetDeviceInfo, find_cpu(), CL_DEVICE_PLATFORM);
    cl_uint count = 0;
    clGetDeviceIDs(platform, type, first != NULL, first, &count);
    return count;
}

static bool has_only_the_cpu(void)
{
    cl_device_id usual = NULL;
    return count_devices(CL_DEVICE_TYPE_GPU, NULL) == 0 && count_devices(CL_DEVICE_TYPE_ALL, NULL) == 1 &&
           count_devices(CL_DEVICE_TYPE_DEFAULT, &usual) == 1 && usual == find_cpu();
}

static bool has_only_the_cpu_without_asking(void)
{
    return has_only_the_cpu() && CALLS(cuInit) == 0;
}

static bool has_only_the_cpu_when_cuda_fails(void)
{
    fake.next_result[FAKE_cuInit] = 100; /* no device */
    return has_only_the_cpu();
}

HOST_TEST(gpus_that_are_hidden_or_absent_leave_the_cpu_silently)
{
    assert_string_equal(in_new_process("CLARION_GPU", "0", has_only_the_cpu_without_asking), "");
    assert_string_equal(in_new_process(NULL, NULL, has_only_the_cpu_when_cuda_fails), "");
}

static bool lists_gpus_without_starting_them(void)
{
    cl_device_id usual = NULL;
    assert_int_equal(count_devices(CL_DEVICE_TYPE_GPU, NULL), 2);
    assert_int_equal(count_devices(CL_DEVICE_TYPE_DEFAULT, &usual), 1);
    assert_ptr_equal(usual, device_numbered(FIRST_GPU));
    assert_ptr_equal(find_cpu(), device_numbered(THE_CPU));
    char name[64];
    ASSERT_SUCCESS(clGetDeviceInfo(device_numbered(SECOND_GPU), CL_DEVICE_NAME, sizeof name, name, NULL));
    assert_string_equal(name, "Fake GPU 2");
    return CALLS(cuDevicePrimaryCtxRetain) == 0;
}

HOST_TEST(gpus_come_first_and_an_old_one_is_left_out)
{
    assert_string_equal(in_new_process(NULL, NULL, lists_gpus_without_starting_them), "");
    ASSERT_CONTAINS(in_new_process("CLARION_LOG", "1", lists_gpus_without_starting_them),
                    "GPU 1 (Fake GPU 1) is left out: its compute capability is below 7.0");
}

GPU_TEST(queries_give_what_cuda_says)
{
#define ANSWER(type, name) QUERY(type, clGetDeviceInfo, cl->device, name)
    assert_int_equal(ANSWER(cl_uint, CL_DEVICE_VENDOR_ID), 0x10de);
    assert_int_equal(ANSWER(cl_uint, CL_DEVICE_MAX_CLOCK_FREQUENCY), 1500);
    assert_int_equal(ANSWER(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), CUDA_MULTIPROCESSORS);
    assert_int_equal(ANSWER(cl_uint, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV), 8);
    assert_int_equal(ANSWER(cl_uint, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV), 7);
    assert_int_equal(ANSWER(cl_uint, CL_DEVICE_REGISTERS_PER_BLOCK_NV), CUDA_REGISTERS_PER_BLOCK);
    assert_int_equal(ANSWER(cl_ulong, CL_DEVICE_GLOBAL_MEM_SIZE), FAKE_MEMORY_SIZE);
    assert_int_equal(ANSWER(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE), FAKE_MEMORY_SIZE / 4 * 3);
    assert_int_equal(ANSWER(cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE), 87 * KIB);
    assert_int_equal(ANSWER(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024);
    assert_int_equal(ANSWER(cl_device_svm_capabilities, CL_DEVICE_SVM_CAPABILITIES), CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    cl_device_pci_bus_info_khr bus = ANSWER(cl_device_pci_bus_info_khr, CL_DEVICE_PCI_BUS_INFO_KHR);
    assert_true(bus.pci_domain == CUDA_PCI_DOMAIN && bus.pci_bus == CUDA_PCI_BUS && bus.pci_device == CUDA_PCI_DEVICE);
    char extensions[4096];
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    ASSERT_CONTAINS(extensions, "cl_khr_pci_bus_info cl_nv_device_attribute_query");
}

GPU_TEST(what_only_the_cpu_has_is_refused)
{
    listen_to_errors(cl);
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 2, 0};
    ASSERT_STATUS(CL_INVALID_VALUE, clCreateSubDevices(cl->device, halves, 0, NULL, &(cl_uint){0}));
    ASSERT_REFUSED(CL_INVALID_OPERATION, "no native kernels", clEnqueueNativeKernel, cl->queue, count_up, NULL, 0, 0,
                   NULL, NULL, NO_EVENTS);
    assert_null(clSVMAlloc(cl->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0));
    ASSERT_CONTAINS(last_message, "shares only coarsely");
}

GPU_TEST(unified_memory_of_the_device_is_not_managed)
{
    clDeviceMemAllocINTEL_fn allocate_on =
        clGetExtensionFunctionAddressForPlatform(cl->platform, "clDeviceMemAllocINTEL");
    assert_int_equal(
        GROWTH(CALLS(cuMemAlloc_v2), assert_non_null(allocate_on(cl->context, cl->device, NULL, 12345, 0, NULL))), 1);
}

static void keep_depth(void *depth)
{
    *(int *)depth = fake_context_depth();
}

GPU_TEST(the_applications_own_cuda_context_stays_current)
{
    cuda_context own, current;
    int depth_in_callback = -1;
    cuDevicePrimaryCtxRetain(&own, 1);
    cuCtxPushCurrent_v2(own);
    assert_holds(cl, cl->queue, create_buffer(cl, "abc", 4), "abc", 4);
    cuCtxPopCurrent_v2(&current);
    assert_ptr_equal(current, own);
    ASSERT_SUCCESS(enqueue_call(cl->queue, keep_depth, &depth_in_callback, NULL, NULL));
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(depth_in_callback + fake_context_depth(), 0);
}

GPU_TEST(the_applications_capture_keeps_its_mode_and_is_no_fault)
{
    int mode = 1;
    cuThreadExchangeStreamCaptureMode(&mode);
    fake.next_result[FAKE_cuStreamQuery] = CUDA_FIRST_CAPTURE_ERROR;
    assert_holds(cl, cl->queue, create_buffer(cl, "abc", 4), "abc", 4);
    cuThreadExchangeStreamCaptureMode(&mode);
    assert_int_equal(mode, 1);
    assert_int_equal(fake.next_result[FAKE_cuStreamQuery], CUDA_SUCCESS);
}

static bool fails_to_start_once(void)
{
    cl_device_id gpu = device_numbered(FIRST_GPU);
    cl_int status;
    fake.next_result[FAKE_cuDevicePrimaryCtxRetain] = CUDA_OUT_OF_MEMORY;
    assert_null(clCreateContext(NULL, 1, &gpu, NULL, NULL, &status));
    return status == CL_DEVICE_NOT_AVAILABLE && clFinish(open_gpu()->queue) == CL_SUCCESS;
}

HOST_TEST(a_gpu_that_cannot_start_says_why_and_may_be_tried_again)
{
    ASSERT_CONTAINS(in_new_process("CLARION_LOG", "1", fails_to_start_once), "CUDA_ERROR_OUT_OF_MEMORY (no room)");
}

static bool reports_64_megabytes(void)
{
    cl_platform_id platform;
    cl_device_id gpu;
    cl_ulong size = 0;
    return clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &gpu, NULL) == CL_SUCCESS &&
           clGetDeviceInfo(gpu, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof size, &size, NULL) == CL_SUCCESS && size == 64 * MIB;
}

HOST_TEST(a_gpu_reports_less_memory_on_request)
{
    assert_string_equal(in_new_process("CLARION_MEMORY_MEGABYTES", "64", reports_64_megabytes), "");
}

static bool exits_with_work_in_flight(void)
{
    struct fixture *cl = open_gpu();
    cl_event event;
    fake.is_paused = true;
    ASSERT_SUCCESS(fill_with(cl->queue, buffer_with_flags(cl, 0, 64, NULL), 1, 64, NULL, &event));
    assert_int_equal(STATUS_OF(own_event(cl, event)), CL_SUBMITTED);
    AWAIT(CALLS(cuStreamQuery));
    exit(0);
}

HOST_TEST(no_thread_calls_cuda_once_the_process_exits)
{
    assert_string_equal(in_new_process(NULL, NULL, exits_with_work_in_flight), "");
}

static bool has_thread_named(const char *wanted)
{
    glob_t paths = {0};
    bool is_found = false;
    glob("/proc/self/task/*/comm", 0, NULL, &paths);
    for (size_t index = 0; index < paths.gl_pathc; index++) {
        char name[32] = "";
        FILE *file = fopen(paths.gl_pathv[index], "r");
        is_found |= file && fscanf(file, "%31s", name) == 1 && !strcmp(name, wanted);
        if (file)
            fclose(file);
    }
    globfree(&paths);
    return is_found;
}

static bool outlives_the_gpus_thread(void)
{
    struct fixture *cl = open_gpu();
    cl_mem buffer = create_buffer(cl, "abc", 4);
    cl_event event;
    AWAIT(has_thread_named("clarion-gpu"));
    while (has_thread_named("clarion-gpu"))
        usleep(10000);
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 1, 4, NULL, &event));
    own_event(cl, event);
    AWAIT(STATUS_OF(event) == CL_COMPLETE);
    return true;
}

HOST_TEST(an_idle_gpus_thread_ends_and_returns_with_new_work)
{
    in_new_process(NULL, NULL, outlives_the_gpus_thread);
}

static struct fixture *forked;

static bool is_refused_the_gpu(void)
{
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, "after a fork", clEnqueueMarkerWithWaitList, forked->queue, NO_EVENTS);
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, "after a fork", clFinish, forked->queue);
    fixture_close(forked);
    _exit(0); /* the leak checker would look for the parent's threads */
}

GPU_TEST(the_child_of_a_fork_is_refused_and_the_parent_goes_on)
{
    listen_to_errors(cl);
    forked = cl;
    cl_mem buffer = create_buffer(cl, "abc", 4);
    assert_true(process_succeeds(start_process(is_refused_the_gpu)));
    assert_holds(cl, cl->queue, buffer, "abc", 4);
}
