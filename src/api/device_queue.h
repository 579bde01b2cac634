#ifndef CLARION_API_DEVICE_QUEUE_H
#define CLARION_API_DEVICE_QUEUE_H

#include "api/call.h"

/* What a queue of either kind may have. */
#define QUEUE_MODES ((cl_command_queue_properties)(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE))

/* For a list that has CL_QUEUE_ON_DEVICE. */
bool check_device_queue_properties(struct call *call, cl_device_id device, const cl_queue_properties *properties);

#endif
