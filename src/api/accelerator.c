/* cl_intel_accelerator, whose one type is that for motion estimation. */
#include "api/info.h"
#include "api/motion_estimate.h"

#include <stdlib.h>

static void destroy_accelerator(void *object)
{
    cl_accelerator_intel accelerator = object;
    object_release(accelerator->context);
    free(accelerator);
}

static bool check_choice(struct call *call, bool is_known, const char *name, cl_uint value)
{
    return api_require(call, is_known, CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL,
                       "descriptor has %u for %s, which is none of its constants", value, name);
}

static bool check_descriptor(struct call *call, size_t size, const cl_motion_estimation_desc_intel *given)
{
    return api_require(call, given && size == sizeof *given, CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL,
                       "descriptor must be a cl_motion_estimation_desc_intel, and descriptor_size %zu",
                       sizeof *given) &&
           check_choice(call, given->mb_block_type <= CL_ME_MB_TYPE_4x4_INTEL, "mb_block_type", given->mb_block_type) &&
           check_choice(call, given->subpixel_mode <= CL_ME_SUBPIXEL_MODE_QPEL_INTEL, "subpixel_mode",
                        given->subpixel_mode) &&
           check_choice(call, given->sad_adjust_mode <= CL_ME_SAD_ADJUST_MODE_HAAR_INTEL, "sad_adjust_mode",
                        given->sad_adjust_mode) &&
           check_choice(call,
                        given->search_path_type <= CL_ME_SEARCH_PATH_RADIUS_4_4_INTEL ||
                            given->search_path_type == CL_ME_SEARCH_PATH_RADIUS_16_12_INTEL,
                        "search_path_type", given->search_path_type);
}

cl_accelerator_intel CL_API_CALL clCreateAcceleratorINTEL(cl_context context,
                                                          cl_accelerator_type_intel accelerator_type,
                                                          size_t descriptor_size, const void *descriptor,
                                                          cl_int *errcode_ret)
{
    struct call call = API_CALL;
    cl_accelerator_intel accelerator = NULL;
    if (check_context(&call, context) &&
        api_require(&call, accelerator_type == CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL,
                    CL_INVALID_ACCELERATOR_TYPE_INTEL,
                    "accelerator_type %u is not CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL", accelerator_type) &&
        check_descriptor(&call, descriptor_size, descriptor) &&
        check_allocated(&call, (accelerator = malloc(sizeof *accelerator)))) {
        *accelerator = (struct _cl_accelerator_intel){
            .context = context, .descriptor = *(const cl_motion_estimation_desc_intel *)descriptor};
        object_init(&accelerator->object, OBJECT_ACCELERATOR, destroy_accelerator);
        object_retain(context);
    }
    return api_result(&call, accelerator, errcode_ret);
}

cl_int CL_API_CALL clRetainAcceleratorINTEL(cl_accelerator_intel accelerator)
{
    return api_retain(__func__, accelerator, OBJECT_ACCELERATOR);
}

cl_int CL_API_CALL clReleaseAcceleratorINTEL(cl_accelerator_intel accelerator)
{
    return api_release(__func__, accelerator, OBJECT_ACCELERATOR);
}

static const struct info_row accelerator_info[] = {
    INFO_FIELD(CL_ACCELERATOR_DESCRIPTOR_INTEL, struct _cl_accelerator_intel, cl_motion_estimation_desc_intel,
               descriptor),
    INFO_COMPUTED(CL_ACCELERATOR_REFERENCE_COUNT_INTEL, info_reference_count),
    INFO_FIELD(CL_ACCELERATOR_CONTEXT_INTEL, struct _cl_accelerator_intel, cl_context, context),
    INFO_CONSTANT(CL_ACCELERATOR_TYPE_INTEL, cl_accelerator_type_intel, CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL),
    {0},
};

cl_int CL_API_CALL clGetAcceleratorInfoINTEL(cl_accelerator_intel accelerator, cl_accelerator_info_intel param_name,
                                             size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_object(&call, accelerator, OBJECT_ACCELERATOR, "accelerator") ||
        !check_same_context(&call, accelerator->context, "accelerator"))
        return call.status;
    return info_answer(&call, accelerator_info, accelerator, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
