/* A kernel's machine code in this process: a real shared object, so that debuggers and profilers see it. */
#ifndef CLARION_DEVICE_CPU_LOADER_H
#define CLARION_DEVICE_CPU_LOADER_H

#include "device/variants.h"

struct loaded_kernel {
    const struct cpu_kernel *kernel;
    void *library;
    int memory_file;                       /* -1 if it came from the cache */
    _Atomic uint64_t picoseconds_per_item; /* as last measured; 0 before that */
};

struct cpu_variant {
    struct variant variant;
    struct loaded_kernel *loaded;
};

/* Compiles the kernel, or finds it in the cache. A failure leaves its reason in the log, unless that is memory. */
struct loaded_kernel *kernel_load(const struct kernel_request *request, struct text *log);

/* Takes null too. */
void kernel_unload(struct loaded_kernel *loaded);

#endif
