#ifndef CLARION_API_PLATFORM_H
#define CLARION_API_PLATFORM_H

#include "api/call.h"
#include "core/device.h"

/* NULL stands for this platform. */
bool check_platform(struct call *call, cl_platform_id platform, const char *argument);

/* The root devices of a type. Fails if the type is invalid, or if there are none. */
bool find_devices(struct call *call, cl_device_type type, cl_device_id devices[MAX_ROOT_DEVICES], cl_uint *count);

#endif
