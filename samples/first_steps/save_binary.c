/* Saves a built program to a file, and runs it from there with no source. A binary suits only the driver that made it,
 * so a real program keeps its source, and builds that when clCreateProgramWithBinary refuses. */
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { COUNT = 256 };

/* Returns its size. */
static size_t save(const struct sample *sample, FILE *file)
{
    cl_program program = build_program(sample, "save_binary.cl", "");
    /* Both queries fill an array with an element for each device of the program. */
    size_t size;
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL), "measuring the binary");
    unsigned char *binary = allocate(size, 1);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL), "getting the binary");
    if (fwrite(binary, 1, size, file) != size || fflush(file) != 0)
        fail("cannot write the binary");
    free(binary);
    clReleaseProgram(program);
    return size;
}

static cl_program load(const struct sample *sample, FILE *file, size_t size)
{
    unsigned char *binary = allocate(size, 1);
    if (fseek(file, 0, SEEK_SET) != 0 || fread(binary, 1, size, file) != size)
        fail("cannot read the binary");
    cl_int status;
    cl_program program = clCreateProgramWithBinary(sample->context, 1, &sample->device, &size,
                                                   (const unsigned char **)&binary, NULL, &status);
    check(status, "loading the binary");
    free(binary);
    /* A program from a binary must be built too. */
    check_build(sample, program, clBuildProgram(program, 1, &sample->device, "", NULL, NULL));
    return program;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    FILE *file = fopen("save_binary.bin", "w+b");
    if (!file)
        fail("cannot make save_binary.bin in this folder");
    size_t size = save(&sample, file);
    cl_program program = load(&sample, file, size);
    fclose(file);
    remove("save_binary.bin");

    cl_int squares[COUNT];
    cl_mem buffer = create_buffer(&sample, CL_MEM_WRITE_ONLY, sizeof squares, NULL);
    cl_kernel kernel = create_kernel(program, "square");
    SET_ARGUMENT(kernel, 0, buffer);
    launch(&sample, kernel, COUNT, 1);
    read_buffer(&sample, buffer, sizeof squares, squares);
    for (int i = 0; i < COUNT; i++)
        if (squares[i] != i * i)
            fail("the square of %d is not %d", i, squares[i]);
    printf("A binary of %zu bytes, saved and loaded again, gives the right results\n", size);

    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseProgram(program);
    sample_close(&sample);
    return 0;
}
