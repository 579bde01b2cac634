/* A loader that a program brings with it, for the driver that OCL_ICD_FILENAMES names. With HAS_LAYERS it starts a
 * layer as Khronos's does since 2026, and without that it knows of none. */
#include "functions.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>

static cl_icd_dispatch driver;
static const cl_icd_dispatch *table;

static void start(void)
{
    void *library = dlopen(getenv("OCL_ICD_FILENAMES"), RTLD_NOW);
    void *(*find)(const char *) = (void *(*)(const char *))dlsym(library, "clGetExtensionFunctionAddress");
    __typeof__(clGetPlatformIDs) *list = (__typeof__(clGetPlatformIDs) *)find("clIcdGetPlatformIDsKHR");
    cl_platform_id platform;
    list(1, &platform, NULL);
    driver = **(const cl_icd_dispatch **)platform;
    driver.clGetPlatformIDs = list;
    table = &driver;
#ifdef HAS_LAYERS
    typedef cl_int initialiser(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **, const void *);
    void *layer = dlopen(getenv("OPENCL_LAYERS"), RTLD_NOW);
    initialiser *initialise = (initialiser *)dlsym(layer, "clInitLayerWithProperties");
    if (initialise)
        initialise(sizeof driver / sizeof(void *), &driver, &(cl_uint){0}, &table, NULL);
#endif
}

static const cl_icd_dispatch *dispatch(void)
{
    if (!table)
        start();
    return table;
}

/* Every argument of these functions is an integer or a pointer, so one signature forwards them all. */
#define WORDS void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i
#define FORWARD(name)                                                                                                  \
    void *forward_##name(WORDS) __asm__("cl" #name);                                                                   \
    void *forward_##name(WORDS)                                                                                        \
    {                                                                                                                  \
        return ((void *(*)(WORDS))(void (*)(void))dispatch()->cl##name)(a, b, c, d, e, f, g, h, i);                    \
    }

FUNCTIONS(FORWARD)
FORWARD(GetPlatformInfo) FORWARD(GetKernelInfo) FORWARD(GetKernelWorkGroupInfo) FORWARD(GetProgramInfo)
