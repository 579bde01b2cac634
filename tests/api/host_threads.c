/* Threads of the application that have little stack, or that OpenMP has bound to one core. */
#include "support/objects.h"
#include "support/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void *run_small_program(void *result)
{
    struct fixture *cl = open_cpu();
    const char *source = "kernel void k(global int *p) { p[get_global_id(0)] = 7; }";
    LAUNCH(cl, build_kernel(cl, source, "-DUNUSED -I ."), GLOBAL(1), OUT_BYTES(result, sizeof(cl_int)));
    fixture_close(cl);
    return NULL;
}

static bool works_on_the_smallest_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    cl_int result = 0;
    pthread_attr_init(&attributes);
    return pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0 &&
           pthread_create(&thread, &attributes, run_small_program, &result) == 0 && pthread_join(thread, NULL) == 0 &&
           result == 7;
}

HOST_TEST(a_whole_program_runs_on_the_smallest_stack)
{
    if (IS_SANITISED) /* frames are several times as large */
        skip();
    char cache[] = "/tmp/clarion-cache-XXXXXX";
    assert_non_null(mkdtemp(cache));
    in_new_process("CLARION_CACHE", "0", works_on_the_smallest_stack);
    in_new_process("CLARION_CACHE_DIR", cache, works_on_the_smallest_stack);
    in_new_process("CLARION_CACHE_DIR", cache, works_on_the_smallest_stack);
    remove_folder(cache);
}

static void find_own_cores(void *cores)
{
    sched_getaffinity(0, sizeof(cpu_set_t), cores);
}

static bool keeps_its_cores_beside_openmp(void)
{
    cpu_set_t given, bound, of_worker;
    atomic_int done = 0;
    find_own_cores(&given);
    if (!dlopen("libgomp.so.1", RTLD_NOW))
        return false;
    find_own_cores(&bound);
    struct fixture *cl = open_cpu();
    ASSERT_SUCCESS(enqueue_call(cl->queue, find_own_cores, &of_worker, NULL, NULL));
    ASSERT_SUCCESS(enqueue_call(cl->queue, count_up, &done, NULL, NULL));
    AWAIT(done);
    return CPU_COUNT(&bound) == 1 && CPU_EQUAL(&of_worker, &given);
}

static bool has_openmp(void)
{
    return dlopen("libgomp.so.1", RTLD_NOW) != NULL;
}

HOST_TEST(workers_have_the_cores_that_the_process_had_before_openmp_bound_it)
{
    if (!process_succeeds(start_process(has_openmp)))
        skip();
    char one_place[16];
    snprintf(one_place, sizeof one_place, "{%d}", sched_getcpu());
    in_new_process("OMP_PROC_BIND", "true", keeps_its_cores_beside_openmp);
    in_new_process("OMP_PLACES", "threads", keeps_its_cores_beside_openmp);
    in_new_process("OMP_PLACES", one_place, keeps_its_cores_beside_openmp);
}

/* As a kernel for 4096 cores does. */
static bool refuse_short_masks(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_getaffinity, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, 4096 / CHAR_BIT, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(steps), steps}) == 0;
}

static bool keeps_to_one_core_of_thousands(void)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    return sched_setaffinity(0, sizeof core, &core) == 0 && refuse_short_masks() &&
           QUERY(cl_uint, clGetDeviceInfo, find_cpu(), CL_DEVICE_MAX_COMPUTE_UNITS) == 1;
}

HOST_TEST(the_mask_counts_on_a_machine_of_over_1024_cores)
{
    if (IS_SANITISED || !process_succeeds(start_process(refuse_short_masks)))
        skip();
    in_new_process(NULL, NULL, keeps_to_one_core_of_thousands);
}
