#ifndef CLARION_DEVICE_CPU_CPU_H
#define CLARION_DEVICE_CPU_CPU_H

#include "abi/cpu_level.h"
#include "device/cpu/pool.h"

struct cpu_device {
    struct device device;
    enum cpu_level level;
    struct pool *pool;
    struct cores cores;
};

/* The most bytes that a launch's printf calls may take. */
size_t cpu_printf_room(void);

#endif
