/* Programs on any GPU: their variants, their variables, and what a launch needs of them. */
#ifndef CLARION_DEVICE_GPU_PROGRAM_H
#define CLARION_DEVICE_GPU_PROGRAM_H

#include "device/gpu/backend.h"
#include "device/variants.h"

/* A launch's code. It begins the backend's own structure. */
struct gpu_variant {
    struct loaded_variant base;
    struct gpu *gpu;
    const struct kernel_metadata *metadata; /* NULL for the initialiser of variables */
    struct gpu_kernel kernel;               /* without its texts */
    void *code;                             /* what the backend's unload gets */
};

/* The operations of device.h. */
struct device_program *gpu_open_program(const struct device *device, const struct module *module);
void gpu_close_program(struct device_program *handle);
bool gpu_prepare_launch(const struct device *device, struct launch_work *launch, struct text *log);

#endif
