/* Clarion's place among the platforms that the ICD loader lists. */
#include "gpus.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdlib.h>

static const char *library_path(const char *path_in_build)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", build_folder(), path_in_build);
    return path;
}

static bool is_clarion(cl_platform_id platform)
{
    char name[64];
    ASSERT_SUCCESS(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    return strcmp(name, "Clarion") == 0;
}

static unsigned clarion_file; /* 0 or 1, so that each order in the folder is tried */

static void list_beside_a_vendor(cl_platform_id platforms[2])
{
    char folder[] = "/tmp/clarion-vendors-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    for (unsigned index = 0; index < 2; index++) {
        snprintf(path, sizeof path, "%s/%u.icd", folder, index);
        write_file(path,
                   library_path(index == clarion_file ? "lib/libclarion.so" : "tests/cuda/fake/libfake-vendor.so"));
    }
    setenv("OCL_ICD_VENDORS", folder, true);
    cl_uint count = 0;
    clGetPlatformIDs(2, platforms, &count);
    remove_folder(folder);
    assert_int_equal(count, 2);
    assert_int_equal(CALLS(cuInit), 0);
}

static cl_uint count_of(cl_platform_id platform, cl_device_type type)
{
    cl_uint count = 0;
    clGetDeviceIDs(platform, type, 0, NULL, &count);
    return count;
}

static bool comes_second_and_then_counts_truly(void)
{
    cl_platform_id platforms[2];
    list_beside_a_vendor(platforms);
    return !is_clarion(platforms[0]) && count_of(platforms[1], CL_DEVICE_TYPE_GPU) == 2 &&
           count_of(platforms[1], CL_DEVICE_TYPE_ALL) == DEVICE_COUNT;
}

static bool comes_second_when_cuda_fails(void)
{
    cl_platform_id platforms[2];
    fake.next_result[FAKE_cuInit] = 100; /* no device */
    list_beside_a_vendor(platforms);
    return !is_clarion(platforms[0]) && count_of(platforms[1], CL_DEVICE_TYPE_ALL) == 1;
}

static bool comes_first_and_lists_a_gpu_at_once(void)
{
    cl_platform_id platforms[2];
    cl_device_id gpu;
    list_beside_a_vendor(platforms);
    return is_clarion(platforms[0]) && clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_GPU, 1, &gpu, NULL) == CL_SUCCESS;
}

HOST_TEST(a_vendors_gpu_driver_comes_first_and_a_cpu_driver_does_not)
{
    for (clarion_file = 0; clarion_file < 2; clarion_file++) {
        in_new_process(NULL, NULL, comes_second_and_then_counts_truly);
        in_new_process(NULL, NULL, comes_second_when_cuda_fails);
        in_new_process("FAKE_VENDOR_TYPE", "cpu", comes_first_and_lists_a_gpu_at_once);
    }
}

static bool counts_truly_alone(void)
{
    struct {
        cl_platform_id platform;
        cl_uint count;
    } asked = {0};
    ASSERT_SUCCESS(clGetPlatformIDs(1, &asked.platform, NULL));
    ASSERT_SUCCESS(clGetDeviceIDs(asked.platform, CL_DEVICE_TYPE_GPU, 0, NULL, &asked.count));
    return asked.count == 2;
}

static bool counts_truly_unsorted(void)
{
    cl_platform_id platforms[2];
    list_beside_a_vendor(platforms);
    return count_of(platforms[is_clarion(platforms[1])], CL_DEVICE_TYPE_GPU) == 2;
}

HOST_TEST(a_programs_count_is_true_even_if_it_is_the_first_question)
{
    clarion_file = 0;
    in_new_process(NULL, NULL, counts_truly_alone);
    in_new_process("OCL_ICD_PLATFORM_SORT", "none", counts_truly_unsorted);
}

/* The fake vendor's library stands for the loader's: a caller is known by the library that its return address lies in.
 */
static bool is_listed_once_in_two_visits(void)
{
    setenv("OCL_ICD_VENDORS", library_path("lib/libclarion.so"), true);
    setenv("OCL_ICD_FILENAMES", library_path("lib/libclarion.so"), true);
    void *driver = dlopen(library_path("lib/libclarion.so"), RTLD_NOW);
    void *loader = dlopen(library_path("tests/cuda/fake/libfake-vendor.so"), RTLD_NOW);
    if (!driver || !loader)
        return false;
    cl_uint (*visit)(void *look_up) = (cl_uint (*)(void *))dlsym(loader, "visit_as_a_loader");
    cl_uint first = visit(dlsym(driver, "clGetExtensionFunctionAddress")), by_system_loader = 0;
    cl_uint second = visit(dlsym(driver, "clGetExtensionFunctionAddress"));
    clGetPlatformIDs(0, NULL, &by_system_loader);
    return first == 1 && second == 0 && by_system_loader == 1;
}

HOST_TEST(a_loader_that_reads_both_variables_gets_one_platform)
{
    in_new_process(NULL, NULL, is_listed_once_in_two_visits);
}
