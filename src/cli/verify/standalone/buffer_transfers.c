#include "cli/verify/standalone/standalone.h"

#include <string.h>

/* Odd offsets and sizes, which a driver that moves whole words gets wrong. */
enum {
    SIZE = 1001,
    WRITE_AT = 13,
    WRITTEN = 301,
    COPY_FROM = 7,
    COPY_TO = 502,
    COPIED = 411,
    MAP_AT = 255,
    MAPPED = 67
};

void check_buffer_transfers(struct session *session)
{
    unsigned char expected[SIZE], actual[SIZE], patch[WRITTEN];
    for (size_t i = 0; i < SIZE; i++)
        expected[i] = (unsigned char)(i % 251);
    for (size_t i = 0; i < WRITTEN; i++)
        patch[i] = (unsigned char)(i * 7);
    cl_int error;
    cl_mem buffer = CL(CreateBuffer)(session->context, CL_MEM_COPY_HOST_PTR, SIZE, expected, &error);
    child_check(error, "clCreateBuffer");

    CHECKED(EnqueueWriteBuffer, session->queue, buffer, CL_FALSE, WRITE_AT, WRITTEN, patch, 0, NULL, NULL);
    memcpy(expected + WRITE_AT, patch, WRITTEN);

    unsigned char *mapped = CL(EnqueueMapBuffer)(session->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, MAP_AT,
                                                 MAPPED, 0, NULL, NULL, &error);
    child_check(error, "clEnqueueMapBuffer");
    for (size_t i = 0; i < MAPPED; i++) {
        mapped[i]++;
        expected[MAP_AT + i]++;
    }
    CHECKED(EnqueueUnmapMemObject, session->queue, buffer, mapped, 0, NULL, NULL);

    CHECKED(EnqueueCopyBuffer, session->queue, buffer, buffer, COPY_FROM, COPY_TO, COPIED, 0, NULL, NULL);
    memcpy(expected + COPY_TO, expected + COPY_FROM, COPIED);

    CHECKED(EnqueueReadBuffer, session->queue, buffer, CL_TRUE, 0, SIZE, actual, 0, NULL, NULL);
    for (size_t i = 0; i < SIZE; i++)
        if (actual[i] != expected[i])
            wrong_result("a buffer is wrong after a write, a mapping and a copy\nbyte %zu: expected %d, actual %d", i,
                         expected[i], actual[i]);
    CHECKED(ReleaseMemObject, buffer);
}
