/* Which GPUs are offered, and what they say that they have. */
#include "abi/left_out.h"
#include "gpus.h"

#include <CL/cl_ext.h>
#include <time.h>

static const char *first_reason(void)
{
    cl_platform_id platform = QUERY(cl_platform_id, clGetDeviceInfo, find_cpu(), CL_DEVICE_PLATFORM);
    left_out_function *ask = (left_out_function *)clGetExtensionFunctionAddressForPlatform(platform, LEFT_OUT_FUNCTION);
    const char *name = "", *reason = ask(0, &name);
    assert_null(ask(1, &(const char *){NULL}));
    return reason && strstr(name, "llvmpipe") ? reason : "";
}

static bool has_extension(struct fixture *cl, const char *name)
{
    char device_list[4096], platform_list[4096];
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_EXTENSIONS, sizeof device_list, device_list, NULL));
    ASSERT_SUCCESS(clGetPlatformInfo(cl->platform, CL_PLATFORM_EXTENSIONS, sizeof platform_list, platform_list, NULL));
    assert_true(strstr(device_list, name) || !strstr(platform_list, name));
    return strstr(device_list, name) != NULL;
}

PROCESS_TEST(a_program_for_the_cpu_never_opens_vulkan)
{
    struct fixture *cl = open_cpu();
    cl_int number[] = {1};
    LAUNCH(cl, build_kernel(cl, ADD_ONE, ""), GLOBAL(1), IN_OUT(number));
    assert_int_equal(spy.instances, 0);
    assert_int_equal(count_gpus(), 1);
    assert_int_equal(spy.instances, 1);
}

PROCESS_TEST(the_setting_can_leave_vulkan_alone)
{
    setenv("CLARION_GPU", "cuda", 1);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    assert_int_equal(count_gpus(), 0);
    assert_int_equal(spy.instances, 0);
}

PROCESS_TEST(a_software_driver_is_hidden)
{
    unsetenv("CLARION_GPU");
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    assert_int_equal(count_gpus(), 0);
    assert_string_equal(first_reason(), "");
}

PROCESS_TEST(a_gpu_with_two_drivers_is_offered_once)
{
    unsetenv("CLARION_GPU");
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    spy.is_discrete = spy.is_listed_twice = true;
    assert_int_equal(count_gpus(), 1);
}

static void disguise_as_nvidias(uint32_t driver)
{
    unsetenv("CLARION_GPU");
    unsetenv("CUDA_VISIBLE_DEVICES");
    spy.is_discrete = true;
    spy.nvidia_driver = driver;
}

PROCESS_TEST(nvidias_own_driver_is_left_out_unless_vulkan_is_asked_for)
{
    enum { PROPRIETARY_DRIVER = 4 };
    disguise_as_nvidias(PROPRIETARY_DRIVER);
    count_gpus();
    ASSERT_CONTAINS(first_reason(), "NVIDIA's own Vulkan driver");
}

PROCESS_TEST(mesas_driver_for_nvidia_is_offered)
{
    enum { NVK_DRIVER = 24 };
    disguise_as_nvidias(NVK_DRIVER);
    assert_true(count_gpus() > 0);
    assert_string_equal(first_reason(), "");
}

PROCESS_TEST(a_gpu_without_addresses_is_left_out)
{
    spy.lacks_addresses = true;
    assert_int_equal(count_gpus(), 0);
    ASSERT_CONTAINS(first_reason(), "no buffer device addresses");
}

HOST_TEST(the_doctor_says_why_a_gpu_is_left_out)
{
    char text[16384];
    setenv("SPY_LACKS_ADDRESSES", "1", 1);
    FILE *doctor = popen("'" TEST_BUILD_DIR "/bin/clarion' doctor", "r"); /* NOLINT(bugprone-command-processor) */
    unsetenv("SPY_LACKS_ADDRESSES");
    if (!doctor)
        FAIL("cannot run the doctor");
    text[fread(text, 1, sizeof text - 1, doctor)] = '\0';
    pclose(doctor);
    ASSERT_CONTAINS(text, "Clarion leaves out llvmpipe");
    ASSERT_CONTAINS(text, "no buffer device addresses");
}

static bool fails_the_test(void)
{
    spy.drops_dispatches = true;
    return count_gpus() == 0 && strstr(first_reason(), "failed the self-test") && spy.devices == 1;
}

static bool stays_out_untested(void)
{
    return count_gpus() == 0 && strstr(first_reason(), "failed the self-test") && spy.devices == 0;
}

static bool passes_the_test(void)
{
    return count_gpus() == 1 && spy.dispatches;
}

static bool is_offered_untested(void)
{
    return count_gpus() == 1 && spy.devices == 0;
}

