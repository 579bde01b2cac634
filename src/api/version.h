/* The version of OpenCL that the platform and its devices report, and its constants that older headers lack. */
#ifndef CLARION_API_VERSION_H
#define CLARION_API_VERSION_H

#include "abi/extensions.h"
#include "api/info.h"

#include <CL/cl_ext.h>

#define OPENCL_VERSION CL_MAKE_VERSION(3, OPENCL_MINOR_VERSION, 0)
#define QUOTED(text) #text
#define VERSION_TEXT(minor) "OpenCL 3." QUOTED(minor) " Clarion " CLARION_VERSION
#define OPENCL_VERSION_TEXT VERSION_TEXT(OPENCL_MINOR_VERSION)

#ifndef CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB
#endif

#ifndef cl_ext_float_atomics
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#endif

#ifndef cl_khr_kernel_clock
#define CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR 0x1076
#endif

#ifndef cl_ext_buffer_device_address
#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT 0x5001
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
cl_int CL_API_CALL clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_ulong arg_value);
#endif

#endif
