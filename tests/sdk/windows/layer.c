/* A layer that prints its file's name at each clFinish. */
#include <CL/cl_layer.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#define EXPORT __attribute__((visibility("default")))

static const cl_icd_dispatch *inner;

static cl_int finish(cl_command_queue queue)
{
    extern IMAGE_DOS_HEADER __ImageBase;
    char path[MAX_PATH];
    GetModuleFileNameA((HMODULE)&__ImageBase, path, sizeof path);
    printf("through %s\n", strrchr(path, '\\') + 1);
    return inner->clFinish(queue);
}

EXPORT cl_int clGetLayerInfo(cl_layer_info query, size_t room, void *value, size_t *size)
{
    (void)query, (void)room, (void)size;
    *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count, const cl_icd_dispatch **own)
{
    static const cl_icd_dispatch table = {.clFinish = finish};
    (void)count;
    inner = target;
    *own = &table;
    *own_count = sizeof table / sizeof(void *);
    return CL_SUCCESS;
}
