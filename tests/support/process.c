/* What is the same on every system. */
#include "support/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

cl_device_id find_cpu(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    ASSERT_SUCCESS(clGetPlatformIDs(1, &platform, NULL));
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    return device;
}

struct fixture *open_cpu(void)
{
    static struct fixture cl;
    fixture_open(&cl, find_cpu());
    return &cl;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    if (!file || (fputs(text, file) >= 0) + (fclose(file) == 0) != 2)
        FAIL("cannot write %s: %s", path, strerror(errno));
}

struct capture capture_output(void)
{
    fflush(stdout);
    struct capture capture = {memfd_create("output", 0), dup(STDOUT_FILENO)};
    if (capture.file < 0 || capture.saved < 0 || dup2(capture.file, STDOUT_FILENO) < 0)
        FAIL("cannot capture standard output");
    return capture;
}

char *captured_text(struct fixture *cl, struct capture capture)
{
    dup2(capture.saved, STDOUT_FILENO);
    close(capture.saved);
    size_t size = (size_t)lseek(capture.file, 0, SEEK_END);
    char *text = allocate(cl, size + 1);
    lseek(capture.file, 0, SEEK_SET);
    assert_int_equal(read(capture.file, text, size), size);
    close(capture.file);
    return text;
}
