/* For the functions of abi/cpu_imports.h that a library supplies on other systems. */
#ifndef CLARION_OS_WINDOWS_SYSTEM_V_H
#define CLARION_OS_WINDOWS_SYSTEM_V_H

#include "os/machine_code.h"

#define IMPORT(result, name, ...) SYSTEM_V result system_v_##name(__VA_ARGS__)

/* The same bytes, as another type. */
#define REINTERPRET(type, value) __builtin_bit_cast(type, value)

/* Rounds once. */
double multiply_add_by_quads(double a, double b, double c);

#endif
