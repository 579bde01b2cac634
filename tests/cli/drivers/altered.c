/* Clarion under the name "Altered", with one fault put into its dispatch table. */
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const enum { FILTERS_BY_NEAREST, LAUNCH_HANGS } fault = FAULT;

static void *(*find_real)(const char *name);
static cl_icd_dispatch real;

/* The loader looks this one up by name. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t room, void *out, size_t *needed)
{
    static const char name[] = "Altered";
    _Static_assert(sizeof name == sizeof "Clarion", "the name is replaced in place");
    cl_int error = real.clGetPlatformInfo(platform, query, room, out, needed);
    if (!error && out && query == CL_PLATFORM_NAME)
        memcpy(out, name, sizeof name);
    return error;
}

static cl_program create_with_nearest(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                      cl_int *error)
{
    if (count != 1 || lengths)
        return real.clCreateProgramWithSource(context, count, strings, lengths, error);
    const char *both[] = {"#undef CLK_FILTER_LINEAR\n#define CLK_FILTER_LINEAR CLK_FILTER_NEAREST\n", strings[0]};
    return real.clCreateProgramWithSource(context, 2, both, NULL, error);
}

static cl_int never_finish(cl_command_queue queue)
{
    (void)queue;
    while (pause() < 0)
        continue;
    return CL_SUCCESS;
}

__attribute__((constructor)) static void alter_real_driver(void)
{
    void *library = dlopen(REAL_DRIVER, RTLD_NOW);
    if (!library)
        abort();
    find_real = dlsym(library, "clGetExtensionFunctionAddress");
    cl_platform_id platform;
    ((clIcdGetPlatformIDsKHR_fn)find_real("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    real = *table;

    uintptr_t offset = (uintptr_t)table % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((char *)table - offset, offset + sizeof *table, PROT_READ | PROT_WRITE) != 0)
        abort();
    table->clGetPlatformInfo = clGetPlatformInfo;
    if (fault == FILTERS_BY_NEAREST)
        table->clCreateProgramWithSource = create_with_nearest;
    else
        table->clFinish = never_finish;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return find_real(name);
}
