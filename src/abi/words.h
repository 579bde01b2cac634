/* Integers of 64 bits for the headers that both C and OpenCL C include. On Windows, C's long has 32. */
#ifndef CLARION_ABI_WORDS_H
#define CLARION_ABI_WORDS_H

#ifdef __OPENCL_C_VERSION__
typedef long int64_t;
typedef unsigned long uint64_t;
#else
#include <stdint.h>
#endif

#endif
