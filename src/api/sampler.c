#include "core/sampler.h"
#include "api/info.h"
#include "api/properties.h"

#include <inttypes.h>
#include <string.h>

/* As with other drivers, a property that is a float has its bits in the low half. */
static cl_float float_property(const cl_properties *list, cl_properties name, cl_float fallback)
{
    cl_uint bits;
    memcpy(&bits, &fallback, sizeof bits);
    bits = (cl_uint)property_value(list, name, bits);
    cl_float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool check_filter(struct call *call, cl_properties filter, const char *name)
{
    return api_require(call, filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
                       "%s 0x%" PRIx64 " is not a CL_FILTER_ constant", name, filter);
}

static cl_sampler create_sampler(struct call *call, cl_context context, const cl_properties *list)
{
    cl_properties normalized = property_value(list, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
    cl_properties addressing = property_value(list, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP);
    cl_properties filter = property_value(list, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST);
    cl_properties mip_filter = property_value(list, CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_NEAREST);
    cl_float lod_min = float_property(list, CL_SAMPLER_LOD_MIN, 0);
    cl_float lod_max = float_property(list, CL_SAMPLER_LOD_MAX, CL_MAXFLOAT);
    bool is_valid =
        api_require(call, normalized <= CL_TRUE, CL_INVALID_VALUE,
                    "normalized_coords %" PRIu64 " is neither CL_TRUE nor CL_FALSE", normalized) &&
        api_require(call, addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
                    "addressing_mode 0x%" PRIx64 " is not a CL_ADDRESS_ constant", addressing) &&
        check_filter(call, filter, "filter_mode") && check_filter(call, mip_filter, "CL_SAMPLER_MIP_FILTER_MODE_KHR") &&
        api_require(call, lod_min <= lod_max, CL_INVALID_VALUE,
                    "CL_SAMPLER_LOD_MIN_KHR %g and CL_SAMPLER_LOD_MAX_KHR %g are not a range", (double)lod_min,
                    (double)lod_max);
    if (!is_valid)
        return NULL;
    cl_sampler sampler = sampler_create(
        context, (struct sampler_settings){(cl_bool)normalized, (cl_addressing_mode)addressing, (cl_filter_mode)filter,
                                           (cl_filter_mode)mip_filter, lod_min, lod_max});
    check_allocated(call, sampler);
    return sampler;
}

cl_sampler CL_API_CALL clCreateSampler(cl_context context, cl_bool normalized_coords,
                                       cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                                       cl_int *errcode_ret)
{
    struct call call = API_CALL;
    if (!check_context(&call, context))
        return api_result(&call, NULL, errcode_ret);
    const cl_properties list[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                  normalized_coords,
                                  CL_SAMPLER_ADDRESSING_MODE,
                                  addressing_mode,
                                  CL_SAMPLER_FILTER_MODE,
                                  filter_mode,
                                  0};
    return api_result(&call, create_sampler(&call, context, list), errcode_ret);
}

cl_sampler CL_API_CALL clCreateSamplerWithProperties(cl_context context,
                                                     const cl_sampler_properties *sampler_properties,
                                                     cl_int *errcode_ret)
{
    static const cl_properties known[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          CL_SAMPLER_FILTER_MODE,
                                          CL_SAMPLER_MIP_FILTER_MODE,
                                          CL_SAMPLER_LOD_MIN,
                                          CL_SAMPLER_LOD_MAX,
                                          0};
    struct call call = API_CALL;
    cl_properties bad = find_bad_property(sampler_properties, known);
    if (!check_context(&call, context) ||
        !api_require(&call, !bad, CL_INVALID_VALUE, BAD_PROPERTY, "sampler_properties", bad))
        return api_result(&call, NULL, errcode_ret);
    cl_sampler sampler = create_sampler(&call, context, sampler_properties);
    if (sampler)
        sampler->property_count = copy_properties(sampler->properties, sampler_properties);
    return api_result(&call, sampler, errcode_ret);
}

cl_int CL_API_CALL clRetainSampler(cl_sampler sampler)
{
    return api_retain(__func__, sampler, OBJECT_SAMPLER);
}

cl_int CL_API_CALL clReleaseSampler(cl_sampler sampler)
{
    return api_release(__func__, sampler, OBJECT_SAMPLER);
}

static void list_properties(const void *subject, struct info_reply *reply)
{
    const struct _cl_sampler *sampler = subject;
    info_append(reply, sampler->properties, sampler->property_count * sizeof sampler->properties[0]);
}

static const struct info_row sampler_info[] = {
    INFO_COMPUTED(CL_SAMPLER_REFERENCE_COUNT, info_reference_count),
    INFO_FIELD(CL_SAMPLER_CONTEXT, struct _cl_sampler, cl_context, context),
    INFO_FIELD(CL_SAMPLER_NORMALIZED_COORDS, struct _cl_sampler, cl_bool, settings.normalized),
    INFO_FIELD(CL_SAMPLER_ADDRESSING_MODE, struct _cl_sampler, cl_addressing_mode, settings.addressing),
    INFO_FIELD(CL_SAMPLER_FILTER_MODE, struct _cl_sampler, cl_filter_mode, settings.filter),
    INFO_FIELD(CL_SAMPLER_MIP_FILTER_MODE, struct _cl_sampler, cl_filter_mode, settings.mip_filter),
    INFO_FIELD(CL_SAMPLER_LOD_MIN, struct _cl_sampler, cl_float, settings.lod_min),
    INFO_FIELD(CL_SAMPLER_LOD_MAX, struct _cl_sampler, cl_float, settings.lod_max),
    INFO_COMPUTED(CL_SAMPLER_PROPERTIES, list_properties),
    {0},
};

cl_int CL_API_CALL clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size,
                                    void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_object(&call, sampler, OBJECT_SAMPLER, "sampler") ||
        !check_same_context(&call, sampler->context, "sampler"))
        return call.status;
    return info_answer(&call, sampler_info, sampler, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
