/* Intel's unified memory, and buffers with fixed addresses. */
#include "support/objects.h"

#include <CL/cl_ext.h>

/* Gives the function its own name, which ASSERT_REFUSED looks for. */
#define FETCH(name) name##_fn name = clGetExtensionFunctionAddressForPlatform(cl->platform, #name)

#ifndef cl_ext_buffer_device_address
enum { CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT = 0x5000, CL_MEM_DEVICE_ADDRESS_EXT, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT };
typedef cl_int (*clSetKernelArgDevicePointerEXT_fn)(cl_kernel kernel, cl_uint index, cl_ulong address);
#endif

static cl_ulong fact_of(struct fixture *cl, const void *pointer, cl_mem_info_intel query)
{
    FETCH(clGetMemAllocInfoINTEL);
    cl_ulong answer = 0;
    ASSERT_SUCCESS(clGetMemAllocInfoINTEL(cl->context, pointer, query, sizeof answer, &answer, NULL));
    return answer;
}

TEST(each_kind_of_allocation_describes_itself)
{
    skip_without_svm(cl);
    FETCH(clHostMemAllocINTEL);
    FETCH(clDeviceMemAllocINTEL);
    FETCH(clSharedMemAllocINTEL);
    FETCH(clMemFreeINTEL);
    const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
    char *pointers[] = {clHostMemAllocINTEL(cl->context, NULL, 100, 0, NULL),
                        clDeviceMemAllocINTEL(cl->context, cl->device, NULL, 100, 1024, NULL),
                        clSharedMemAllocINTEL(cl->context, cl->device, placed, 100, 0, NULL)};
    assert_int_equal((uintptr_t)pointers[1] % 1024, 0);
    assert_int_equal(fact_of(cl, pointers[2], CL_MEM_ALLOC_FLAGS_INTEL), placed[1]);
    for (size_t kind = 0; kind < COUNT_OF(pointers); kind++) {
        char *last = pointers[kind] + 99;
        assert_int_equal(fact_of(cl, last, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL + kind);
        assert_int_equal(fact_of(cl, last, CL_MEM_ALLOC_BASE_PTR_INTEL), (uintptr_t)pointers[kind]);
        assert_int_equal(fact_of(cl, last, CL_MEM_ALLOC_SIZE_INTEL), 100);
        assert_int_equal(fact_of(cl, last, CL_MEM_ALLOC_DEVICE_INTEL), kind ? (uintptr_t)cl->device : 0);
        assert_int_equal(fact_of(cl, last + 1, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
        ASSERT_SUCCESS(clMemFreeINTEL(cl->context, pointers[kind]));
        assert_int_equal(fact_of(cl, last, CL_MEM_ALLOC_SIZE_INTEL), 0);
    }
}

TEST(commands_fill_and_copy_it)
{
    skip_without_svm(cl);
    FETCH(clDeviceMemAllocINTEL);
    FETCH(clEnqueueMemFillINTEL);
    FETCH(clEnqueueMemsetINTEL);
    FETCH(clEnqueueMemcpyINTEL);
    FETCH(clEnqueueMigrateMemINTEL);
    FETCH(clEnqueueMemAdviseINTEL);
    FETCH(clMemBlockingFreeINTEL);
    cl_int plain[4] = {0}, *unified = clDeviceMemAllocINTEL(cl->context, cl->device, NULL, sizeof plain, 0, NULL);
    cl_event copy;
    ASSERT_SUCCESS(clEnqueueMemFillINTEL(cl->queue, unified, &(cl_int){7}, sizeof(cl_int), sizeof plain, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueMemsetINTEL(cl->queue, unified + 1, -1, sizeof(cl_int), NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueMigrateMemINTEL(cl->queue, unified, sizeof plain, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueMemAdviseINTEL(cl->queue, unified, sizeof plain, 0, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueMemcpyINTEL(cl->queue, CL_FALSE, plain, unified, sizeof plain, 0, NULL, &copy));
    ASSERT_SUCCESS(clMemBlockingFreeINTEL(cl->context, unified));
    assert_int_equal(STATUS_OF(own_event(cl, copy)), CL_COMPLETE);
    assert_int_equal(QUERY(cl_command_type, clGetEventInfo, copy, CL_EVENT_COMMAND_TYPE), CL_COMMAND_MEMCPY_INTEL);
    ASSERT_ELEMENTS(plain, 7, -1, 7, 7);
    assert_int_equal(fact_of(cl, unified, CL_MEM_ALLOC_SIZE_INTEL), 0);
}

TEST(a_blocking_free_does_not_wait_for_the_application)
{
    skip_without_svm(cl);
    FETCH(clSharedMemAllocINTEL);
    FETCH(clEnqueueMemcpyINTEL);
    FETCH(clMemBlockingFreeINTEL);
    cl_int plain = 0, *unified = clSharedMemAllocINTEL(cl->context, NULL, NULL, sizeof plain, 0, NULL);
    *unified = 5;
    cl_event gate = create_gate(cl);
    ASSERT_SUCCESS(clEnqueueMemcpyINTEL(cl->queue, CL_FALSE, &plain, unified, sizeof plain, 1, &gate, NULL));
    ASSERT_SUCCESS(clMemBlockingFreeINTEL(cl->context, unified));
    assert_int_equal(fact_of(cl, unified, CL_MEM_ALLOC_SIZE_INTEL), sizeof plain);
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(plain, 5);
    assert_int_equal(fact_of(cl, unified, CL_MEM_ALLOC_SIZE_INTEL), 0);
}

TEST(wrong_calls_say_why)
{
    skip_without_svm(cl);
    listen_to_errors(cl);
    FETCH(clHostMemAllocINTEL);
    FETCH(clDeviceMemAllocINTEL);
    FETCH(clMemFreeINTEL);
    FETCH(clGetMemAllocInfoINTEL);
    FETCH(clEnqueueMemFillINTEL);
    FETCH(clEnqueueMemcpyINTEL);
    FETCH(clEnqueueMemAdviseINTEL);
    const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
    const cl_mem_properties_intel unknown[] = {1, 1, 0};
    ASSERT_NOT_CREATED(CL_INVALID_BUFFER_SIZE, "size 0", clHostMemAllocINTEL, cl->context, NULL, 0, 0);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "alignment 3", clHostMemAllocINTEL, cl->context, NULL, 8, 3);
    ASSERT_NOT_CREATED(CL_INVALID_PROPERTY, "flags 0x4", clHostMemAllocINTEL, cl->context, placed, 8, 0);
    ASSERT_NOT_CREATED(CL_INVALID_PROPERTY, "name 0x1", clHostMemAllocINTEL, cl->context, unknown, 8, 0);
    ASSERT_NOT_CREATED(CL_INVALID_DEVICE, "device", clDeviceMemAllocINTEL, cl->context, NULL, NULL, 8, 0);

    char *unified = clHostMemAllocINTEL(cl->context, NULL, 8, 0, NULL), *shared = clSVMAlloc(cl->context, 0, 8, 0);
    ASSERT_REFUSED(CL_INVALID_VALUE, "not the start", clMemFreeINTEL, cl->context, unified + 1);
    ASSERT_REFUSED(CL_INVALID_VALUE, "not the start", clMemFreeINTEL, cl->context, shared);
    ASSERT_REFUSED(CL_INVALID_VALUE, "", clGetMemAllocInfoINTEL, cl->context, unified, 0, 0, NULL, NULL);
    ASSERT_REFUSED(CL_INVALID_VALUE, "divide", clEnqueueMemFillINTEL, cl->queue, unified + 1, shared, 4, 4, NO_EVENTS);
    ASSERT_REFUSED(CL_MEM_COPY_OVERLAP, "overlap", clEnqueueMemcpyINTEL, cl->queue, CL_TRUE, unified, unified + 1, 4,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "advice", clEnqueueMemAdviseINTEL, cl->queue, unified, 8, 1, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "not created with", clGetMemObjectInfo, create_buffer(cl, NULL, 8),
                   CL_MEM_DEVICE_ADDRESS_EXT, 0, NULL, NULL);
    ASSERT_SUCCESS(clMemFreeINTEL(cl->context, NULL));
    ASSERT_SUCCESS(clMemFreeINTEL(cl->context, unified));
    clSVMFree(cl->context, shared);
}

static cl_mem fixed_buffer(struct fixture *cl, cl_int *contents, size_t size)
{
    const cl_mem_properties fixed[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    return own_memory(cl, clCreateBufferWithProperties(cl->context, fixed, CL_MEM_COPY_HOST_PTR, size, contents, NULL));
}

TEST(a_buffer_keeps_its_address)
{
    skip_without_svm(cl);
    cl_int contents[64] = {[32] = 9}, value = 0;
    cl_mem buffer = fixed_buffer(cl, contents, sizeof contents), part = sub_buffer(cl, buffer, 0, 128, 4);
    assert_int_equal(QUERY(cl_ulong, clGetMemObjectInfo, part, CL_MEM_DEVICE_ADDRESS_EXT),
                     QUERY(cl_ulong, clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT) + 128);
    assert_false(QUERY(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
    read_buffer(cl, part, &value, sizeof value);
    assert_int_equal(value, 9);
    cl_mem_properties properties[3];
    ASSERT_SUCCESS(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, sizeof properties, properties, NULL));
    ASSERT_ELEMENTS(properties, CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0);
}

TEST(a_kernel_follows_pointers_of_both_kinds)
{
    skip_without_svm(cl);
    FETCH(clSharedMemAllocINTEL);
    FETCH(clSetKernelArgMemPointerINTEL);
    FETCH(clSetKernelArgDevicePointerEXT);
    FETCH(clMemBlockingFreeINTEL);
    cl_kernel kernel = build_kernel(
        cl, "kernel void k(global ulong *links, global int *p) { *p = 1; *(global int *)*links += 2; p[1] = *p; }", "");
    cl_int values[3] = {0};
    cl_mem buffer = fixed_buffer(cl, values, sizeof values);
    cl_ulong *link = clSharedMemAllocINTEL(cl->context, cl->device, NULL, sizeof *link, 0, NULL);
    *link = QUERY(cl_ulong, clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT) + sizeof(cl_int);
    ASSERT_SUCCESS(clSetKernelArgMemPointerINTEL(kernel, 0, link));
    ASSERT_SUCCESS(clSetKernelArgDevicePointerEXT(kernel, 1, *link));
    ASSERT_STATUS(CL_INVALID_ARG_INDEX,
                  clSetKernelArgDevicePointerEXT(build_kernel(cl, "kernel void k(long n) {}", ""), 0, *link));
    ASSERT_SUCCESS(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof *link, link));
    ASSERT_SUCCESS(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, sizeof(cl_bool),
                                       &(cl_bool){CL_TRUE}));
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
    ASSERT_SUCCESS(clMemBlockingFreeINTEL(cl->context, link));
    read_buffer(cl, buffer, values, sizeof values);
    ASSERT_ELEMENTS(values, 0, 3, 3);
}
