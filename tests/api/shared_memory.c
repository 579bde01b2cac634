/* Shared virtual memory. */
#include "support/objects.h"

TEST(allocations_are_aligned_as_asked)
{
    skip_without_svm(cl);
    for (cl_uint alignment = 0; alignment <= 4096; alignment = alignment ? 8 * alignment : 1) {
        for (size_t size = 1; size <= 1 << 22; size <<= 11) {
            void *pointer = clSVMAlloc(cl->context, 0, size, alignment);
            assert_non_null(pointer);
            assert_int_equal((uintptr_t)pointer % (alignment > 128 ? alignment : 128), 0);
            clSVMFree(cl->context, pointer);
        }
    }
}

TEST(commands_work_on_allocations_and_on_any_memory)
{
    skip_without_svm(cl);
    cl_int plain[4] = {0}, *shared = clSVMAlloc(cl->context, 0, sizeof plain, 0);
    ASSERT_SUCCESS(clEnqueueSVMMemFill(cl->queue, shared, &(cl_int){7}, sizeof(cl_int), sizeof plain, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueSVMMap(cl->queue, CL_TRUE, CL_MAP_WRITE, shared, sizeof plain, NO_EVENTS));
    shared[2] += 2;
    ASSERT_SUCCESS(clEnqueueSVMUnmap(cl->queue, shared, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueSVMMigrateMem(cl->queue, 1, (const void *[]){shared + 1}, (size_t[]){12}, 0, NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueSVMMemcpy(cl->queue, CL_FALSE, plain, shared + 1, 3 * sizeof(cl_int), NO_EVENTS));
    ASSERT_SUCCESS(clEnqueueSVMFree(cl->queue, 1, (void *[]){shared}, NULL, NULL, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(cl->queue));
    ASSERT_ELEMENTS(plain, 7, 9, 7, 0);
}

CPU_TEST(a_running_kernel_and_the_host_talk_through_atomics)
{
    const char *source =
        "kernel void k(global atomic_int *turn) {"
        "    for (int mine = 0; mine < 6; mine += 2) {"
        "        while (atomic_load_explicit(turn, memory_order_acquire, memory_scope_all_devices) != mine);"
        "        atomic_store_explicit(turn, mine + 1, memory_order_release, memory_scope_all_devices);"
        "    }"
        "}";
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0");
    atomic_int *turn = clSVMAlloc(cl->context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *turn, 0);
    *turn = 0;
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 0, turn));
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
    ASSERT_SUCCESS(clFlush(cl->queue));
    for (int mine = 1; mine < 6; mine += 2) {
        AWAIT(*turn == mine);
        count_up(turn);
    }
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(*turn, 6);
    clSVMFree(cl->context, turn);
}

static void CL_CALLBACK keep_second(cl_command_queue queue, cl_uint count, void *pointers[], void *place)
{
    *(void **)place = queue && count == 2 ? pointers[1] : NULL;
}

TEST(a_queued_free_may_be_the_applications_own)
{
    skip_without_svm(cl);
    int first, second;
    void *kept = NULL;
    ASSERT_SUCCESS(clEnqueueSVMFree(cl->queue, 2, (void *[]){&first, &second}, keep_second, &kept, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_ptr_equal(kept, &second);
}

TEST(a_buffer_may_use_an_allocation_but_not_exceed_it)
{
    skip_without_svm(cl);
    listen_to_errors(cl);
    void *shared = clSVMAlloc(cl->context, 0, 256, 0);
    ASSERT_NOT_CREATED(CL_INVALID_BUFFER_SIZE, "clSVMAlloc", clCreateBuffer, cl->context, CL_MEM_USE_HOST_PTR, 257,
                       shared);
    cl_mem buffer = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, 256, shared);
    assert_true(QUERY(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
    assert_false(QUERY(cl_bool, clGetMemObjectInfo, create_buffer(cl, NULL, 4), CL_MEM_USES_SVM_POINTER));
}

TEST(wrong_calls_are_refused)
{
    skip_without_svm(cl);
    listen_to_errors(cl);
    assert_null(clSVMAlloc(cl->context, CL_MEM_SVM_ATOMICS, 4, 0));
    ASSERT_CONTAINS(last_message, "CL_MEM_SVM_FINE_GRAIN_BUFFER");
    assert_null(clSVMAlloc(cl->context, 0, 4, 24));
    ASSERT_CONTAINS(last_message, "alignment 24");
    char *shared = clSVMAlloc(cl->context, 0, 64, 0);
    ASSERT_REFUSED(CL_MEM_COPY_OVERLAP, "overlap", clEnqueueSVMMemcpy, cl->queue, CL_TRUE, shared, shared + 8, 9,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "pattern_size 4", clEnqueueSVMMemFill, cl->queue, shared + 2, "abc", 4, 8,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "sizes[0]", clEnqueueSVMMigrateMem, cl->queue, 1, (const void *[]){shared + 1},
                   (size_t[]){64}, 0, NO_EVENTS);
    clSVMFree(cl->context, shared);
    clSVMFree(cl->context, shared);
    ASSERT_CONTAINS(last_message, "clSVMFree: CL_INVALID_VALUE: svm_pointer");
}
