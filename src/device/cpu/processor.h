/* What the driver does differently on each architecture: see processor_x86.c and processor_arm.c. */
#ifndef CLARION_DEVICE_CPU_PROCESSOR_H
#define CLARION_DEVICE_CPU_PROCESSOR_H

#include "abi/cpu_level.h"
#include "abi/launch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void processor_name(char *name, size_t size);

/* Its family, model and stepping. */
uint32_t processor_signature(void);

enum processor_design processor_design(void);
/* See abi/variant.h. */
bool processor_has_late_avx512(void);

/* Round to nearest, keep denormals, trap nothing. Returns the thread's former mode and exception flags. */
uint64_t enter_kernel_float_mode(void);
void restore_float_state(uint64_t state);

#endif
