/* Long runs and crowds. The sanitisers make each step slow and keep freed memory, so their builds do a fiftieth of the
 * work and measure no memory. */
#include "support/objects.h"
#include "support/sandbox.h"

#include <malloc.h>
#include <pthread.h>

#define SCALED(count) (IS_SANITISED ? (count) / 50 : (count))

struct footprint {
    size_t heap, resident, descriptors, mappings;
};

static size_t resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file))
        FAIL("/proc is not mounted");
    fclose(file);
    return strtoul(line + strcspn(line, " "), NULL, 10) * (size_t)getpagesize();
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static struct footprint measure(void)
{
    return (struct footprint){heap_bytes(), resident_bytes(), count_paths("/proc/self/fd/*"), count_mappings("")};
}

/* The slack is for a thread of the pool that starts late, with its stacks and its heap. It is less than a leak of the
 * smallest block at each step. */
static void expect_flat(const char *title, void (*step)(struct fixture *), struct fixture *cl, long count)
{
    for (long i = 0; i < count / 20; i++)
        step(cl);
    struct footprint before = measure();
    for (long i = 0; i < count; i++)
        step(cl);
    struct footprint after = measure();
    print_message("%ld %s: heap %zu to %zu, resident %zu to %zu, descriptors %zu to %zu, mappings %zu to %zu\n", count,
                  title, before.heap, after.heap, before.resident, after.resident, before.descriptors,
                  after.descriptors, before.mappings, after.mappings);
    assert_int_equal(after.descriptors, before.descriptors);
    if (IS_SANITISED)
        return;
    assert_in_range(after.mappings, 0, before.mappings + 16);
    assert_in_range(after.heap, 0, before.heap + (128 << 10));
    assert_in_range(after.resident, 0, before.resident + (8 << 20));
}

static cl_kernel counting_kernel;
static cl_int launch_count;

static void launch_once(struct fixture *cl)
{
    cl_event event = NULL;
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, counting_kernel, 0, NULL, &event));
    if (++launch_count % 100 == 0)
        ASSERT_SUCCESS(clWaitForEvents(1, &event));
    ASSERT_SUCCESS(clReleaseEvent(event));
}

static bool launches_for_long(void)
{
    struct fixture *cl = open_cpu();
    cl_mem counter = create_buffer(cl, NULL, sizeof(cl_int));
    counting_kernel = build_kernel(cl, "kernel void k(global int *p) { ++*p; }", "");
    ASSERT_SUCCESS(clSetKernelArg(counting_kernel, 0, sizeof(cl_mem), &counter));
    expect_flat("launches", launch_once, cl, SCALED(1000000));
    cl_int count = 0;
    read_buffer(cl, counter, &count, sizeof count);
    return count == launch_count;
}

HOST_TEST(a_million_launches_leave_nothing_behind)
{
    in_new_process("CLARION_THREADS", "2", launches_for_long);
}

/* From a new context to its release. Returns the kernel's answer. */
static cl_int live_and_die(cl_device_id device, cl_int value)
{
    struct fixture brief;
    fixture_open(&brief, device);
    cl_int result = answer(&brief, ANSWER_KERNEL, format_text(&brief, "-DANSWER=%d", value));
    fixture_close(&brief);
    return result;
}

static void build_once(struct fixture *cl)
{
    assert_int_equal(live_and_die(cl->device, 1), 1);
}

/* The cache spares each program the compiler, but not the loading of its code. */
static bool builds_for_long(void)
{
    struct fixture *cl = open_cpu();
    enter_sandbox(cl, "endurance");
    expect_flat("programs", build_once, cl, SCALED(20000));
    return true;
}

HOST_TEST(twenty_thousand_programs_leave_nothing_behind)
{
    in_new_process("CLARION_THREADS", "2", builds_for_long);
}

static size_t heap_of_chain(struct fixture *cl, long length)
{
    size_t before = heap_bytes();
    cl_event gate = create_gate(cl), last = gate;
    ASSERT_SUCCESS(clRetainEvent(gate));
    for (long i = 0; i < length; i++) {
        cl_event previous = last;
        ASSERT_SUCCESS(clEnqueueMarkerWithWaitList(cl->queue, 1, &previous, &last));
        ASSERT_SUCCESS(clReleaseEvent(previous));
    }
    size_t held = heap_bytes() - before;
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clFinish(cl->queue));
    ASSERT_SUCCESS(clReleaseEvent(last));
    return held;
}

TEST(a_chain_of_events_needs_memory_in_proportion_to_its_length)
{
    if (IS_SANITISED)
        skip();
    size_t tenth = heap_of_chain(cl, 20000), whole = heap_of_chain(cl, 200000);
    print_message("%zu bytes for each event\n", whole / 200000);
    assert_in_range(whole, 9 * tenth, 11 * tenth);
}

enum { THREADS = 16, ROUNDS = 20, PROGRAMS = 2 };

struct builder {
    pthread_t thread;
    struct fixture *shared;
    cl_program shared_program;
    cl_int first_value, right_answers;
};

static void *build_in_crowd(void *argument)
{
    struct builder *builder = argument;
    for (cl_int round = 0; round < ROUNDS; round++) {
        cl_int value = (builder->first_value + round) % PROGRAMS;
        builder->right_answers += live_and_die(builder->shared->device, value) == value;

        struct fixture guest = {
            .device = builder->shared->device, .context = builder->shared->context, .queue = builder->shared->queue};
        clRetainContext(guest.context);
        clRetainCommandQueue(guest.queue);
        builder->right_answers += answer_of(&guest, builder->shared_program) == PROGRAMS;
        builder->right_answers += answer(&guest, ANSWER_KERNEL, format_text(&guest, "-DANSWER=%d", value)) == value;
        fixture_close(&guest);
    }
    return NULL;
}

/* The cache starts empty, so they race to compile too. */
TEST(threads_create_build_launch_and_release_at_once)
{
    enter_sandbox(cl, "threads");
    cl_program program = build_program(cl, ANSWER_KERNEL, format_text(cl, "-DANSWER=%d", PROGRAMS));
    struct builder builders[THREADS];
    for (cl_int i = 0; i < THREADS; i++) {
        builders[i] = (struct builder){.shared = cl, .shared_program = program, .first_value = i};
        assert_int_equal(pthread_create(&builders[i].thread, NULL, build_in_crowd, &builders[i]), 0);
    }
    for (cl_int i = 0; i < THREADS; i++)
        pthread_join(builders[i].thread, NULL);
    for (cl_int i = 0; i < THREADS; i++)
        assert_int_equal(builders[i].right_answers, 3 * ROUNDS);
}
