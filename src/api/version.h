/* The version of OpenCL that the platform and its devices report, and its constants that older headers lack. */
#ifndef CLARION_API_VERSION_H
#define CLARION_API_VERSION_H

#include "abi/extensions.h"
#include "api/info.h"

#define OPENCL_VERSION CL_MAKE_VERSION(3, OPENCL_MINOR_VERSION, 0)
#define QUOTED(text) #text
#define VERSION_TEXT(minor) "OpenCL 3." QUOTED(minor) " Clarion " CLARION_VERSION
#define OPENCL_VERSION_TEXT VERSION_TEXT(OPENCL_MINOR_VERSION)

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
