/* Runs the modules in modules/, which the build assembles. */
#include "support/mipmaps.h"
#include "support/settings.h"

#include <stdio.h>
#include <string.h>

struct module {
    cl_uint words[2048];
    size_t count;
};

static struct module *read_words(struct fixture *cl, const char *name)
{
    struct module *module = allocate(cl, sizeof *module);
    FILE *file = fopen(format_text(cl, "%s/tests/compiler/%s", build_folder(), name), "rb");
    if (!file)
        FAIL("the module %s has not been assembled", name);
    module->count = fread(module->words, sizeof(cl_uint), COUNT_OF(module->words), file);
    fclose(file);
    return module;
}

static struct module *read_module(struct fixture *cl, const char *name)
{
    return read_words(cl, format_text(cl, "%s.spv", name));
}

/* The first instruction with that opcode. */
static cl_uint *find_instruction(struct module *module, cl_uint opcode)
{
    enum { HEADER_WORDS = 5 };
    cl_uint *at = module->words + HEADER_WORDS;
    while ((*at & 0xffff) != opcode)
        at += *at >> 16;
    return at;
}

static cl_program program_from(struct fixture *cl, const struct module *module)
{
    cl_int status;
    cl_program program = clCreateProgramWithIL(cl->context, module->words, module->count * sizeof(cl_uint), &status);
    ASSERT_SUCCESS(status);
    return own_program(cl, program);
}

static cl_kernel kernel_from(struct fixture *cl, const char *module, const char *name)
{
    cl_program program = program_from(cl, read_module(cl, module));
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS)
        FAIL("%s", build_log(cl, program));
    return create_kernel(cl, program, name);
}

TEST(instructions_that_translators_seldom_write)
{
    struct {
        cl_int vector[4], sums[4], products[4], vector_carry[4], scalars[12];
    } results[2];
    cl_kernel kernel = kernel_from(cl, "rewritten", "k");
    LAUNCH(cl, kernel, RANGE(.global = {2}, .local = {2}), OUT(results), VALUE(-2));
    ASSERT_ELEMENTS(results[1].vector, 7, 1, 1, -2);
    ASSERT_ELEMENTS(results[0].sums, 5, 1, -1, 1);
    ASSERT_ELEMENTS(results[1].sums, 5, 1, 0, 0);
    ASSERT_ELEMENTS(results[0].products, -14, 6, -14, -1);
    ASSERT_ELEMENTS(results[0].vector_carry, -2, 0, 0, 1);
    ASSERT_ELEMENTS(results[0].scalars, 1, 0, 0, sizeof *results, 112, -2, 2, 8, 0, 8);
    ASSERT_ELEMENTS(results[1].scalars, 0, 1, -1, sizeof *results, 112, -1, 2, 8, 0, 8);

    size_t required[3];
    ASSERT_SUCCESS(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                            required, NULL));
    ASSERT_ELEMENTS(required, 2, 1, 1);
}

TEST(a_division_rounds_as_it_does_in_source)
{
    cl_kernel from_module = kernel_from(cl, "quotient", "divide");
    cl_kernel from_source = build_kernel(cl, "kernel void divide(global float *p) { p[0] /= p[1]; }", "");
    for (int divisor = 3; divisor < 100; divisor += 2) {
        cl_float first[] = {1000, (float)divisor}, second[] = {1000, (float)divisor};
        LAUNCH(cl, from_module, GLOBAL(1), IN_OUT(first));
        LAUNCH(cl, from_source, GLOBAL(1), IN_OUT(second));
        ASSERT_ARRAYS_EQUAL(first, second, 1);
    }
}

static void check_sampling(struct fixture *cl, cl_kernel kernel)
{
    cl_uchar pixels[] = {1, 2, 3, 4, 5, 200};
    cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 2};
    cl_mem image =
        own_memory(cl, clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &format, &description, pixels, NULL));
    cl_sampler border = own_sampler(cl, clCreateSampler(cl->context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
    cl_int2 outside = {{9, 1}};
    cl_int results[4];
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(image), VALUE(border), VALUE(outside), OUT(results));
    ASSERT_ELEMENTS(results, 200, 0, 3, 2);
}

TEST(images_and_samplers)
{
    check_sampling(cl, kernel_from(cl, "handles", "sample"));
}

