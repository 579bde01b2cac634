/* Builds a program from a header and two source files, each compiled alone and then linked. The first try leaves out
 * a macro that the header needs, to show a build log. */
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { COUNT = 1000 };

static cl_int compile(const struct sample *sample, cl_program part, cl_program header, const char *options)
{
    const char *name_in_includes = "several_files_header.cl";
    return clCompileProgram(part, 1, &sample->device, options, 1, &header, &name_in_includes, NULL, NULL);
}

static void show_failed_build(const struct sample *sample, cl_program header)
{
    cl_program part = load_program(sample, "several_files.cl");
    if (compile(sample, part, header, "") == CL_SUCCESS)
        fail("the program compiled without its macro");
    char *log = build_log(sample, part);
    printf("Without -D BASE, compiling fails, and the log says:\n%s\n", log);
    free(log);
    clReleaseProgram(part);
}

static cl_program compile_and_link(const struct sample *sample, cl_program header)
{
    cl_program parts[] = {load_program(sample, "several_files.cl"), load_program(sample, "several_files_library.cl")};
    for (int i = 0; i < 2; i++)
        check_build(sample, parts[i], compile(sample, parts[i], header, "-D BASE=10"));
    cl_int status;
    cl_program program = clLinkProgram(sample->context, 1, &sample->device, "", 2, parts, NULL, NULL, &status);
    check_build(sample, program, status);
    for (int i = 0; i < 2; i++)
        clReleaseProgram(parts[i]);
    return program;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    cl_program header = load_program(&sample, "several_files_header.cl");
    show_failed_build(&sample, header);
    cl_program program = compile_and_link(&sample, header);

    cl_int sums[COUNT];
    cl_mem buffer = create_buffer(&sample, CL_MEM_WRITE_ONLY, sizeof sums, NULL);
    cl_kernel kernel = create_kernel(program, "sum_digits");
    SET_ARGUMENT(kernel, 0, buffer);
    launch(&sample, kernel, COUNT, 1);
    read_buffer(&sample, buffer, sizeof sums, sums);
    for (int i = 0; i < COUNT; i++)
        if (sums[i] != i / 100 + i / 10 % 10 + i % 10)
            fail("the digits of %d do not add up to %d", i, sums[i]);
    printf("With it, the parts link, and all %d results are right\n", COUNT);

    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseProgram(program);
    clReleaseProgram(header);
    sample_close(&sample);
    return 0;
}
