/* Stand-ins for the entries of extensions that Clarion lacks, which a loader calls without asking. They ignore their
 * arguments, so one serves all entries that have their error code in the same place. */
#ifndef CLARION_API_ABSENT_H
#define CLARION_API_ABSENT_H

#include <CL/cl.h>

cl_int CL_API_CALL absent_status(void);

/* For entries that return an object, by the position of errcode_ret. */
void *CL_API_CALL absent_object_3(void *first, void *second, cl_int *errcode_ret);
void *CL_API_CALL absent_object_4(void *first, void *second, void *third, cl_int *errcode_ret);
void *CL_API_CALL absent_object_5(void *first, void *second, void *third, void *fourth, cl_int *errcode_ret);
void *CL_API_CALL absent_object_6(void *first, void *second, void *third, void *fourth, void *fifth,
                                  cl_int *errcode_ret);

#endif
