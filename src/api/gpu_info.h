#ifndef CLARION_API_GPU_INFO_H
#define CLARION_API_GPU_INFO_H

#include "api/info.h"

/* The device queries that a GPU adds, or answers unlike the CPU. The subject is a struct gpu_device. */
extern const struct info_row gpu_info[];

/* Likewise for cl_khr_pci_bus_info and cl_nv_device_attribute_query. */
extern const struct info_row bus_info[], nvidia_info[];

#endif
