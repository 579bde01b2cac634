/* Loading PTX. */
#ifndef CLARION_DEVICE_CUDA_MODULE_H
#define CLARION_DEVICE_CUDA_MODULE_H

#include "device/cuda/cuda.h"

/* What NVIDIA's compiler says. */
struct load_log {
    char text[2048];
};

/* NVIDIA's driver compiles the PTX here, or finds it in a cache of its own. The caller has entered the GPU. */
cuda_result load_ptx(const struct cuda_gpu *gpu, const char *ptx, cuda_module *module, struct load_log *log);

#endif
