/* Khronos's header, without mingw's intrin.h, which is slow to read and draws a warning from clang. */
#ifndef CLARION_OS_WINDOWS_LIBC_CL_PLATFORM_H
#define CLARION_OS_WINDOWS_LIBC_CL_PLATFORM_H

#include <emmintrin.h>
#include <stddef.h>
#include <stdint.h>

#pragma push_macro("__MINGW64__")
#undef __MINGW64__
#include_next <CL/cl_platform.h>
#pragma pop_macro("__MINGW64__")

#endif
