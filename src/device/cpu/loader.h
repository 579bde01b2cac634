/* A kernel's machine code in this process: a copy of its image (abi/cpu_image.h), which needs no file. */
#ifndef CLARION_DEVICE_CPU_LOADER_H
#define CLARION_DEVICE_CPU_LOADER_H

#include "device/cpu/observers.h"
#include "device/cpu/profile/counting.h"
#include "device/variants.h"

struct loaded_kernel {
    const struct cpu_kernel *kernel;
    char *pages;
    size_t size;
    struct shown_code shown;
    struct line_samples *samples; /* NULL unless it has its source lines */
    struct counting_history counting;
    _Atomic uint64_t picoseconds_per_item; /* as last measured; 0 before that */
};

struct cpu_variant {
    struct loaded_variant base;
    struct loaded_kernel *loaded;
};

/* Compiles the kernel, or finds it in the cache. A failure leaves its reason in the log, unless that is memory. */
struct loaded_kernel *kernel_load(const struct kernel_request *request, struct text *log);

/* Takes null too. */
void kernel_unload(struct loaded_kernel *loaded);

#endif
