/* Khronos's header, without Direct3D and so without windows.h. The table keeps its layout. */
#ifndef CLARION_OS_WINDOWS_LIBC_CL_ICD_H
#define CLARION_OS_WINDOWS_LIBC_CL_ICD_H

#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#pragma push_macro("_WIN32")
#undef _WIN32
#include_next <CL/cl_icd.h>
#pragma pop_macro("_WIN32")

#endif
