/* Fails each allocation in turn. The sanitisers have allocators of their own, which this one cannot stand in front of.
 */
#include "api/command_buffer_abi.h"
#include "support/objects.h"
#include "support/sandbox.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdlib.h>

/* Counts down to the allocation of this thread's that fails. */
static _Thread_local long countdown = -1;
static atomic_long live_blocks;

#if !IS_SANITISED
#define INTERPOSED __attribute__((visibility("default")))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static bool may_allocate(void)
{
    if (countdown < 0)
        return true;
    if (countdown-- > 0)
        return true;
    errno = ENOMEM;
    return false;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

INTERPOSED void *malloc(size_t size)
{
    return may_allocate() ? counted(__libc_malloc(size)) : NULL;
}

INTERPOSED void *calloc(size_t nmemb, size_t size)
{
    return may_allocate() ? counted(__libc_calloc(nmemb, size)) : NULL;
}

INTERPOSED void *realloc(void *ptr, size_t size)
{
    if (!ptr)
        return malloc(size);
    return may_allocate() ? __libc_realloc(ptr, size) : NULL;
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t size)
{
    return may_allocate() ? counted(memalign(alignment, size)) : NULL;
}

INTERPOSED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = aligned_alloc(alignment, size);
    return *memptr ? 0 : ENOMEM;
}

INTERPOSED void free(void *ptr)
{
    live_blocks -= ptr != NULL;
    __libc_free(ptr);
}
#endif

enum { SIZE = 1 << 20 };

static void CL_CALLBACK ignore_event(cl_event event, cl_int status, void *user_data)
{
    (void)event, (void)status, (void)user_data;
}

static void CL_CALLBACK note_destruction(cl_context context, void *destroyed)
{
    (void)context;
    count_up(destroyed);
}

struct objects {
    cl_command_queue queue;
    cl_mem buffer, image;
    cl_sampler sampler;
    cl_event gate;
};

static cl_int create_objects(cl_context context, cl_device_id device, struct objects *made)
{
    cl_int status = CL_SUCCESS;
    made->queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    if (!status)
        made->buffer = clCreateBuffer(context, 0, SIZE, NULL, &status);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .buffer = made->buffer};
    if (!status)
        made->image = clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &description, NULL, &status);
    if (!status)
        made->sampler = clCreateSamplerWithProperties(context, NULL, &status);
    if (!status)
        made->gate = clCreateUserEvent(context, &status);
    if (!status && !clSVMAlloc(context, 0, 64, 0))
        status = CL_OUT_OF_HOST_MEMORY;
    cl_mem pipe = status ? NULL : clCreatePipe(context, 0, 4, 4, NULL, &status);
    clReleaseMemObject(pipe);
    return status;
}

static cl_int use_objects(const struct objects *made)
{
    cl_int status = clSetEventCallback(made->gate, CL_COMPLETE, ignore_event, NULL);
    if (!status)
        status = clEnqueueFillBuffer(made->queue, made->buffer, "x", 1, 0, SIZE, 1, &made->gate, NULL);
    ASSERT_SUCCESS(clSetUserEventStatus(made->gate, CL_COMPLETE));
    if (!status)
        status = clEnqueueBarrier(made->queue);
    char *mapped =
        status ? NULL
               : clEnqueueMapBuffer(made->queue, made->buffer, CL_TRUE, CL_MAP_READ, 0, SIZE, NO_EVENTS, &status);
    if (!mapped)
        return status;
    assert_int_equal(mapped[SIZE - 1], 'x');
    status = clEnqueueUnmapMemObject(made->queue, made->buffer, mapped, NO_EVENTS);
    return status ? status : clFinish(made->queue);
}

/* Every object retains the context, so its destruction shows that none has leaked. */
static cl_int use_new_context(cl_device_id device)
{
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    if (!context)
        return status;
    atomic_int destroyed = 0;
    struct objects made = {0};
    cl_int watching = clSetContextDestructorCallback(context, note_destruction, &destroyed);
    status = watching ? watching : create_objects(context, device, &made);
    if (!status)
        status = use_objects(&made);
    clReleaseEvent(made.gate);
    clReleaseSampler(made.sampler);
    clReleaseMemObject(made.image);
    clReleaseMemObject(made.buffer);
    clReleaseCommandQueue(made.queue);
    clReleaseContext(context);
    AWAIT(watching || destroyed);
    return status;
}

