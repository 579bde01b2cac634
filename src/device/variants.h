/* A kernel is compiled for what is known at its launch, so it may have several variants. */
#ifndef CLARION_DEVICE_VARIANTS_H
#define CLARION_DEVICE_VARIANTS_H

#include "device/device.h"
#include "device/slow_lock.h"

/* After this many, launches that suit none of them share a general variant, so that no program compiles for ever. */
#define MAX_SPECIAL_VARIANTS 12

/* It begins a device's own structure, which holds the code. */
struct variant {
    struct kernel_request request;
    uint32_t constant_words[MAX_SPECIALISED_ARGUMENTS];
};

/* Copies it, with its constant words. */
void variant_keep_request(struct variant *variant, const struct kernel_request *request);

struct variant_loader {
    size_t size; /* of that structure, which starts as zeros */

    /* Compiles the request, or finds it in the cache. A failure leaves its reason in the log, unless that is memory. */
    bool (*load)(const struct device *device, struct variant *variant, struct text *log);
    void (*unload)(const struct device *device, struct variant *variant);
};

struct variant_set {
    const struct device *device;
    const struct variant_loader *loader;
    struct kernel_request general; /* promises nothing */
    const struct kernel_metadata *metadata;
    uint64_t constant_arguments; /* the images and samplers */

    /* For a GPU, the addresses and integers that were round in every launch so far. One that was not loses its bit for
     * good, so that a counter which is round now and then costs one more variant, not one for each combination. */
    _Atomic uint64_t round_arguments;

    struct slow_lock compiling;
    _Atomic unsigned count; /* Variants are only added, so a search takes no lock. */
    struct variant *variants[MAX_SPECIAL_VARIANTS + 1];
};

void variant_set_init(struct variant_set *set, const struct device *device, const struct variant_loader *loader,
                      const struct kernel_request *general, const struct kernel_metadata *metadata);
void variant_set_free(struct variant_set *set);

/* Compiles one if need be. NULL as the loader fails. */
struct variant *variant_for_launch(struct variant_set *set, const struct launch_work *launch, struct text *log);

/* The width that CLARION_WIDTH demands, or 0. */
unsigned forced_width(void);

/* Prints what the compiler did to a kernel, if CLARION_EXPLAIN asks for that. */
void explain_kernel(const char *explanation);

#endif