TEST(levels_of_mipmapped_images)
{
    cl_mem target = numbered_mipmap(cl, mipmaps);
    cl_sampler sampler = mip_sampler(cl, CL_FILTER_NEAREST, CL_FILTER_NEAREST, 0, CL_MAXFLOAT);
    cl_float2 eight_pixels = {{8.0F / 21, 0}};
    cl_float found[16];
    LAUNCH(cl, kernel_from(cl, "levels", "k"), GLOBAL(1), VALUE(numbered_mipmap(cl, mipmaps)), VALUE(target),
           VALUE(sampler), VALUE(2.2F), VALUE(eight_pixels), OUT(found));
    ASSERT_ELEMENTS(found, 2, 0, 0, 2, 1, 0, 0, 3, 2, 1, 0, 1, 2, 1, LEVELS);
    struct whole_level *written = whole_level(cl, mipmaps, 1);
    memcpy(written->pixels[written->region[0] + 2], found, sizeof *written->pixels);
    assert_level(cl, target, written);
}

/* handles.bin is what clCompileProgram made of handles.spvasm at commit 9a22de5. */
TEST(an_object_of_the_first_release_still_builds)
{
    const struct module *binary = read_words(cl, "handles.bin");
    size_t size = binary->count * sizeof(cl_uint);
    const unsigned char *bytes = (const unsigned char *)binary->words;
    cl_program program =
        own_program(cl, clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, &bytes, NULL, NULL));
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS)
        FAIL("%s", build_log(cl, program));
    check_sampling(cl, create_kernel(cl, program, "sample"));
}

TEST(events_and_group_functions)
{
    enum { WORK_GROUP_MEMORY = 0x100, SUM = 4000 + 2000 + WORK_GROUP_MEMORY };
    cl_int values[] = {1000, 2000, 3000, 4000};
    LAUNCH(cl, kernel_from(cl, "handles", "share"), RANGE(.global = {4}, .local = {4}), IN_OUT(values));
    ASSERT_ELEMENTS(values, SUM, SUM, SUM, SUM);
}

TEST(barriers_whose_scopes_are_not_constants)
{
    enum { WORK_GROUP = 2, SUB_GROUP = 3, SEMANTICS = 0x208, COUNT = 128 };
    cl_kernel kernel = kernel_from(cl, "scopes", "k");
    for (cl_int scope = WORK_GROUP; scope <= SUB_GROUP; scope++) {
        cl_long distance = scope == WORK_GROUP ? COUNT / 2 : 1;
        cl_int values[COUNT];
        for (cl_int i = 0; i < COUNT; i++)
            values[i] = i;
        LAUNCH(cl, kernel, RANGE(.global = {COUNT}, .local = {COUNT}), IN_OUT(values), VALUE(scope), VALUE(scope),
               VALUE((cl_int)SEMANTICS), VALUE(distance));
        for (cl_int i = 0; i < COUNT; i++)
            assert_int_equal(values[i], i ^ distance);
    }
}

TEST(pipes)
{
    cl_mem pipe = own_memory(cl, clCreatePipe(cl->context, 0, sizeof(cl_int), 2, NULL, NULL));
    cl_int values[3] = {7};
    LAUNCH(cl, kernel_from(cl, "pipes", "k"), GLOBAL(1), VALUE(pipe), VALUE(pipe), IN_OUT(values));
    ASSERT_ELEMENTS(values, 7, 7, 1);
}

CPU_TEST(device_side_queues)
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    cl_command_queue queue =
        own_queue(cl, clCreateCommandQueueWithProperties(cl->context, cl->device, properties, NULL));
    cl_uint out[8];
    LAUNCH(cl, kernel_from(cl, "children", "k"), GLOBAL(1), VALUE(queue), OUT(out));
    ASSERT_ELEMENTS(out, 1 + 5 * 5, 4096, 0, 2);
    assert_true(out[4] && out[6]);
}

TEST(integer_dot_products)
{
    cl_int results[4];
    LAUNCH(cl, kernel_from(cl, "handles", "dots"), GLOBAL(1), VALUE(0x02ff), VALUE(0x03fe), OUT(results));
    ASSERT_ELEMENTS(results, 6 + 2, 6 + 255 * 254, 6 - 254, CL_INT_MAX);
}

