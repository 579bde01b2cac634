/* Running a launch whose kernel was compiled with checks. */
#ifndef CLARION_DEVICE_CPU_CHECK_H
#define CLARION_DEVICE_CPU_CHECK_H

#include "device/cpu/pool.h"

/* The launch is the work's, or a copy of it. At the first fault it prints a report and returns CL_OUT_OF_RESOURCES. */
cl_int run_checked_launch(struct pool *pool, const struct work *work, const struct launch_work *launch);

#endif
