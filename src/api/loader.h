/* Two habits of ocl-icd, the usual ICD loader, that the platform has to allow for. */
#ifndef CLARION_API_LOADER_H
#define CLARION_API_LOADER_H

#include <CL/cl.h>
#include <stdbool.h>

#define ICD_SUFFIX "CLARION"

/* ocl-icd puts first the platform with most GPUs, and asks for their number just as a program would. Whether this
 * request for a count is that one, or its request for the count of all devices. */
bool is_loader_ranking(cl_device_type type, const cl_uint *count);

/* Its version 2.3.5 loads a library twice if OCL_ICD_VENDORS and OCL_ICD_FILENAMES both name it, as they must to
 * suit every loader. Note each function that is looked up by name, and hide the platform from the second visit. */
void loader_note_lookup(const char *function_name, const void *caller);
bool loader_take_second_visit(void);

#endif