TEST(a_module_links_with_opencl_c)
{
    const char *source = "extern global int variable; int square(int);\n"
                         "int imported(int x) { return square(x) + variable; }";
    cl_program module = program_from(cl, read_module(cl, "importer"));
    cl_program program = link_programs(cl, module, create_program(cl, source), "-cl-std=CL3.0");
    cl_int value = 7;
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), IN_OUT(value));
    assert_int_equal(value, 54);
}

TEST(signs_roundings_and_bits)
{
    cl_int results[16];
    LAUNCH(cl, kernel_from(cl, "operations", "numbers"), GLOBAL(1), OUT(results), VALUE(-7), VALUE(-7.5F));
    ASSERT_ELEMENTS(results, 2, -1, 5, -15, -8, 0, 30, -1, -7, 1, 0, 4, 1, 3, 7, 42);
}

TEST(blocks_in_any_order_and_edges_that_repeat)
{
    cl_kernel kernel = kernel_from(cl, "operations", "paths");
    cl_long values[] = {0, 1, 5000000000, 3};
    LAUNCH(cl, kernel, GLOBAL(4), IN_OUT(values));
    ASSERT_ELEMENTS(values, 6, 10, 10, 6);
}

TEST(a_copy_may_overlap_itself)
{
    cl_int values[251];
    for (cl_int i = 0; i < 251; i++)
        values[i] = i;
    LAUNCH(cl, kernel_from(cl, "operations", "shift"), GLOBAL(1), IN_OUT(values));
    for (cl_int i = 1; i < 251; i++)
        assert_int_equal(values[i], i - 1);
}

TEST(atomics_on_integers_and_floats)
{
    struct {
        cl_int counts[4];
        cl_float sums[4];
    } objects = {{0, 5, 0, 0}, {0.5F, 0, -1}};
    LAUNCH(cl, kernel_from(cl, "operations", "count"), GLOBAL(100), IN_OUT(objects));
    ASSERT_ELEMENTS(objects.counts, 100, -99, 7, 99);
    assert_true(objects.sums[0] == 4950.5F && objects.sums[1] == -99 && objects.sums[2] == 99);
}

/* Assembles OpCompositeInsert for each element of a long array, with constants alone. */
TEST(a_long_chain_of_constants_is_no_deep_nest)
{
    enum { LENGTH = 300, INSERT = 82, STORE = 62, BOUND = 3 };
    struct module *module = read_module(cl, "chain");
    cl_uint *insert = find_instruction(module, INSERT), size = *insert >> 16, *rest = insert + size;
    memmove(rest + (size_t)(LENGTH - 1) * size, rest, (size_t)(module->words + module->count - rest) * sizeof *rest);
    module->count += (size_t)(LENGTH - 1) * size;
    for (cl_uint i = 1; i < LENGTH; i++, insert += size)
        memcpy(insert + size, (cl_uint[]){insert[0], insert[1], module->words[BOUND]++, insert[3], insert[2], i},
               size * sizeof *insert);
    find_instruction(module, STORE)[2] = insert[2];
    cl_program program = program_from(cl, module);
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_int values[LENGTH];
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(values));
    assert_true(values[0] == LENGTH && values[LENGTH - 1] == LENGTH);
}

