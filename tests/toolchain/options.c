/* Build options, and the macros that a program sees. */
#include "support/sandbox.h"

/* SHOW(X) puts X's expansion in the log. */
#define SHOW_MACRO                                                                                                     \
    "#define TEXT(...) #__VA_ARGS__\n"                                                                                 \
    "#define EXPANDED(...) TEXT(__VA_ARGS__)\n"                                                                        \
    "#define PRAGMA(text) _Pragma(#text)\n"                                                                            \
    "#define SHOW(x) PRAGMA(message(#x \" is [\" EXPANDED(x) \"]\"))\n"

TEST(definitions_arrive_as_programs_write_them)
{
    const char *log =
        log_of(cl, SHOW_MACRO "SHOW(A) SHOW(B(q)) SHOW(C) SHOW(D) SHOW(E) SHOW(F) SHOW(G) SHOW(H) SHOW(I)",
               " \t-DA -D B(x)=#x -D C=DIG(9)DIG(29)\r\n-D D=\"unsigned int\" -DE=\\\"text\\\" "
               "-D \"F=1 + 2\" -DG='c' -DH=1 -UH\xc2\xa0-DI=$(id);`id` ",
               CL_SUCCESS);
    const char *expected[] = {"A is [1]",         "B(q) is [\"q\"]", "C is [DIG(9)DIG(29)]", "D is [unsigned int]",
                              "E is [\"text\"]",  "F is [1 + 2]",    "G is ['c']",           "H is [H]",
                              "I is [$(id);`id`]"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ASSERT_CONTAINS(log, expected[i]);
}

TEST(include_folders_may_have_spaces)
{
    enter_sandbox(cl, "folders");
    mkdir("a -g b", 0700);
    mkdir("c d", 0700);
    write_file("a -g b/one.h", "#define ONE 1\n");
    write_file("c d/two.h", "#define TWO 20\n");
    write_file("three.h", "#define ANSWER (ONE + TWO + 300)\n");
    const char *source = "#include <one.h>\n#include \"two.h\"\n#include \"three.h\"\n" ANSWER_KERNEL;
    assert_int_equal(answer_of(cl, build_program(cl, source, "-I\"a -g b\" -I \"c d/\" -I \"\"")), 321);
}

TEST(every_standard_option_is_accepted)
{
    const char *options = "-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt "
                          "-cl-opt-disable -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp "
                          "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
                          "-cl-fast-relaxed-math -Werror -cl-kernel-arg-info -g -cl-std=CL3.0";
    cl_program program =
        build_program(cl, "#define ANSWER sizeof(1.0) + __FAST_RELAXED_MATH__\n" ANSWER_KERNEL, options);
    assert_string_equal(build_log(cl, program), "");
    assert_int_equal(answer_of(cl, program), 5);
}

TEST(other_vendors_harmless_options_are_ignored)
{
    const char *options = "-cl-nv-verbose -cl-nv-maxrregcount=32 -cl-nv-arch sm_70 -cl-intel-no-prera-scheduling "
                          "-g -s \"my kernel.cl\" -O5 -fno-bin-llvmir -save-temps=here";
    assert_int_equal(answer(cl, ANSWER_KERNEL, format_text(cl, "%s -x clc -DANSWER=3", options)), 3);
    cl_program object = create_program(cl, ANSWER_KERNEL);
    ASSERT_SUCCESS(
        clCompileProgram(object, 0, NULL, format_text(cl, "%s -DANSWER=4", options), 0, NULL, NULL, NULL, NULL));
    cl_int status;
    cl_program linked = clLinkProgram(cl->context, 0, NULL, options, 1, &object, NULL, NULL, &status);
    ASSERT_SUCCESS(status);
    assert_int_equal(answer_of(cl, own_program(cl, linked)), 4);
}

TEST(bad_options_are_named_in_the_log)
{
    const char *cases[][2] = {
        {"-cl-fast-math", "'-cl-fast-math' is not a compiler option"},
        {"kernel.cl", "'kernel.cl'"},
        {"-create-library", "'-create-library'"},
        {"-load plugin.so", "'-load'"},
        {"-x spir", "this one has source"},
        {"-x c++", "the languages are"},
        {"-cl-nv-verbose stray", "'stray'"},
        {"-DA -I", "-I needs a value"},
        {"-D -DB", "needs the name of a macro"},
        {"-I \"open", "not closed"},
        {"-cl-std=CL9.9", "CL1.2"},
        {"\xe2\x80\x93"
         "DA",
         "long dash"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(log_of(cl, "", cases[i][0], CL_INVALID_BUILD_OPTIONS), cases[i][1]);
    ASSERT_STATUS(CL_INVALID_COMPILER_OPTIONS,
                  clCompileProgram(create_program(cl, ""), 0, NULL, "-nonsense", 0, NULL, NULL, NULL, NULL));
}

TEST(warnings_can_be_silenced_or_made_errors)
{
    ASSERT_CONTAINS(log_of(cl, "\n  #warning careful", "", CL_SUCCESS), ":2:4: warning: careful");
    assert_string_equal(log_of(cl, "#warning careful", "-w", CL_SUCCESS), "");
    ASSERT_CONTAINS(log_of(cl, "#warning careful", "-Werror", CL_BUILD_PROGRAM_FAILURE), "error: careful");
}

static void append_macro_checks(char *source, const cl_name_version *names, size_t size)
{
    for (size_t i = 0; i < size / sizeof *names; i++)
        sprintf(source + strlen(source), "#ifndef %s\n#error %s\n#endif\n", names[i].name, names[i].name);
}

TEST(macros_match_the_device)
{
    cl_name_version versions[16], features[64];
    size_t versions_size, features_size;
    cl_version device;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_NUMERIC_VERSION, sizeof device, &device, NULL));
    ASSERT_SUCCESS(
        clGetDeviceInfo(cl->device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof versions, versions, &versions_size));
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_OPENCL_C_FEATURES, sizeof features, features, &features_size));
    for (size_t i = 0; i < versions_size / sizeof *versions; i++) {
        unsigned major = CL_VERSION_MAJOR(versions[i].version), minor = CL_VERSION_MINOR(versions[i].version);
        char *source = allocate(cl, 16384);
        sprintf(source,
                "#if __OPENCL_C_VERSION__ != %u%u0 || __OPENCL_VERSION__ != %u%u0\n#error version\n#endif\n"
                "#if !__IMAGE_SUPPORT__ || !__ENDIAN_LITTLE__ || !cl_khr_fp64\n#error lacking\n#endif\n"
                "#if defined cl_khr_gl_msaa_sharing || defined __SPIR__\n#error extra\n#endif\n",
                major, minor, CL_VERSION_MAJOR(device), CL_VERSION_MINOR(device));
        if (major >= 3)
            append_macro_checks(source, features, features_size);
        log_of(cl, source, format_text(cl, "-Werror -cl-std=CL%u.%u", major, minor), CL_SUCCESS);
    }
    cl_uint queues = 0;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof queues, &queues, NULL));
    log_of(cl, "#if defined __opencl_c_device_enqueue != EXPECTED\n#error\n#endif\nvoid f(generic int *p) {}",
           format_text(cl, "-cl-std=CL2.0 -DEXPECTED=%d", queues != 0), CL_SUCCESS);
}
