/* Programs and launches on the CPU: the operations of those names in device.h. */
#ifndef CLARION_DEVICE_CPU_LAUNCH_H
#define CLARION_DEVICE_CPU_LAUNCH_H

#include "device/cpu/pool.h"

struct device_program *cpu_open_program(const struct device *device, const struct module *module);
void cpu_close_program(struct device_program *program);
bool cpu_prepare_launch(const struct device *device, struct launch_work *launch, struct text *log);

/* Both return the work's status. The first calls work_started too. */
cl_int cpu_run_launch(struct pool *pool, struct work *work);
cl_int cpu_run_started_launch(struct pool *pool, struct work *work);

/* Runs a launch's own work-items, as part of the work. */
cl_int cpu_run_alone(struct pool *pool, const struct work *work, const struct launch_work *launch);

#endif
