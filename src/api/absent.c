/* What Clarion lacks: the extensions that have entries in the dispatch table. */
#include "api/absent.h"

#include "api/call.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): the API fixes these signatures */

cl_int CL_API_CALL absent_status(void)
{
    struct call call = {.name = "a call of an extension"};
    api_error(&call, CL_INVALID_OPERATION,
              "Clarion has no sharing with EGL images or Direct3D, no cl_khr_gl_event, nor cl_ext_device_fission");
    return call.status;
}

static void *absent_object(cl_int *errcode_ret)
{
    return api_result(&(struct call){.status = absent_status()}, NULL, errcode_ret);
}

void *CL_API_CALL absent_object_3(void *first, void *second, cl_int *errcode_ret)
{
    return absent_object(errcode_ret);
}

void *CL_API_CALL absent_object_4(void *first, void *second, void *third, cl_int *errcode_ret)
{
    return absent_object(errcode_ret);
}

void *CL_API_CALL absent_object_5(void *first, void *second, void *third, void *fourth, cl_int *errcode_ret)
{
    return absent_object(errcode_ret);
}

void *CL_API_CALL absent_object_6(void *first, void *second, void *third, void *fourth, void *fifth,
                                  cl_int *errcode_ret)
{
    return absent_object(errcode_ret);
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
