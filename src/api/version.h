/* The version of OpenCL that the platform and its devices report, and its constants that older headers lack. */
#ifndef CLARION_API_VERSION_H
#define CLARION_API_VERSION_H

#include "api/info.h"

#define OPENCL_VERSION CL_MAKE_VERSION(3, 0, 0)
#define OPENCL_VERSION_TEXT "OpenCL 3.0 Clarion " CLARION_VERSION

#ifndef CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB
#endif

/* For the tables of abi/extensions.h. */
#define NAME_AND_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},

/* The platform has the extensions that all of its devices have. */
void info_extension_names(const void *subject, struct info_reply *reply);
void info_extension_versions(const void *subject, struct info_reply *reply);

#endif
