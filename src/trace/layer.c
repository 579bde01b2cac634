/* The ICD loader's layer interface. */
#include "trace/backlog.h"

#include <CL/cl_layer.h>
#include <string.h>

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "clarion-trace";
    if (param_name != CL_LAYER_API_VERSION && param_name != CL_LAYER_NAME)
        return CL_INVALID_VALUE;
    size_t size = param_name == CL_LAYER_NAME ? sizeof name : sizeof version;
    if (param_value && param_value_size < size)
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, param_name == CL_LAYER_NAME ? (const void *)name : &version, size);
    if (param_value_size_ret)
        *param_value_size_ret = size;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                          const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch layer;
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    cl_icd_dispatch target = {0};
    size_t known = sizeof target / sizeof(void *);
    size_t count = num_entries < known ? num_entries : known;
    memcpy(&target, target_dispatch, count * sizeof(void *));
    if (!next_offer(&target)) /* Preloaded too, or loaded twice: calls would come round to us for ever. */
        return CL_INVALID_OPERATION;

    layer = target;
#define INSTALL(name) layer.name = name;
    TRACED_FUNCTIONS(INSTALL)
    *num_entries_ret = (cl_uint)count;
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}

/* Khronos's loader calls these two in its place, since 2026. The oldest supported headers lack them. */
EXPORT cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret,
                                        const cl_properties *properties)
{
    if (properties && *properties)
        return CL_INVALID_PROPERTY;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* The drivers are about to be unloaded. */
EXPORT cl_int clDeinitLayer(void)
{
    backlog_collect_at_exit();
    return CL_SUCCESS;
}