static bool cannot_be_tested(void)
{
    spy.refuses_pipelines = true;
    return count_gpus() == 0 && strstr(first_reason(), "could not run");
}

PROCESS_TEST(a_verdict_lasts_as_long_as_the_driver)
{
    spy.driver_version = (uint32_t)time(NULL) * 2;
    in_new_process(NULL, NULL, fails_the_test);
    in_new_process(NULL, NULL, stays_out_untested);
    in_new_process("CLARION_VULKAN_TEST", "again", passes_the_test);
    in_new_process(NULL, NULL, is_offered_untested);
    spy.driver_version++;
    in_new_process(NULL, NULL, cannot_be_tested);
    in_new_process(NULL, NULL, passes_the_test);
}

PROCESS_TEST(a_gpu_without_doubles_says_so_and_builds_none)
{
    setenv("CLARION_VULKAN_WITHOUT", "all", 1);
    struct fixture *cl = open_gpu();
    assert_false(has_extension(cl, "cl_khr_fp64") || has_extension(cl, "cl_khr_int64_base_atomics"));
    assert_true(has_extension(cl, "cl_khr_fp16"));
    assert_int_equal(QUERY(cl_bitfield, clGetDeviceInfo, cl->device, CL_DEVICE_DOUBLE_FP_CONFIG), 0);
    assert_int_equal(QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), 0);
    assert_int_equal(QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), 0);
    assert_false(QUERY(cl_bitfield, clGetDeviceInfo, cl->device, CL_DEVICE_SINGLE_FP_CONFIG) &
                 (CL_FP_DENORM | CL_FP_FMA));
    const char *source = "#if defined cl_khr_fp64 || defined __opencl_c_fp64 || defined FP_FAST_FMA\n#error\n#endif\n"
                         "kernel void k(global float *p) { *p = *p * 0.5 + sub_group_reduce_add(2); }";
    static const char *const versions[] = {"-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        cl_float number[] = {3};
        LAUNCH(cl, build_kernel(cl, source, versions[i]), GLOBAL(1), IN_OUT(number));
        ASSERT_ELEMENTS(number, 3.5F);
        cl_program program = create_program(cl, "kernel void k(global double *p) { *p += 1; }");
        ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, versions[i], NULL, NULL));
    }
}

GPU_TEST(the_self_test_finds_what_lavapipe_has)
{
    assert_true(has_extension(cl, "cl_khr_fp64") && has_extension(cl, "cl_khr_int64_base_atomics"));
    assert_false(QUERY(cl_bitfield, clGetDeviceInfo, cl->device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM);
    size_t items = QUERY(size_t, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    assert_true(QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_NUM_SUB_GROUPS) < items);
}

GPU_TEST(a_kernel_cannot_require_wider_sub_groups_than_the_gpu_has)
{
    cl_program program = create_program(cl, "__attribute__((intel_reqd_sub_group_size(32))) " ADD_ONE);
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    ASSERT_CONTAINS(build_log(cl, program), "requires sub-groups of 32");
}

GPU_TEST(what_only_cuda_has_is_absent)
{
    listen_to_errors(cl);
    assert_false(has_extension(cl, "cl_nv_") || has_extension(cl, "cl_khr_kernel_clock") ||
                 has_extension(cl, "cl_intel_unified_shared_memory"));
    ASSERT_STATUS(CL_INVALID_VALUE, clGetDeviceInfo(cl->device, CL_DEVICE_WARP_SIZE_NV, 0, NULL, &(size_t){0}));
    assert_int_equal(QUERY(cl_bitfield, clGetDeviceInfo, cl->device, CL_DEVICE_SVM_CAPABILITIES), 0);
    assert_null(clSVMAlloc(cl->context, 0, 64, 0));
    ASSERT_CONTAINS(last_message, "no device with shared virtual memory");
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    char bytes[2];
    ASSERT_REFUSED(CL_INVALID_OPERATION, "shared virtual", clSetKernelArgSVMPointer, kernel, 0, bytes);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "shared virtual", clEnqueueSVMMemcpy, cl->queue, CL_TRUE, bytes, bytes + 1, 1,
                   NO_EVENTS);
    cl_program program = create_program(cl, "kernel void k(global int *p) { asm(\"mov.u32 %0, 1;\" : \"=r\"(*p)); }");
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
}

/* The loader passes over a layer that it cannot find. */
GPU_TEST(the_validation_layer_is_there_if_it_was_asked_for)
{
    assert_int_equal(count_mappings("libVkLayer_khronos_validation") != 0, getenv("VK_INSTANCE_LAYERS") != NULL);
}
