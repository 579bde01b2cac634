/* Launching a kernel in one line. */
#ifndef CLARION_TESTS_LAUNCH_H
#define CLARION_TESTS_LAUNCH_H

#include "support/checks.h"
#include "support/fixture.h"

/* It has as many dimensions as global has sizes. Without local, the driver chooses. */
struct test_range {
    size_t global[3], local[3], offset[3];
};

#define GLOBAL(...) ((struct test_range){.global = {__VA_ARGS__}})
#define RANGE(...) ((struct test_range){__VA_ARGS__}) /* RANGE(.global = {64, 4}, .local = {8, 2}) */

struct test_argument {
    size_t size;
    const void *value; /* for clSetKernelArg, unless it is a buffer's first contents */
    void *result;      /* where to read the buffer back */
    bool is_buffer;
};

/* A scalar, vector, struct, cl_mem or cl_sampler. */
#define VALUE(expression)                                                                                              \
    ((struct test_argument){.size = sizeof(__typeof__(expression)), .value = (__typeof__(expression)[]){expression}})
#define LOCAL_BYTES(count) ((struct test_argument){.size = (count)})

/* A new buffer, copied from the host before the launch, or to it afterwards, or both. An OUT buffer starts as zeros. */
#define IN_BYTES(pointer, count) ((struct test_argument){(count), (pointer), NULL, true})
#define OUT_BYTES(pointer, count) ((struct test_argument){(count), NULL, (pointer), true})
#define IN_OUT_BYTES(pointer, count) ((struct test_argument){(count), (pointer), (pointer), true})

/* The same for a whole array or variable. */
#undef IN /* windows.h has these two. */
#undef OUT
#define IN(object) IN_BYTES(&(object), sizeof(object))
#define OUT(object) OUT_BYTES(&(object), sizeof(object))
#define IN_OUT(object) IN_OUT_BYTES(&(object), sizeof(object))

/* Sets the arguments, runs the kernel and waits for it. */
#define LAUNCH(cl, kernel, range, ...)                                                                                 \
    launch_and_wait((cl), (kernel), (range), (struct test_argument[]){__VA_ARGS__},                                    \
                    COUNT_OF(((struct test_argument[]){__VA_ARGS__})))

void launch_and_wait(struct fixture *cl, cl_kernel kernel, struct test_range range,
                     const struct test_argument *arguments, cl_uint argument_count);

/* The same for a launch that may fail. Returns its event's status. */
cl_int launch_for_status(struct fixture *cl, cl_kernel kernel, struct test_range range,
                         const struct test_argument *arguments, cl_uint argument_count);

#endif