CPU_TEST(each_failed_allocation_is_an_error_and_leaks_no_object)
{
    if (IS_SANITISED)
        skip();
    ASSERT_SUCCESS(use_new_context(cl->device));
    long errors = 0;
    for (long position = 0, left = -1; left < 0; position++) {
        countdown = position;
        cl_int status = use_new_context(cl->device);
        left = countdown;
        countdown = -1;
        if (status != CL_SUCCESS && status != CL_MEM_OBJECT_ALLOCATION_FAILURE)
            ASSERT_STATUS(CL_OUT_OF_HOST_MEMORY, status);
        errors += status != CL_SUCCESS;
    }
    assert_true(errors >= 15);
}

/* The steps of a program's life. Each adds to this, and gives the first error that it meets. */
struct life {
    struct fixture *cl;
    cl_program source, loaded;
    cl_kernel kernel;
    cl_mem buffer;
};

static cl_int build_source(struct life *life)
{
    const char *source = "#include \"answer.h\"\n" ANSWER_KERNEL;
    cl_int status;
    life->source = clCreateProgramWithSource(life->cl->context, 1, &source, NULL, &status);
    return status ? status : clBuildProgram(life->source, 0, NULL, "-I . -D HALF=21", NULL, NULL);
}

static cl_int reload_binary(struct life *life)
{
    static unsigned char bytes[1 << 16];
    const unsigned char *binary = bytes;
    size_t size = QUERY(size_t, clGetProgramInfo, life->source, CL_PROGRAM_BINARY_SIZES);
    cl_int status = clGetProgramInfo(life->source, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    if (!status)
        life->loaded =
            clCreateProgramWithBinary(life->cl->context, 1, &life->cl->device, &size, &binary, NULL, &status);
    return status ? status : clBuildProgram(life->loaded, 0, NULL, "", NULL, NULL);
}

static cl_int compile_and_link(struct life *life)
{
    const char *source = ANSWER_KERNEL;
    cl_int status;
    life->source = clCreateProgramWithSource(life->cl->context, 1, &source, NULL, &status);
    if (!status)
        status = clCompileProgram(life->source, 0, NULL, "-D ANSWER=42", 0, NULL, NULL, NULL, NULL);
    if (!status)
        life->loaded = clLinkProgram(life->cl->context, 0, NULL, "", 1, &life->source, NULL, NULL, &status);
    return status;
}

static cl_int launch_kernel(struct life *life)
{
    cl_int status, result = 0;
    life->kernel = clCreateKernel(life->loaded ? life->loaded : life->source, "k", &status);
    if (!status)
        life->buffer = clCreateBuffer(life->cl->context, 0, sizeof result, NULL, &status);
    if (!status)
        status = clSetKernelArg(life->kernel, 0, sizeof(cl_mem), &life->buffer);
    if (!status)
        status = clEnqueueTask(life->cl->queue, life->kernel, NO_EVENTS);
    if (!status)
        status = clEnqueueReadBuffer(life->cl->queue, life->buffer, CL_TRUE, 0, sizeof result, &result, NO_EVENTS);
    assert_true(status || result == 42);
    return status;
}

#define DECLARE(name, result, ...) static result (*name)(__VA_ARGS__);
COMMAND_BUFFER_FUNCTIONS(DECLARE)

static cl_int build_and_launch(struct life *life)
{
    cl_int status = build_source(life);
    return status ? status : launch_kernel(life);
}

static cl_int replay_and_update(struct life *life)
{
#define FETCH(name, ...) name = clGetExtensionFunctionAddressForPlatform(life->cl->platform, "cl" #name "KHR");
    COMMAND_BUFFER_FUNCTIONS(FETCH)
    const cl_properties properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
    cl_int status;
    cl_command_buffer_khr buffer = CreateCommandBuffer(1, &life->cl->queue, properties, &status);
    struct dispatch_update update = {.global_work_offset = &(size_t){1}};
    for (int i = 0; i < 2 && !status; i++)
        status = CommandNDRangeKernel(buffer, NULL, NULL, life->kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL,
                                      &update.command);
    if (!status)
        status = FinalizeCommandBuffer(buffer);
    if (!status)
        status = EnqueueCommandBuffer(0, NULL, buffer, NO_EVENTS);
    if (!status)
        status = UpdateMutableCommands(buffer, 1, &(cl_uint){UPDATE_OF_DISPATCH}, (const void *[]){&update});
    ReleaseCommandBuffer(buffer);
    return status;
}

struct trial {
    const char *name;
    cl_int (*before)(struct life *), (*step)(struct life *);
    bool has_cold_cache;
};

/* Returns whether the step got as far as the allocation at that position. */
static bool fail_once(struct fixture *cl, const struct trial *trial, long position)
{
    struct life life = {.cl = cl};
    if (trial->before)
        ASSERT_SUCCESS(trial->before(&life));
    assert_int_equal(mkdir("cold", 0700), 0);
    keep_cache_in(trial->has_cold_cache ? "cold" : ".");
    countdown = position;
    cl_int status = trial->step(&life);
    bool was_reached = countdown < 0;
    countdown = -1;
    keep_cache_in(".");
    remove_folder("cold");
    if (status == CL_SUCCESS && !life.kernel)
        ASSERT_SUCCESS(launch_kernel(&life));
    if (status != CL_SUCCESS && status != CL_OUT_OF_HOST_MEMORY && status != CL_OUT_OF_RESOURCES &&
        status != CL_MEM_OBJECT_ALLOCATION_FAILURE)
        FAIL("%s gave %d when allocation %ld failed", trial->name, status, position);
    ASSERT_SUCCESS(clFinish(cl->queue));
    clReleaseMemObject(life.buffer);
    clReleaseKernel(life.kernel);
    clReleaseProgram(life.loaded);
    clReleaseProgram(life.source);
    return was_reached;
}

/* The C library keeps some blocks for later, and a worker may still hold some. Only a leak grows each time. */
static bool fail_without_leak(struct fixture *cl, const struct trial *trial, long position)
{
    for (int attempt = 0; attempt < 5; attempt++) {
        long blocks = live_blocks;
        bool was_reached = fail_once(cl, trial, position);
        if (live_blocks <= blocks)
            return was_reached;
    }
    FAIL("%s leaks when allocation %ld fails", trial->name, position);
}

static bool fails_each_allocation_of_a_program(void)
{
    static const struct trial trials[] = {
        {"a cold build", NULL, build_source, true},
        {"a warm build", NULL, build_source, false},
        {"a cold launch", build_source, launch_kernel, true},
        {"a warm launch", build_source, launch_kernel, false},
        {"a reload", build_source, reload_binary, false},
        {"a link", NULL, compile_and_link, false},
        {"a replay", build_and_launch, replay_and_update, false},
    };
    struct fixture *cl = open_cpu();
    enter_sandbox(cl, "out-of-memory");
    write_file("answer.h", "#define ANSWER (2 * HALF)\n");
    build_program(cl, "", ""); /* The socket to the compiler stays. */
    size_t descriptors = count_paths("/proc/self/fd/*");
    for (const struct trial *trial = trials; trial < trials + COUNT_OF(trials); trial++) {
        assert_false(fail_once(cl, trial, LONG_MAX));
        long position = 0;
        while (fail_without_leak(cl, trial, position))
            position++;
        print_message("%s makes %ld allocations\n", trial->name, position);
        assert_true(position >= 10);
    }
    return count_paths("/proc/self/fd/*") == descriptors;
}

HOST_TEST(building_and_launching_survive_each_failed_allocation)
{
    if (IS_SANITISED)
        skip();
    in_new_process(NULL, NULL, fails_each_allocation_of_a_program);
}
