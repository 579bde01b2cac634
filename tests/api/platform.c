/* The platform, its devices, and what the ICD loader sees. */
#include "abi/cpu_level.h"
#include "support/objects.h"
#include "support/process.h"

#include <CL/cl_icd.h>
#include <stdlib.h>

static char *device_answer(struct fixture *cl, cl_device_info query, size_t *size)
{
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, query, 0, NULL, size));
    char *answer = allocate(cl, *size + 1);
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, query, *size, answer, NULL));
    return answer;
}

TEST(queries_follow_the_rules_about_sizes)
{
    char name[16] = "untouched";
    size_t size = 0;
    ASSERT_SUCCESS(clGetPlatformInfo(cl->platform, CL_PLATFORM_NAME, 0, NULL, &size));
    assert_int_equal(size, sizeof "Clarion");
    ASSERT_STATUS(CL_INVALID_VALUE, clGetPlatformInfo(cl->platform, CL_PLATFORM_NAME, size - 1, name, NULL));
    assert_string_equal(name, "untouched");
    ASSERT_SUCCESS(clGetPlatformInfo(cl->platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    assert_string_equal(name, "Clarion");
    ASSERT_STATUS(CL_INVALID_VALUE, clGetPlatformInfo(cl->platform, CL_DEVICE_NAME, sizeof name, name, NULL));
}

TEST(every_device_query_of_the_core_has_an_answer)
{
    const cl_device_info last = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR;
    size_t size;
    for (cl_device_info query = CL_DEVICE_TYPE; query <= last; query++)
        if (clGetDeviceInfo(cl->device, query, 0, NULL, &size) != CL_SUCCESS)
            FAIL("query 0x%x has no answer", query);
}

TEST(versions_agree_in_text_and_number)
{
    size_t size;
    cl_version version = QUERY(cl_version, clGetDeviceInfo, cl->device, CL_DEVICE_NUMERIC_VERSION);
    const char *start = format_text(cl, "OpenCL %u.%u ", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
    assert_memory_equal(device_answer(cl, CL_DEVICE_VERSION, &size), start, strlen(start));
    assert_int_equal(QUERY(cl_version, clGetPlatformInfo, cl->platform, CL_PLATFORM_NUMERIC_VERSION), version);
}

TEST(both_lists_of_extensions_agree)
{
    size_t size;
    const char *names = device_answer(cl, CL_DEVICE_EXTENSIONS, &size);
    const cl_name_version *versions = (void *)device_answer(cl, CL_DEVICE_EXTENSIONS_WITH_VERSION, &size);
    const char *joined = versions[0].name;
    for (size_t i = 1; i < size / sizeof *versions; i++)
        joined = format_text(cl, "%s %s", joined, versions[i].name);
    assert_string_equal(names, joined);
}

TEST(devices_are_found_by_type)
{
    cl_device_id found = NULL;
    cl_uint count = 99;
    cl_device_type type = QUERY(cl_device_type, clGetDeviceInfo, cl->device, CL_DEVICE_TYPE);
    ASSERT_SUCCESS(clGetDeviceIDs(cl->platform, type, 1, &found, NULL));
    assert_int_equal(QUERY(cl_device_type, clGetDeviceInfo, found, CL_DEVICE_TYPE), type);
    ASSERT_SUCCESS(clGetDeviceIDs(cl->platform, CL_DEVICE_TYPE_DEFAULT, 0, NULL, &count));
    assert_int_equal(count, 1);
    ASSERT_STATUS(CL_DEVICE_NOT_FOUND, clGetDeviceIDs(cl->platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &count));
    assert_int_equal(count, 0);
    ASSERT_STATUS(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(cl->platform, 1 << 20, 0, NULL, &count));
    ASSERT_STATUS(CL_INVALID_VALUE, clGetDeviceIDs(cl->platform, type, 0, &found, NULL));
}

TEST(a_root_device_counts_no_references)
{
    ASSERT_SUCCESS(clReleaseDevice(cl->device));
    ASSERT_SUCCESS(clReleaseDevice(cl->device));
    assert_int_equal(QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_REFERENCE_COUNT), 1);
}

CPU_TEST_AT_EACH_LEVEL(the_level_sets_the_native_width)
{
    const char *level = getenv("CLARION_CPU");
    if (!level)
        FAIL("no level is set");
    cl_uint width = QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
#define EXPECT_LANES(id, name, processor, lanes) assert_true(strcmp(level, name) != 0 || width == (lanes));
    CPU_LEVELS(EXPECT_LANES)
}

TEST(the_dispatch_table_has_no_empty_entry)
{
    void *const *table = *(void *const **)cl->platform;
    size_t last_of_3_0 = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *);
    for (size_t i = 0; i <= last_of_3_0; i++)
        if (!table[i])
            FAIL("entry %zu is empty", i);
    assert_ptr_equal(table[last_of_3_0 + 1],
                     clGetExtensionFunctionAddressForPlatform(cl->platform, "clGetKernelSuggestedLocalWorkSizeKHR"));
    assert_null(clGetExtensionFunctionAddressForPlatform(cl->platform, "clNoSuchFunction"));
}

TEST(the_library_exports_only_what_a_loader_needs)
{
    assert_non_null(driver_symbol("clIcdGetPlatformIDsKHR"));
    assert_null(driver_symbol("clCreateBuffer"));
    assert_null(driver_symbol("dispatch_table"));
    assert_null(driver_symbol("LLVMContextCreate"));
}

TEST(absent_features_are_refused)
{
    cl_int status = CL_SUCCESS;
    listen_to_errors(cl);
    if (!QUERY(cl_bool, clGetDeviceInfo, cl->device, CL_DEVICE_PIPE_SUPPORT))
        ASSERT_NOT_CREATED(CL_INVALID_OPERATION, "pipes", clCreatePipe, cl->context, 0, 4, 4, NULL);
    ASSERT_REFUSED(CL_INVALID_MEM_OBJECT, "pipe", clGetPipeInfo, create_buffer(cl, NULL, 4), CL_PIPE_PACKET_SIZE, 0,
                   NULL, NULL);
    if (!QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_ON_DEVICE_QUEUES))
        ASSERT_REFUSED(CL_INVALID_OPERATION, "device-side", clSetDefaultDeviceCommandQueue, cl->context, cl->device,
                       cl->queue);
    const cl_icd_dispatch *table = *(cl_icd_dispatch **)cl->platform; /* No loader for Windows exports these. */
    assert_null(table->clCreateFromEGLImageKHR(cl->context, NULL, NULL, 0, NULL, &status));
    ASSERT_STATUS(CL_INVALID_OPERATION, status);
    ASSERT_STATUS(CL_INVALID_OPERATION, table->clEnqueueAcquireEGLObjectsKHR(cl->queue, 0, NULL, NO_EVENTS));
}
