/* The functions that kernels call: see abi/cpu_imports.h. */
#ifndef CLARION_DEVICE_CPU_IMPORTS_H
#define CLARION_DEVICE_CPU_IMPORTS_H

#include <stdint.h>

uintptr_t import_address(uint32_t index);

#endif
