#include "support/kept_programs.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/checks.h"

static void save_once(const char *folder, const void *binary, size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%016" PRIx64, folder, program_invocation_short_name, XXH3_64bits(binary, size));
    FILE *file = fopen(path, "wx");
    if (file ? fwrite(binary, 1, size, file) != size || fclose(file) != 0 : errno != EEXIST)
        FAIL("cannot write %s", path);
}

void keep_program_of(cl_kernel kernel)
{
    const char *folder = getenv("CLARION_TEST_PROGRAMS");
    if (!folder)
        return;
    cl_program program = NULL;
    size_t size = 0;
    ASSERT_SUCCESS(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS || size == 0)
        return; /* It has several devices, or only built-in kernels. */
    unsigned char *binary = malloc(size);
    if (!binary)
        FAIL("out of memory");
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    save_once(folder, binary, size);
    free(binary);
}
