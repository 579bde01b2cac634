#ifndef CLARION_API_GPU_INFO_H
#define CLARION_API_GPU_INFO_H

#include "api/info.h"

/* The device queries that a GPU adds, or answers unlike the CPU. The subject is a struct gpu_device. */
extern const struct info_row gpu_info[];

#endif
