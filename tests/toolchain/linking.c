/* Separate compilation, libraries and program binaries. */
#include "support/sandbox.h"

struct binary {
    unsigned char *bytes;
    size_t size;
};

static cl_program compile(struct fixture *cl, const char *source)
{
    cl_program program = create_program(cl, source);
    ASSERT_SUCCESS(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_program try_link(struct fixture *cl, const char *options, cl_program first, cl_program second,
                           cl_int expected)
{
    cl_int status;
    cl_program inputs[] = {first, second};
    cl_program program = clLinkProgram(cl->context, 0, NULL, options, second ? 2 : 1, inputs, NULL, NULL, &status);
    ASSERT_STATUS(expected, status);
    return program ? own_program(cl, program) : NULL;
}

static struct binary binary_of(struct fixture *cl, cl_program program)
{
    struct binary binary;
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary.size, &binary.size, NULL));
    binary.bytes = allocate(cl, binary.size);
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.bytes, &binary.bytes, NULL));
    return binary;
}

static cl_program load(struct fixture *cl, struct binary binary, cl_int expected)
{
    cl_int status, binary_status;
    cl_program program = clCreateProgramWithBinary(cl->context, 1, &cl->device, &binary.size,
                                                   (const unsigned char **)&binary.bytes, &binary_status, &status);
    ASSERT_STATUS(expected, status);
    ASSERT_STATUS(expected, binary_status);
    return program ? own_program(cl, program) : NULL;
}

static cl_program save_and_load(struct fixture *cl, cl_program program, cl_program_binary_type expected)
{
    cl_program loaded = load(cl, binary_of(cl, program), CL_SUCCESS);
    cl_program_binary_type type;
    ASSERT_SUCCESS(clGetProgramBuildInfo(loaded, cl->device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
    assert_int_equal(type, expected);
    return loaded;
}

#define CALLER "int twice(int);\n#define ANSWER twice(21)\n" ANSWER_KERNEL

TEST(objects_libraries_and_executables_survive_as_binaries)
{
    cl_program object =
        save_and_load(cl, compile(cl, "int twice(int x) { return 2 * x; }"), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_program library = try_link(cl, "-create-library -enable-link-options", object, NULL, CL_SUCCESS);
    library = save_and_load(cl, library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program linked = try_link(cl, "-cl-fast-relaxed-math", compile(cl, CALLER), library, CL_SUCCESS);
    assert_int_equal(answer_of(cl, linked), 42);

    cl_program loaded = save_and_load(cl, linked, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    ASSERT_STATUS(CL_INVALID_BUILD_OPTIONS, clBuildProgram(loaded, 0, NULL, "-nonsense", NULL, NULL));
    ASSERT_SUCCESS(clBuildProgram(loaded, 0, NULL, "-DUNUSED", NULL, NULL));
    assert_int_equal(answer_of(cl, loaded), 42);
}

TEST(a_saved_binary_runs_from_the_cache_or_without_it)
{
    enter_sandbox(cl, "saved");
    cl_program program = build_program(cl, ANSWER_KERNEL, "-DANSWER=8");
    assert_int_equal(answer_of(cl, program), 8);
    struct binary binary = binary_of(cl, program);
    for (int is_elsewhere = 0; is_elsewhere < 2; is_elsewhere++) {
        if (is_elsewhere)
            enter_sandbox(cl, "saved-elsewhere");
        long before = compiler_activity();
        cl_program loaded = load(cl, binary, CL_SUCCESS);
        ASSERT_SUCCESS(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
        assert_int_equal(answer_of(cl, loaded), 8);
        assert_int_equal(compiler_activity() != before, is_elsewhere);
    }
}

TEST(bad_links_say_why)
{
    cl_program caller = compile(cl, CALLER);
    ASSERT_CONTAINS(build_log(cl, try_link(cl, "", caller, NULL, CL_LINK_PROGRAM_FAILURE)), "twice");
    assert_null(try_link(cl, "-DX", caller, NULL, CL_INVALID_LINKER_OPTIONS));
    assert_null(try_link(cl, "-enable-link-options", caller, NULL, CL_INVALID_LINKER_OPTIONS));
    assert_null(try_link(cl, "", caller, create_program(cl, ""), CL_INVALID_OPERATION));
}

TEST(embedded_headers_come_before_files)
{
    enter_sandbox(cl, "embedded");
    write_file("a \"b\".h", "#error the file was read\n");
    write_file("plain.h", "#error the file was read\n");
    const char *names[] = {"a \"b\".h", "sub/inner.h", "plain.h", "plain.h", "../up.h"};
    const char *texts[] = {"\xef\xbb\xbf#define A 1", "#include \"../plain.h\"\n#define B 20", "#define C 300",
                           "#error the second of one name", "#define ANSWER A + B + C + 4000"};
    cl_program headers[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        headers[i] = create_program(cl, texts[i]);
    cl_program program = create_program(
        cl,
        "#include <a \"b\".h>\n#include \"sub/inner.h\"\n#include \"plain.h\"\n#include \"../up.h\"\n" ANSWER_KERNEL);
    if (clCompileProgram(program, 0, NULL, "-I .", COUNT_OF(texts), headers, names, NULL, NULL) != CL_SUCCESS)
        FAIL("%s", build_log(cl, program));
    assert_int_equal(answer_of(cl, try_link(cl, NULL, program, NULL, CL_SUCCESS)), 4321);
}

TEST(any_damage_to_a_binary_is_noticed)
{
    struct binary binary = binary_of(cl, compile(cl, CALLER));
    for (size_t offset = 0; offset < binary.size; offset++) {
        binary.bytes[offset] ^= 1 << offset % 8;
        assert_null(load(cl, binary, CL_INVALID_BINARY));
        binary.bytes[offset] ^= 1 << offset % 8;
        assert_null(load(cl, (struct binary){binary.bytes, offset}, offset ? CL_INVALID_BINARY : CL_INVALID_VALUE));
    }
}

GPU_TEST(a_binary_with_inline_ptx_loads_without_the_cache)
{
    enter_sandbox(cl, "inline-ptx");
    write_file("cache", "not a folder");
    const char *source = "kernel void k(global int *p) { int x; asm(\"mov.u32 %0, 42;\" : \"=r\"(x)); *p = x; }";
    cl_program loaded = save_and_load(cl, build_program(cl, source, ""), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    ASSERT_SUCCESS(clBuildProgram(loaded, 0, NULL, "", NULL, NULL));
    assert_int_equal(answer_of(cl, loaded), 42);
}