TEST(a_kernel_has_the_names_and_types_of_its_arguments)
{
    cl_kernel kernel = kernel_from(cl, "operations", "numbers");
    char text[32];
    cl_kernel_arg_type_qualifier qualifiers;
    ASSERT_SUCCESS(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "int16*");
    ASSERT_SUCCESS(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "real");
    ASSERT_SUCCESS(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
    assert_int_equal(qualifiers, CL_KERNEL_ARG_TYPE_RESTRICT);
}

static void check_build_fails(struct fixture *cl, const struct module *module, const char *reason)
{
    cl_program program = program_from(cl, module);
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    ASSERT_CONTAINS(build_log(cl, program), reason);
}

TEST(a_sub_group_size_that_the_device_lacks_is_refused)
{
    check_build_fails(cl, read_module(cl, "sub_group_size"), "requires sub-groups of 64");
}

TEST(a_module_that_cannot_run_says_why)
{
    enum { BOUND = 3, ADDRESSING_MODEL = 12, PHYSICAL_32 = 1 };
    struct module *module = read_module(cl, "importer");
    check_build_fails(cl, module, "undefined function 'imported'");
    module->words[ADDRESSING_MODEL] = PHYSICAL_32;
    check_build_fails(cl, module, "needs SPIR-V with the Physical64 addressing model");
    module->words[BOUND] = 2;
    check_build_fails(cl, module, "damaged: an id is out of range");
}

TEST(an_error_has_the_line_that_the_module_gives)
{
    check_build_fails(cl, read_module(cl, "lines"), "sum.cpp:12:5: error: in 'k': undefined function 'absent'");
}

CPU_TEST(a_wrong_instruction_is_named)
{
    enum { TYPE_INT = 21, LOAD = 61, F_ADD = 129, S_REM = 138, S_MOD = 139, DERIVATIVE = 207, PHI = 245 };
    static const struct {
        cl_uint opcode, word, value;
        const char *reason;
    } changes[] = {
        {S_MOD, 0, 5 << 16 | F_ADD, "is not a floating-point number, or a vector of them (OpFAdd, at word"},
        {S_MOD, 0, 5 << 16 | DERIVATIVE, "uses an instruction, which this device does not support (OpDPdx"},
        {S_REM, 3, 0xffffff, "an id is out of range (OpSRem"},
        {S_REM, 2, 1, "an id is defined twice"},
        {TYPE_INT, 2, 4096, "uses integers of 4096 bits"},
        {LOAD, 1, 1, "is not a type that has been declared (OpLoad"},
        {PHI, 4, 1, "is not a label of this function (OpPhi"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        struct module *module = read_module(cl, "operations");
        find_instruction(module, changes[i].opcode)[changes[i].word] = changes[i].value;
        check_build_fails(cl, module, changes[i].reason);
    }
}

/* Whether the module builds. If not, there must be an error and, from the build, a reason. */
static bool builds(struct fixture *cl, const struct module *module, size_t count)
{
    cl_int status;
    cl_program program = clCreateProgramWithIL(cl->context, module->words, count * sizeof(cl_uint), &status);
    if (!program) {
        ASSERT_STATUS(CL_INVALID_VALUE, status);
        return false;
    }
    status = clBuildProgram(own_program(cl, program), 0, NULL, "", NULL, NULL);
    if (status == CL_SUCCESS)
        return true;
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, status);
    ASSERT_CONTAINS(build_log(cl, program), "error: ");
    assert_null(strstr(build_log(cl, program), "crashed"));
    return false;
}

/* SPIR-V has no checksum, so a flipped bit may only make another module. */
CPU_TEST(a_damaged_module_is_an_error_at_worst)
{
    enum { STEP = 11 };
    struct module *module = read_module(cl, "constants");
    size_t refusals = 0;
    for (size_t count = 1; count < module->count; count++)
        assert_false(builds(cl, module, count));
    for (size_t index = 0; index < module->count; index += STEP) {
        module->words[index] ^= 1U << index % 20;
        refusals += !builds(cl, module, module->count);
        module->words[index] ^= 1U << index % 20;
    }
    assert_true(refusals > 0 && builds(cl, module, module->count));
}

TEST(specialisation_constants_replace_their_defaults)
{
    const struct module *module = read_module(cl, "constants");
    cl_program program = program_from(cl, module);
    ASSERT_STATUS(CL_INVALID_SPEC_ID, clSetProgramSpecializationConstant(program, 4, 4, &(cl_int){0}));
    ASSERT_STATUS(CL_INVALID_VALUE, clSetProgramSpecializationConstant(program, 3, 4, &(cl_int){0}));
    ASSERT_SUCCESS(clSetProgramSpecializationConstant(program, 1, 1, &(cl_uchar){200}));
    ASSERT_SUCCESS(clSetProgramSpecializationConstant(program, 3, 8, &(cl_long){1}));
    ASSERT_SUCCESS(clSetProgramSpecializationConstant(program, 3, 8, &(cl_long){-5000000000}));
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_long values[3];
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(values));
    ASSERT_ELEMENTS(values, 1, 20, -5000000000);

    struct module *returned = allocate(cl, sizeof *returned);
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_IL, sizeof returned->words, returned->words, NULL));
    ASSERT_ARRAYS_EQUAL(returned->words, module->words, module->count);
}
